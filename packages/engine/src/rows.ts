// Frees a graph from the number of rows that it was traced with.
//
// TensorFlow.js only knows fixed shapes. So a function is traced with two row counts, and each integer that
// differs between the two graphs, which is always a + b·rows, is computed from the input's shape in its place.

import { isDeepStrictEqual } from "node:util";
import type { Graph, Node, Port } from "./graph.ts";
import { type InputSpecs, type TensorFunction, trace } from "./trace.ts";

const [FEW, MORE] = [13, 17];

/** The graph of `fn`, for any number of rows if the specs leave that open. */
export function graphOf(fn: TensorFunction, specs: InputSpecs): Graph {
  const graph = trace(fn, specs, FEW);
  const [source] = Object.entries(specs).filter(([, { shape }]) => shape.includes(null));
  if (!source) return graph;

  const other = trace(fn, specs, MORE);
  const mixed = new Error("the function depends on its number of rows, so that number cannot be left open");
  if (!isDeepStrictEqual(graph.nodes, other.nodes)) throw mixed;
  const [body, constants] = [graph.nodes, graph.constants];
  [graph.nodes, graph.constants] = [[], []];
  const axis = source[1].shape.indexOf(null);
  const rows = graph.node("Shape", [source[0]], { start: axis, end: axis + 1 });

  constants.forEach((constant, i) => {
    const { name, dtype, data } = constant;
    if (isDeepStrictEqual(data, other.constants[i].data)) return void graph.constants.push(constant);
    const slopes = Array.from(data, (value, j) => (other.constants[i].data[j] - value) / (MORE - FEW));
    if (dtype !== "int64" || !slopes.every(Number.isInteger)) throw mixed;
    const isUser = ({ inputs }: Node): boolean => inputs.includes(name);
    if (slopes.filter(Boolean).length === 1 && body.find(isUser)?.op === "Reshape") {
      return void graph.constants.push({ ...constant, data: slopes.map((slope, j) => (slope ? -1 : data[j])) });
    }
    const intercepts = graph.integers(slopes.map((slope, j) => data[j] - slope * FEW));
    const inputs = [graph.node("Mul", [rows, graph.integers(slopes)]), intercepts];
    graph.nodes.push({ op: "Add", inputs, outputs: [name], attributes: {} });
  });
  graph.nodes.push(...body);

  const open = (ports: Port[], others: Port[]): Port[] =>
    ports.map((port, i) => ({
      ...port,
      shape: port.shape.map((length, j) =>
        length === others[i].shape[j] ? length : length === FEW ? "rows" : `${port.name}.${j}`,
      ),
    }));
  graph.inputs = open(graph.inputs, other.inputs);
  graph.outputs = open(graph.outputs, other.outputs);
  graph.prune();
  return graph;
}
