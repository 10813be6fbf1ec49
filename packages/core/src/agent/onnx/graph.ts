// What an ONNX model's graph says about its inputs and outputs. The field numbers are those of onnx.proto.

import { loading, refusal } from "./errors.ts";
import { contentsOf, encodeField, type Field, fieldsAt, fieldsOf, replaceAt, textsOf } from "./proto.ts";

export interface Input {
  name: string;
  /** As ONNX numbers its element types. */
  type: number;
  /** `null` where a length is free. Absent where even the rank is. */
  shape?: (number | null)[];
}

export interface Output {
  name: string;
  /** The inputs that it is computed from. */
  reads: Set<string>;
  /** It is computed from a random draw. */
  sampled: boolean;
  /** The last operation on it that does more than reshape. */
  operation?: string;
  /** For a chosen action: the tensors that each factor is the argmax of, and whether a softmax lies between. */
  scores?: { tensors: string[]; logits: boolean };
}

export interface Graph {
  inputs: Input[];
  outputs: Output[];
}

interface Node {
  operation: string;
  inputs: string[];
  outputs: string[];
  sampled: boolean;
}

const MODEL_GRAPH = 7;
const GRAPH = { node: 1, initializer: 5, input: 11, output: 12, valueInfo: 13 };
const NODE = { input: 1, output: 2, operation: 4, attribute: 5 };
const ATTRIBUTE_GRAPH = 6;
const TENSOR_NAME = 8;
/** From a `ValueInfoProto` to its tensor type, and on to that type's shape. */
const TO_TYPE = [2, 1];
const TO_SHAPE = [...TO_TYPE, 2];

const DRAWS = /^(Random.*|Multinomial|Bernoulli)$/;
const RESHAPES = /^(Identity|Reshape|Flatten|Squeeze|Unsqueeze|Expand|Cast)$/;

export function graphOf(model: Uint8Array): Graph {
  return loading(() => {
    const graph = fieldsAt(fieldsOf(model), MODEL_GRAPH);
    if (!graph) throw refusal("cannot be loaded: it has no graph");
    // Older exporters list the weights among the inputs.
    const weights = new Set(messagesOf(graph, GRAPH.initializer).flatMap((tensor) => textsOf(tensor, TENSOR_NAME)));
    const inputs = messagesOf(graph, GRAPH.input).map(inputOf);
    const producers = new Map(nodesOf(graph).flatMap((node) => node.outputs.map((name) => [name, node] as const)));
    return {
      inputs: inputs.filter(({ name }) => !weights.has(name)),
      outputs: messagesOf(graph, GRAPH.output).map((info) => outputOf(nameOf(info), producers, inputs)),
    };
  });
}

/** The model with any batch size allowed, and with these inner tensors as further outputs. */
export function opened(model: Uint8Array, { inputs, outputs }: Graph, freeBatch: boolean): Uint8Array {
  const fixed = new Set(inputs.filter(({ shape }) => freeBatch && shape?.[0] != null).map(({ name }) => name));
  const inner = new Set(outputs.flatMap(({ scores }) => scores?.tensors ?? []));
  for (const { name } of outputs) inner.delete(name);
  if (fixed.size === 0 && inner.size === 0) return model;

  const rewrite = ({ id, whole, content }: Field): Uint8Array[] => {
    if (fixed.size === 0) return [whole];
    // The shapes that the exporter noted hold for its batch size alone.
    if (id === GRAPH.valueInfo) return [];
    if (id === GRAPH.output) return [encodeField(id, encodeField(1, nameOf(fieldsOf(content))))];
    if (id !== GRAPH.input || !fixed.has(nameOf(fieldsOf(content)))) return [whole];
    const freed = replaceAt(content, [...TO_SHAPE, 1], () => encodeField(2, `rows of ${nameOf(fieldsOf(content))}`));
    return [encodeField(id, freed)];
  };
  const added = [...inner].map((name) => encodeField(GRAPH.output, encodeField(1, name)));
  return replaceAt(model, [MODEL_GRAPH], (graph) => Buffer.concat([...fieldsOf(graph).flatMap(rewrite), ...added]));
}

function messagesOf(fields: Field[], id: number): Field[][] {
  return contentsOf(fields, id).map(fieldsOf);
}

function nameOf(info: Field[]): string {
  return textsOf(info, 1)[0] ?? "";
}

function inputOf(info: Field[]): Input {
  const integerOf = (fields: Field[] = []): number => fields.find(({ id }) => id === 1)?.integer ?? 0;
  const shape = fieldsAt(info, ...TO_SHAPE);
  const lengths = shape && messagesOf(shape, 1).map(integerOf);
  return {
    name: nameOf(info),
    type: integerOf(fieldsAt(info, ...TO_TYPE)),
    shape: lengths?.map((length) => (length > 0 ? length : null)),
  };
}

/** A branch or a loop counts as one node, which reads whatever its body reads. */
function nodesOf(graph: Field[]): Node[] {
  return messagesOf(graph, GRAPH.node).map((node) => {
    const bodies = messagesOf(node, NODE.attribute).flatMap((attribute) => messagesOf(attribute, ATTRIBUTE_GRAPH));
    const inner = bodies.flatMap(nodesOf);
    const [operation = ""] = textsOf(node, NODE.operation);
    return {
      operation,
      inputs: [...textsOf(node, NODE.input), ...inner.flatMap(({ inputs }) => inputs)].filter(Boolean),
      outputs: textsOf(node, NODE.output),
      sampled: DRAWS.test(operation) || inner.some(({ sampled }) => sampled),
    };
  });
}

function outputOf(name: string, producers: Map<string, Node>, inputs: Input[]): Output {
  const ancestors = new Set([name]);
  for (const tensor of ancestors) {
    const node = producers.get(tensor);
    // The values of a tensor do not reach its shape.
    if (node && node.operation !== "Shape") for (const input of node.inputs) ancestors.add(input);
  }
  const sourceOf = (tensor: string): Node | undefined => {
    let node = producers.get(tensor);
    for (let left = producers.size; left > 0 && node && RESHAPES.test(node.operation); left--) {
      node = producers.get(node.inputs[0]);
    }
    return node;
  };
  const last = sourceOf(name);
  const choosers = last?.operation === "Concat" ? last.inputs.map(sourceOf) : [last];
  const chosenFrom = choosers.flatMap((node) => (node?.operation === "ArgMax" ? node.inputs[0] : []));
  const logits = chosenFrom
    .map(sourceOf)
    .flatMap((node) => (node?.operation.endsWith("Softmax") ? node.inputs[0] : []));
  const softmax = logits.length === chosenFrom.length;
  return {
    name,
    reads: new Set(inputs.map((input) => input.name).filter((input) => ancestors.has(input))),
    sampled: [...ancestors].some((tensor) => producers.get(tensor)?.sampled),
    operation: last?.operation,
    ...(chosenFrom.length === choosers.length && {
      scores: { tensors: softmax ? logits : chosenFrom, logits: softmax },
    }),
  };
}
