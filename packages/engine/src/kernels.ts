// Each TensorFlow.js kernel that can be traced, as the ONNX nodes that do the same.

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

/** The attributes that the kernels below receive from TensorFlow.js. */
export interface KernelAttributes {
  alpha: number;
  axis: number;
  batchDims: number;
  begin: number | number[];
  clipValueMax: number;
  clipValueMin: number;
  constantValue: number;
  depth: number;
  dim: number;
  dtype: Value["dtype"];
  k: number;
  keepDims: boolean;
  numOrSizeSplits: number | number[];
  numSegments: number;
  offValue: number;
  onValue: number;
  paddings: [number, number][];
  perm: number[];
  reductionIndices: number;
  reps: number[];
  shape: number[];
  size: number | number[];
  transposeA: boolean;
  transposeB: boolean;
  value: number;
}

type Inputs = Record<string, Value>;
export type Kernel = (graph: Graph, inputs: Inputs, attributes: KernelAttributes) => Value | Value[];

const { backend_util: shapes, util } = tf;

function scalar(graph: Graph, dtype: ElementType, value: number): string {
  return graph.constant(dtype, [], [value]);
}

function expand(graph: Graph, x: Value, shape: number[]): Value {
  if (util.arraysEqual(x.shape, shape)) return x;
  return { ...x, shape, name: graph.node("Expand", [x.name, graph.integers(shape)]) };
}

export function filled(graph: Graph, dtype: Value["dtype"], shape: number[], uniform: number): Value {
  return expand(graph, { name: scalar(graph, dtype, uniform), shape: [], dtype, uniform }, shape);
}

function reshape(graph: Graph, x: Value, shape: number[]): Value {
  if (util.arraysEqual(x.shape, shape)) return x;
  if (x.uniform !== undefined) return filled(graph, x.dtype, shape, x.uniform);
  return { ...x, shape, name: graph.node("Reshape", [x.name, graph.integers(shape)]) };
}

function castName(graph: Graph, name: string, dtype: ElementType): string {
  return graph.node("Cast", [name], { to: ELEMENT_CODES[dtype] });
}

function cast(graph: Graph, { name, shape, dtype }: Value, to: Value["dtype"]): Value {
  return { shape, dtype: to, name: dtype === to ? name : castName(graph, name, to) };
}

function unary(op: string): Kernel {
  return (graph, { x }) => ({ name: graph.node(op, [x.name]), shape: x.shape, dtype: x.dtype });
}

function broadcasting(
  graph: Graph,
  op: string,
  operands: Value[],
  dtype: Value["dtype"],
  attributes?: Attributes,
): Value {
  const shapeOf = (values: Value[]): number[] => values.map((x) => x.shape).reduce(shapes.assertAndGetBroadcastShape);
  const lean = operands.map((x) => (x.uniform === undefined ? x : filled(graph, x.dtype, [], x.uniform)));
  // Gradients of sums multiply by a tensor of ones, only to broadcast.
  const factor = op === "Mul" ? lean.findIndex((x) => x.uniform === 1) : -1;
  const names = lean.map((x) => x.name);
  const result =
    factor >= 0 ? lean[1 - factor] : { name: graph.node(op, names, attributes), shape: shapeOf(lean), dtype };
  return expand(graph, result, shapeOf(operands));
}

function binary(op: string, dtype?: Value["dtype"]): (graph: Graph, inputs: Inputs) => Value {
  return (graph, { a, b }) => broadcasting(graph, op, [a, b], dtype ?? a.dtype);
}

function reduction(op: string): Kernel {
  return (graph, { x }, attributes) => {
    const axes = util.parseAxisParam(attributes.axis ?? attributes.reductionIndices, x.shape);
    const [reduced] = shapes.computeOutAndReduceShapes(x.shape, axes);
    const shape = attributes.keepDims ? shapes.expandShapeToKeepDim(reduced, axes) : reduced;
    const name = graph.node(op, [x.name, graph.integers(axes)], { keepdims: Number(attributes.keepDims) });
    return { name, shape, dtype: x.dtype };
  };
}

function concat(graph: Graph, parts: Value[], axis: number): Value {
  const shape = parts[0].shape.with(
    axis,
    parts.reduce((sum, part) => sum + part.shape[axis], 0),
  );
  const names = parts.map((part) => part.name);
  return { name: graph.node("Concat", names, { axis }), shape, dtype: parts[0].dtype };
}

