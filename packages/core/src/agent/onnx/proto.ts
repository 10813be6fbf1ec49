// Reads and rewrites protobuf messages field by field, so that whatever is not touched stays as it was.

import { PbfReader, PbfWriter } from "pbf";

export interface Field {
  id: number;
  /** The field with its tag. */
  whole: Uint8Array;
  /** Of a message, a string or bytes. Otherwise empty. */
  content: Uint8Array;
  /** Of an integer. Otherwise zero. */
  integer: number;
}

const [VARINT, DELIMITED] = [0, 2];
const NOTHING = new Uint8Array(0);
const decoder = new TextDecoder();

export function fieldsOf(message: Uint8Array): Field[] {
  const reader = new PbfReader(message);
  const fields: Field[] = [];
  while (reader.pos < message.length) {
    const start = reader.pos;
    const tag = reader.readVarint();
    const [id, type] = [tag >>> 3, tag & 7];
    const content = type === DELIMITED ? reader.readBytes() : NOTHING;
    const integer = type === VARINT ? reader.readVarint(true) : 0;
    if (type !== DELIMITED && type !== VARINT) reader.skip(type);
    if (id === 0 || reader.pos > message.length) throw new Error("it is cut short, or is not an ONNX file");
    fields.push({ id, whole: message.subarray(start, reader.pos), content, integer });
  }
  return fields;
}

/** The content of each field with that number. */
export function contentsOf(fields: Field[], id: number): Uint8Array[] {
  return fields.filter((field) => field.id === id).map(({ content }) => content);
}

export function textsOf(fields: Field[], id: number): string[] {
  return contentsOf(fields, id).map((content) => decoder.decode(content));
}

/** The fields of the message that these field numbers lead to. Undefined if one of them is missing. */
export function fieldsAt(fields: Field[], ...path: number[]): Field[] | undefined {
  if (path.length === 0) return fields;
  const [inner] = contentsOf(fields, path[0]);
  return inner && fieldsAt(fieldsOf(inner), ...path.slice(1));
}

/** A list of ONNX's `StringStringEntryProto`. */
export function entriesOf(fields: Field[], id: number): Map<string, string> {
  const entries = contentsOf(fields, id).map(fieldsOf);
  return new Map(entries.map((entry) => [textsOf(entry, 1)[0], textsOf(entry, 2)[0] ?? ""]));
}

/** One field that holds these pieces, one after another. */
export function encodeField(id: number, ...pieces: (Uint8Array | string)[]): Uint8Array {
  const content = pieces.map((piece) => (typeof piece === "string" ? Buffer.from(piece) : piece));
  const head = new PbfWriter();
  head.writeTag(id, DELIMITED);
  head.writeVarint(content.reduce((sum, { length }) => sum + length, 0));
  return Buffer.concat([head.finish(), ...content]);
}

/** Replaces the first message that these field numbers lead to. */
export function replaceAt(message: Uint8Array, path: number[], replace: (old: Uint8Array) => Uint8Array): Uint8Array {
  if (path.length === 0) return replace(message);
  const fields = fieldsOf(message);
  const target = fields.find(({ id }) => id === path[0]);
  return Buffer.concat(
    fields.map((field) =>
      field === target ? encodeField(field.id, replaceAt(field.content, path.slice(1), replace)) : field.whole,
    ),
  );
}
