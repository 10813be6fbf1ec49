// Each TensorFlow.js kernel that can be traced, as the ONNX nodes that do the same.

import type { Graph } from "./graph.ts";
import { tf } from "./tf.ts";
import { broadcasting, cast, castName, concat, expand, filled, reshape, scalar, type Value } from "./values.ts";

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

function unary(op: string): Kernel {
  return (graph, { x }) => ({ name: graph.node(op, [x.name]), shape: x.shape, dtype: x.dtype });
}

function binary(op: string, dtype?: Value["dtype"]): (graph: Graph, inputs: Inputs) => Value {
  return (graph, { a, b }) => broadcasting(graph, op, [a, b], dtype ?? a.dtype);
}

const SHORT_COLUMN = 1024;

function reduction(op: string): Kernel {
  return (graph, { x }, attributes) => {
    const axes = tf.util.parseAxisParam(attributes.axis ?? attributes.reductionIndices, x.shape);
    const [reduced] = tf.backend_util.computeOutAndReduceShapes(x.shape, axes);
    const shape = attributes.keepDims ? tf.backend_util.expandShapeToKeepDim(reduced, axes) : reduced;
    const sumsColumns = op === "ReduceSum" && x.shape.length === 2 && tf.util.arraysEqual(axes, [0]);
    if (sumsColumns && x.dtype === "float32" && x.shape[0] <= SHORT_COLUMN) {
      // The gradient of a bias. A product with a row of ones is several times as fast as the runtime's sum.
      const ones = filled(graph, x.dtype, attributes.keepDims ? [1, x.shape[0]] : [x.shape[0]], 1);
      return { name: graph.node("MatMul", [ones.name, x.name]), shape, dtype: x.dtype };
    }
    const name = graph.node(op, [x.name, graph.integers(axes)], { keepdims: Number(attributes.keepDims) });
    return { name, shape, dtype: x.dtype };
  };
}

const axisOf = (axis: number, x: Value): number => tf.util.parseAxisParam(axis, x.shape)[0];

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
    reshape(graph, x, tf.util.inferFromImplicitShape(shape, tf.util.sizeFromShape(x.shape))),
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
    const sizes = tf.backend_util.prepareSplitSize({ ...x, dataId: {} }, numOrSizeSplits, axis);
    if (sizes.length === 1) return [x];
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
    const batch = tf.backend_util.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2));
    const [[rows, inner], [innerB, columns]] = [
      transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2),
      transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2),
    ];
    if (inner !== innerB) throw new Error(`cannot multiply matrices of shapes [${a.shape}] and [${b.shape}]`);
    const result = { shape: [...batch, rows, columns], dtype: a.dtype };
    graph.products += tf.util.sizeFromShape(result.shape) * inner;
    if (inner === 1 && batch.length > 0) {
      // Outer products, which the runtime would multiply one small matrix at a time.
      const [column, row] = [
        [...a.shape.slice(0, -2), rows, 1],
        [...b.shape.slice(0, -2), 1, columns],
      ];
      return broadcasting(graph, "Mul", [reshape(graph, a, column), reshape(graph, b, row)], a.dtype);
    }
    if (batch.length === 0 && (transposeA || transposeB)) {
      const flags = { transA: Number(transposeA), transB: Number(transposeB) };
      return { ...result, name: graph.node("Gemm", [a.name, b.name], flags) };
    }
    const operand = ({ name, shape: { length: rank } }: Value, transposed: boolean): string =>
      transposed ? graph.node("Transpose", [name], { perm: [...Array(rank - 2).keys(), rank - 1, rank - 2] }) : name;
    return { ...result, name: graph.node("MatMul", [operand(a, transposeA), operand(b, transposeB)]) };
  },
};
