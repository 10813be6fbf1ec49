// Tensors in a graph, and the steps that several kernels share.

import type { Attributes, ElementType, Graph } from "./graph.ts";
import { ELEMENT_CODES } from "./onnx.ts";
import { tf } from "./tf.ts";

/** A tensor in the graph. */
export interface Value {
  name: string;
  shape: number[];
  dtype: Exclude<ElementType, "int64">;
  /** Set when every element is this number, so that element-wise kernels can use a scalar in its place. */
  uniform?: number;
}

export function scalar(graph: Graph, dtype: ElementType, value: number): string {
  return graph.constant(dtype, [], [value]);
}

export function expand(graph: Graph, x: Value, shape: number[]): Value {
  if (tf.util.arraysEqual(x.shape, shape)) return x;
  return { ...x, shape, name: graph.node("Expand", [x.name, graph.integers(shape)]) };
}

export function filled(graph: Graph, dtype: Value["dtype"], shape: number[], uniform: number): Value {
  return expand(graph, { name: scalar(graph, dtype, uniform), shape: [], dtype, uniform }, shape);
}

export function reshape(graph: Graph, x: Value, shape: number[]): Value {
  if (tf.util.arraysEqual(x.shape, shape)) return x;
  if (x.uniform !== undefined) return filled(graph, x.dtype, shape, x.uniform);
  return { ...x, shape, name: graph.node("Reshape", [x.name, graph.integers(shape)]) };
}

export function castName(graph: Graph, name: string, dtype: ElementType): string {
  return graph.node("Cast", [name], { to: ELEMENT_CODES[dtype] });
}

export function cast(graph: Graph, { name, shape, dtype }: Value, to: Value["dtype"]): Value {
  return { shape, dtype: to, name: dtype === to ? name : castName(graph, name, to) };
}

export function broadcasting(
  graph: Graph,
  op: string,
  operands: Value[],
  dtype: Value["dtype"],
  attributes?: Attributes,
): Value {
  const shapeOf = (values: Value[]): number[] =>
    values.map((x) => x.shape).reduce(tf.backend_util.assertAndGetBroadcastShape);
  const lean = operands.map((x) => (x.uniform === undefined ? x : filled(graph, x.dtype, [], x.uniform)));
  // Gradients of sums multiply by a tensor of ones, only to broadcast.
  const factor = op === "Mul" ? lean.findIndex((x) => x.uniform === 1) : -1;
  const names = lean.map((x) => x.name);
  const result =
    factor >= 0 ? lean[1 - factor] : { name: graph.node(op, names, attributes), shape: shapeOf(lean), dtype };
  return expand(graph, result, shapeOf(operands));
}

export function concat(graph: Graph, parts: Value[], axis: number): Value {
  const shape = parts[0].shape.with(
    axis,
    parts.reduce((sum, part) => sum + part.shape[axis], 0),
  );
  const names = parts.map((part) => part.name);
  return { name: graph.node("Concat", names, { axis }), shape, dtype: parts[0].dtype };
}
