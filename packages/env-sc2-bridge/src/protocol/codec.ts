// Protobuf types as values: each reads and writes itself, and carries its TypeScript type.
// An absent field stays absent. Generated proto2 code would fill in an enum's first value, and so report
// "MissingMap" for every game that was created successfully.

import { PbfReader, PbfWriter } from "pbf";

const [VARINT, DELIMITED, FIXED32] = [0, 2, 5];

/** Shared, so that it does not grow afresh for every observation. */
const scratch = new PbfWriter();

export interface Type<T> {
  wire: number;
  read(reader: PbfReader): T;
  write(writer: PbfWriter, value: T): void;
  /** For an enum. */
  codes?: Record<string, number>;
}

export interface MessageType<T> extends Type<T> {
  fields: Fields;
  decode(data: Uint8Array): T;
  encode(value: T): Uint8Array;
}

type Fields = Record<string, readonly [number: number, type: Type<unknown>, repeated?: "repeated"]>;
export type Message<F extends Fields> = {
  -readonly [K in keyof F]?: F[K][2] extends "repeated" ? Infer<F[K][1]>[] : Infer<F[K][1]>;
};
export type Infer<T> = T extends Type<infer Value> ? Value : never;

/** Every integer type of the API. Unit tags need 34 bits, which a double holds exactly. */
export const int: Type<number> = { wire: VARINT, read: (r) => r.readVarint(true), write: (w, v) => w.writeVarint(v) };
export const bool: Type<boolean> = { wire: VARINT, read: (r) => r.readBoolean(), write: (w, v) => w.writeBoolean(v) };
export const float: Type<number> = { wire: FIXED32, read: (r) => r.readFloat(), write: (w, v) => w.writeFloat(v) };
export const text: Type<string> = { wire: DELIMITED, read: (r) => r.readString(), write: (w, v) => w.writeString(v) };
/** Read as a view of the message, at any alignment. */
export const bytes: Type<Uint8Array> = {
  wire: DELIMITED,
  read: (r) => r.readBytes(),
  write: (w, v) => w.writeBytes(v),
};

/** A list of names is numbered from 1. A value that has no name here reads as its digits. */
export function enumeration<const Name extends string>(names: Name[] | Record<Name, number>): Type<Name> {
  const codes: Record<string, number> = Array.isArray(names)
    ? Object.fromEntries(names.map((name, i) => [name, i + 1]))
    : names;
  const byCode = new Map(Object.entries(codes).map(([name, code]) => [code, name]));
  return {
    wire: VARINT,
    codes,
    read(reader) {
      const code = reader.readVarint();
      return (byCode.get(code) ?? String(code)) as Name;
    },
    write: (writer, name) => writer.writeVarint(codes[name] ?? Number(name)),
  };
}

export function message<const F extends Fields>(fields: F): MessageType<Message<F>> {
  const byNumber: { name: string; type: Type<unknown>; repeated: boolean }[] = [];
  for (const [name, [number, type, repeated]] of Object.entries(fields)) {
    byNumber[number] = { name, type, repeated: repeated !== undefined };
  }
  const readUntil = (reader: PbfReader, end: number): Message<F> => {
    const result: Record<string, unknown> = {};
    for (let number; (number = reader.nextField(end));) {
      const field = byNumber[number];
      if (!field) continue;
      const { name, type, repeated } = field;
      if (repeated && reader.type === DELIMITED && type.wire !== DELIMITED) {
        const packedEnd = endOf(reader);
        while (reader.pos < packedEnd) ((result[name] ??= []) as unknown[]).push(type.read(reader));
      } else if (reader.type !== type.wire) throw new RangeError(`"${name}" has the wrong wire type ${reader.type}`);
      else if (repeated) ((result[name] ??= []) as unknown[]).push(type.read(reader));
      else result[name] = type.read(reader);
    }
    if (reader.pos !== end) throw new RangeError("a message is cut short");
    return result as Message<F>;
  };
  const writeFields = (value: Record<string, unknown>, writer: PbfWriter): void => {
    for (const name in value) {
      if (value[name] === undefined) continue;
      if (!Object.hasOwn(fields, name)) throw new TypeError(`the bridge's schema has no field "${name}" there`);
      const [number, type, repeated] = fields[name];
      for (const item of repeated ? (value[name] as unknown[]) : [value[name]]) {
        writer.writeTag(number, type.wire);
        type.write(writer, item);
      }
    }
  };
  return {
    wire: DELIMITED,
    fields,
    read: (reader) => readUntil(reader, endOf(reader)),
    write: (writer, value) => writer.writeRawMessage(writeFields, value),
    decode: (data) => readUntil(new PbfReader(data), data.length),
    encode(value) {
      scratch.pos = 0;
      writeFields(value, scratch);
      return Buffer.from(scratch.buf.subarray(0, scratch.pos));
    },
  };
}

function endOf(reader: PbfReader): number {
  const end = reader.readVarint() + reader.pos;
  if (end > reader.length) throw new RangeError("a message is cut short");
  return end;
}