const axisOf = (axis: number, x: Value): number => util.parseAxisParam(axis, x.shape)[0];

const RENAMED_UNARY = { LogicalNot: "Not" };
const UNARY = "Abs Cos Exp Floor Log Neg Reciprocal Relu Round Sigmoid Sign Sin Softplus Sqrt Tanh".split(" ");
const ARITHMETIC = {
  Add: "Add",
  Sub: "Sub",
  Multiply: "Mul",
  RealDiv: "Div",
  Maximum: "Max",
  Minimum: "Min",
  Pow: "Pow",
};
const LOGIC = {
  Equal: "Equal",
  Greater: "Greater",
  GreaterEqual: "GreaterOrEqual",
  Less: "Less",
  LessEqual: "LessOrEqual",
  LogicalAnd: "And",
  LogicalOr: "Or",
};
const REDUCTIONS = { Sum: "ReduceSum", Mean: "ReduceMean", Max: "ReduceMax", Min: "ReduceMin" };

function table(ops: Record<string, string>, kernelOf: (op: string) => Kernel): Record<string, Kernel> {
  return Object.fromEntries(Object.entries(ops).map(([kernel, op]) => [kernel, kernelOf(op)]));
}

export const KERNELS: Record<string, Kernel> = {
  ...table({ ...Object.fromEntries(UNARY.map((op) => [op, op])), ...RENAMED_UNARY }, unary),
  ...table(ARITHMETIC, binary),
  ...table(LOGIC, (op) => binary(op, "bool")),
  ...table(REDUCTIONS, reduction),

  Identity: (_, { x }) => x,
  Cast: (graph, { x }, { dtype }) => cast(graph, x, dtype),
  Square: (graph, { x }) => broadcasting(graph, "Mul", [x, x], x.dtype),
  Step(graph, { x }, { alpha }) {
    const positive = broadcasting(graph, "Greater", [x, filled(graph, x.dtype, [], 0)], "bool");
    if (alpha === 0) return cast(graph, positive, x.dtype);
    const [above, below] = [1, alpha].map((value) => filled(graph, x.dtype, [], value));
    return broadcasting(graph, "Where", [positive, above, below], x.dtype);
  },
  ClipByValue: (graph, { x: { name, shape, dtype } }, { clipValueMin, clipValueMax }) => ({
    name: graph.node("Clip", [name, scalar(graph, dtype, clipValueMin), scalar(graph, dtype, clipValueMax)]),
    shape,
    dtype,
  }),
  Select: (graph, { condition, t, e }) => broadcasting(graph, "Where", [condition, t, e], t.dtype),
  Softmax: (graph, { logits: { name, shape, dtype } }) => ({ name: graph.node("Softmax", [name]), shape, dtype }),

  Fill: (graph, _, { shape, value, dtype }) => filled(graph, dtype, shape, value),
  ZerosLike: (graph, { x }) => filled(graph, x.dtype, x.shape, 0),
  OnesLike: (graph, { x }) => filled(graph, x.dtype, x.shape, 1),

  Reshape: (graph, { x }, { shape }) =>
    reshape(graph, x, util.inferFromImplicitShape(shape, util.sizeFromShape(x.shape))),
  ExpandDims: (graph, { input: x }, { dim }) =>
    reshape(graph, x, x.shape.toSpliced(dim < 0 ? dim + x.shape.length + 1 : dim, 0, 1)),
  Transpose(graph, { x }, { perm }) {
    if (perm.every((axis, i) => axis === i)) return x;
    return { ...x, name: graph.node("Transpose", [x.name], { perm }), shape: perm.map((axis) => x.shape[axis]) };
  },
  Tile(graph, { x }, { reps }) {
    const shape = x.shape.map((length, i) => length * reps[i]);
    if (x.shape.every((length, i) => length === 1 || reps[i] === 1)) return expand(graph, x, shape);
    return { ...x, shape, name: graph.node("Tile", [x.name, graph.integers(reps)]) };
  },
  Concat: (graph, inputs, { axis }) => concat(graph, Object.values(inputs), axisOf(axis, inputs[0])),
  SplitV(graph, { x }, { numOrSizeSplits, axis: given }) {
    const axis = axisOf(given, x);
    const sizes = shapes.prepareSplitSize({ ...x, dataId: {} }, numOrSizeSplits, axis);
    const names = graph.nodeWithOutputs("Split", [x.name, graph.integers(sizes)], sizes.length, { axis });
    return names.map((name, i) => ({ name, shape: x.shape.with(axis, sizes[i]), dtype: x.dtype }));
  },
  Slice(graph, { x }, { begin, size }) {
    const [starts, shape] = tf.slice_util.parseSliceParams({ ...x, dataId: {} }, begin, size);
    const ends = starts.map((start, i) => start + shape[i]);
    return { ...x, shape, name: graph.node("Slice", [x.name, graph.integers(starts), graph.integers(ends)]) };
  },
  PadV2(graph, { x }, { paddings, constantValue }) {
    const pads = [0, 1].flatMap((side) => paddings.map((padding) => padding[side]));
    const name = graph.node("Pad", [x.name, graph.integers(pads), scalar(graph, x.dtype, constantValue)]);
    return { name, shape: x.shape.map((length, i) => length + paddings[i][0] + paddings[i][1]), dtype: x.dtype };
  },

  GatherV2(graph, { x, indices }, { axis: given, batchDims }) {
    if (batchDims > 0) throw new Error('the engine has no kernel for "GatherV2" with batchDims');
    const axis = axisOf(given, x);
    const shape = x.shape.toSpliced(axis, 1, ...indices.shape);
    return { name: graph.node("Gather", [x.name, indices.name], { axis }), shape, dtype: x.dtype };
  },
  UnsortedSegmentSum(graph, { x, segmentIds }, { numSegments }) {
    const zeros = filled(graph, x.dtype, x.shape.with(0, numSegments), 0);
    const rows = castName(graph, reshape(graph, segmentIds, [x.shape[0], 1]).name, "int64");
    const name = graph.node("ScatterND", [zeros.name, rows, x.name], { reduction: "add" });
    return { name, shape: zeros.shape, dtype: x.dtype };
  },
  OneHot(graph, { indices }, { depth, dtype, onValue, offValue }) {
    const ids = graph.constant("int32", [depth], Int32Array.from(Array(depth).keys()));
    const column = reshape(graph, indices, [...indices.shape, 1]);
    const hit = broadcasting(graph, "Equal", [column, { name: ids, shape: [depth], dtype: "int32" }], "bool");
    if (onValue === 1 && offValue === 0) return cast(graph, hit, dtype);
    return broadcasting(graph, "Where", [hit, ...[onValue, offValue].map((v) => filled(graph, dtype, [], v))], dtype);
  },
  ArgMax(graph, { x }, { axis: given }) {
    const axis = axisOf(given, x);
    const name = castName(graph, graph.node("ArgMax", [x.name], { axis, keepdims: 0 }), "int32");
    return { name, shape: x.shape.toSpliced(axis, 1), dtype: "int32" };
  },
  TopK(graph, { x }, { k }) {
    const [values, indices] = graph.nodeWithOutputs("TopK", [x.name, graph.integers([k])], 2);
    const shape = x.shape.with(-1, k);
    return [
      { name: values, shape, dtype: x.dtype },
      { name: castName(graph, indices, "int32"), shape, dtype: "int32" },
    ];
  },

  BatchMatMul(graph, { a, b }, { transposeA, transposeB }) {
    const batch = shapes.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2));
    const [[rows, inner], [innerB, columns]] = [
      transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2),
      transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2),
    ];
    if (inner !== innerB) throw new Error(`cannot multiply matrices of shapes [${a.shape}] and [${b.shape}]`);
    const result = { shape: [...batch, rows, columns], dtype: a.dtype };
    graph.products += util.sizeFromShape(result.shape) * inner;
    if (batch.length === 0 && (transposeA || transposeB)) {
      const flags = { transA: Number(transposeA), transB: Number(transposeB) };
      return { ...result, name: graph.node("Gemm", [a.name, b.name], flags) };
    }
    const operand = ({ name, shape: { length: rank } }: Value, transposed: boolean): string =>
      transposed ? graph.node("Transpose", [name], { perm: [...Array(rank - 2).keys(), rank - 1, rank - 2] }) : name;
    return { ...result, name: graph.node("MatMul", [operand(a, transposeA), operand(b, transposeB)]) };
  },
};
