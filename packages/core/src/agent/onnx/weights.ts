// Weights that an ONNX file keeps in other files, as torch's default export does. They are put into the model's own
// bytes, because ONNX Runtime would look for them in the working folder, and a run stores one file for each policy.

import { readFile } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import { loading, refusal } from "./errors.ts";
import { encodeField, entriesOf, type Field, fieldsOf } from "./proto.ts";

type Message = "model" | "graph" | "function" | "node" | "attribute" | "sparse" | "tensor";

/** For each message of onnx.proto, the fields that can lead to a tensor. */
const NESTED: Record<Message, Record<number, Message | undefined>> = {
  model: { 7: "graph", 25: "function" },
  graph: { 1: "node", 5: "tensor", 15: "sparse" },
  function: { 7: "node" },
  node: { 5: "attribute" },
  attribute: { 5: "tensor", 6: "graph", 10: "tensor", 11: "graph", 22: "sparse", 23: "sparse" },
  sparse: { 1: "tensor", 2: "tensor" },
  tensor: {},
};
const TENSOR = { rawData: 9, externalData: 13, dataLocation: 14 };
/** Protobuf's limit on one message. */
const MOST_BYTES = 2 ** 31 - 1;

/** The file as a self-contained model. */
export async function readOnnx(path: string): Promise<Uint8Array> {
  const model = await readOrRefuse("the agent", path);
  const files: Record<string, Uint8Array> = {};
  for (const location of weightFilesOf(model)) {
    if (isAbsolute(location) || location.split(/[/\\]/).includes("..")) {
      throw refusal(`keeps weights in ${location}, which is outside its own folder`);
    }
    files[location] = await readOrRefuse("the agent's weights", join(dirname(path), location));
  }
  return withWeights(model, files);
}

/** `files` has the contents of each file that the model names. */
export function withWeights(model: Uint8Array, files: Record<string, Uint8Array>): Uint8Array {
  let size = model.length;
  const inline = (tensor: Field[], entries: Map<string, string>): Uint8Array => {
    const location = entries.get("location") ?? "";
    if (!Object.hasOwn(files, location)) {
      throw refusal(`keeps its weights in ${location}, which did not come with it: give the path of its .onnx file`);
    }
    const file = files[location];
    const start = Number(entries.get("offset") ?? 0);
    const end = entries.has("length") ? start + Number(entries.get("length")) : file.length;
    if (!(start >= 0 && start <= end && end <= file.length)) {
      throw refusal(`needs bytes ${start} to ${end} of ${location}, which has ${file.length}`);
    }
    size += end - start;
    if (size > MOST_BYTES) throw refusal("is larger than 2 GB");
    const kept = tensor.filter(({ id }) => !Object.values(TENSOR).includes(id)).map(({ whole }) => whole);
    return Buffer.concat([...kept, encodeField(TENSOR.rawData, file.subarray(start, end))]);
  };
  return loading(() => replaceExternal(model, "model", inline) ?? model);
}

function weightFilesOf(model: Uint8Array): Set<string> {
  const locations = new Set<string>();
  loading(() => replaceExternal(model, "model", (_, entries) => void locations.add(entries.get("location") ?? "")));
  return locations;
}

/** Undefined if nothing was replaced, which spares a copy. */
function replaceExternal(
  message: Uint8Array,
  kind: Message,
  replace: (tensor: Field[], entries: Map<string, string>) => Uint8Array | undefined,
): Uint8Array | undefined {
  const fields = fieldsOf(message);
  if (kind === "tensor") {
    const external = fields.some(({ id, integer }) => id === TENSOR.dataLocation && integer === 1);
    return external ? replace(fields, entriesOf(fields, TENSOR.externalData)) : undefined;
  }
  const replaced = fields.map(({ id, content }) => {
    const inner = NESTED[kind][id];
    const changed = inner && replaceExternal(content, inner, replace);
    return changed && encodeField(id, changed);
  });
  return replaced.some(Boolean) ? Buffer.concat(fields.map(({ whole }, i) => replaced[i] ?? whole)) : undefined;
}

function readOrRefuse(what: string, path: string): Promise<Uint8Array> {
  return readFile(path).catch(({ code, message }: NodeJS.ErrnoException) => {
    const why = code === "ENOENT" ? "there is no such file" : code === "EISDIR" ? "it is a folder" : message;
    throw new ElsewiseError("bad_input", `cannot read ${what} ${path}: ${why}`);
  });
}
