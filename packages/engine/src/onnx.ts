// Writes a graph as an ONNX model. The field numbers are those of onnx.proto.

import { PbfWriter } from "pbf";
import { type Attributes, type Constant, type ElementType, Graph, type Node, type Port } from "./graph.ts";

const IR_VERSION = 8;
const OPSET = 18;

export const ELEMENT_CODES: Record<ElementType, number> = { float32: 1, int32: 6, int64: 7, bool: 9 };
const ATTRIBUTE_CODES = { int: 2, string: 3, graph: 5, ints: 7 };

export function encodeModel(graph: Graph): Uint8Array {
  const out = new PbfWriter();
  const message = (field: number, write: () => void): void => out.writeMessage(field, write, null);

  const attribute = ([name, value]: [string, Attributes[string]]): void => {
    out.writeStringField(1, name);
    const typed = (kind: keyof typeof ATTRIBUTE_CODES): void => out.writeVarintField(20, ATTRIBUTE_CODES[kind]);
    if (value instanceof Graph) {
      typed("graph");
      out.writeMessage(6, body, value);
    } else if (typeof value === "string") {
      typed("string");
      out.writeStringField(4, value);
    } else if (Array.isArray(value)) {
      typed("ints");
      for (const item of value) out.writeVarintField(8, item);
    } else {
      typed("int");
      out.writeVarintField(3, value);
    }
  };
  const node = ({ op, inputs, outputs, attributes }: Node): void => {
    for (const name of inputs) out.writeStringField(1, name);
    for (const name of outputs) out.writeStringField(2, name);
    out.writeStringField(4, op);
    for (const entry of Object.entries(attributes)) out.writeMessage(5, attribute, entry);
  };
  const tensor = (constant: Constant): void => {
    for (const length of constant.shape) out.writeVarintField(1, length);
    out.writeVarintField(2, ELEMENT_CODES[constant.dtype]);
    out.writeStringField(8, constant.name);
    out.writeBytesField(9, new Uint8Array(elementsOf(constant).buffer));
  };
  const dimension = (length: number | string): void =>
    typeof length === "string" ? out.writeStringField(2, length) : out.writeVarintField(1, length);
  const port = ({ name, dtype, shape }: Port): void => {
    out.writeStringField(1, name);
    message(2, () =>
      message(1, () => {
        out.writeVarintField(1, ELEMENT_CODES[dtype]);
        message(2, () => shape.forEach((length) => out.writeMessage(1, dimension, length)));
      }),
    );
  };
  const body = ({ nodes, constants, inputs, outputs }: Graph): void => {
    for (const item of nodes) out.writeMessage(1, node, item);
    out.writeStringField(2, "traced");
    for (const item of constants) out.writeMessage(5, tensor, item);
    for (const item of inputs) out.writeMessage(11, port, item);
    for (const item of outputs) out.writeMessage(12, port, item);
  };

  out.writeVarintField(1, IR_VERSION);
  out.writeStringField(2, "elsewise");
  out.writeMessage(7, body, graph);
  message(8, () => out.writeVarintField(2, OPSET));
  return out.finish();
}

function elementsOf({ dtype, data }: Constant): Float32Array | Int32Array | Uint8Array | BigInt64Array {
  if (dtype === "int64") return BigInt64Array.from([...data], BigInt);
  return dtype === "float32" ? new Float32Array(data) : dtype === "int32" ? new Int32Array(data) : new Uint8Array(data);
}
