// Wraps a graph in ONNX's Scan, which runs it several times and carries its state from each run to the next.

import { Graph, type Port } from "./graph.ts";

/** The name of the output that replaces a piece of state. */
export function next(name: string): string {
  return `next.${name}`;
}

export function repeat(step: Graph, state: string[]): Graph {
  const body = step.copy();
  const replacement = (input: Port): Port[] => body.outputs.filter(({ name }) => name === next(input.name));
  const carried = body.inputs.filter((input) => replacement(input).length > 0);
  const scanned = body.inputs.filter(({ name }) => !state.includes(name));
  // State that is only read stays an input of the outer graph, which the body can see.
  const read = body.inputs.filter((input) => !carried.includes(input) && !scanned.includes(input));
  const replacements = carried.flatMap(replacement);
  const results = body.outputs.filter((output) => !replacements.includes(output));
  const stacked = (port: Port): Port => ({ ...port, shape: ["runs", ...port.shape] });

  const outer = new Graph();
  outer.inputs = [...carried, ...scanned.map(stacked), ...read];
  outer.outputs = [...replacements, ...results.map(stacked)];

  // Names must be unique across both graphs.
  const shared = new Set([...carried, ...scanned, ...body.outputs].map(({ name }) => name));
  const inner = (name: string): string => (shared.has(name) ? `%${name}` : name);
  const renamed = (port: Port): Port => ({ ...port, name: inner(port.name) });
  body.inputs = [...carried, ...scanned].map(renamed);
  body.outputs = [...replacements, ...results].map(renamed);
  body.nodes = body.nodes.map((node) => ({
    ...node,
    inputs: node.inputs.map(inner),
    outputs: node.outputs.map(inner),
  }));

  outer.nodes.push({
    op: "Scan",
    inputs: [...carried, ...scanned].map(({ name }) => name),
    outputs: outer.outputs.map(({ name }) => name),
    attributes: { body, num_scan_inputs: scanned.length },
  });
  return outer;
}
