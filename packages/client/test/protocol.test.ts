import { encode, ExtData } from "@msgpack/msgpack";
import { box, dict, discrete, multiDiscrete, tuple } from "@elsewise/gym";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseAddress } from "../src/address.ts";
import { decodeGuarded, ElsewiseError, encodeMessage, LIMITS, messageLength, parse } from "../src/index.ts";
import { requestSchema, runNameSchema, spaceSchema } from "../src/index.ts";

const seeded = { seed: 1, numRuns: 100 };

const tensor = fc.oneof(
  fc.uint8Array(),
  fc.int8Array(),
  fc.uint16Array(),
  fc.int16Array(),
  fc.uint32Array(),
  fc.int32Array(),
  fc.float32Array(),
  fc.float64Array(),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      tensor,
      fc.string({ size: "large" }),
      fc.maxSafeInteger(),
      fc.nat(70_000),
      fc.constantFrom(null, true, NaN, -Infinity, 0.5),
    ),
    fc.array(tie("value"), { maxLength: 20, size: "medium" }),
    fc.dictionary(fc.stringMatching(/^[a-z]{0,8}$/), tie("value"), { noNullPrototype: true }),
  ),
}));

describe("the codec", () => {
  it("returns what it was given, wherever a tensor's bytes fall", () => {
    fc.assert(
      fc.property(value, (message) => void expect(decodeGuarded(encodeMessage(message))).toEqual(message)),
      seeded,
    );
  });

  it("aligns long tensors in place, and harms none of their neighbours", () => {
    const long = fc.tuple(fc.constantFrom(Int16Array, Float32Array, Float64Array), fc.integer({ min: 28, max: 140 }));
    const items = fc.oneof(
      fc.uint8Array({ maxLength: 8 }),
      long.map(([Tensor, length]) => Tensor.from({ length }, (_, i) => i - length / 3)),
    );
    fc.assert(
      fc.property(fc.array(items), (message) => {
        const bytes = encodeMessage([...message, BigInt64Array.from({ length: 40 }, (_, i) => BigInt(-i))]);
        expect(decodeGuarded(bytes)).toEqual([...message, Float64Array.from({ length: 40 }, (_, i) => 0 - i)]);
      }),
      seeded,
    );
  });

  it("finds where a message ends, and that a cut one does not", () => {
    fc.assert(
      fc.property(value, fc.nat(), (message, cut) => {
        const bytes = encodeMessage(message);
        expect(messageLength(Buffer.concat([bytes, bytes]))).toBe(bytes.length);
        expect(messageLength(bytes.subarray(0, cut % bytes.length))).toBeUndefined();
      }),
      seeded,
    );
  });

  it("measures the long forms of strings, tensors, lists and maps", () => {
    const keys = Array.from({ length: 70_000 }, (_, i) => [`k${i}`, i]);
    const bytes = encodeMessage([
      "x".repeat(70_000),
      new Uint8Array(70_000),
      new Int16Array(70_000),
      keys,
      Object.fromEntries(keys),
    ]);
    expect(messageLength(bytes)).toBe(bytes.length);
  });

  it("writes tensors little-endian, under the documented types", () => {
    expect([...encodeMessage(Float32Array.of(1))]).toEqual([0xd6, 8, 0, 0, 0x80, 0x3f]);
    expect([...encodeMessage(Uint8Array.of(7))]).toEqual([0xc4, 1, 7]);
  });

  it("reads 64-bit integers as doubles, and refuses those that would be rounded", () => {
    expect(decodeGuarded(encodeMessage(BigInt64Array.of(-3n, 2n ** 40n)))).toEqual(Float64Array.of(-3, 2 ** 40));
    expect(() => decodeGuarded(encodeMessage(BigUint64Array.of(2n ** 60n)))).toThrow("1152921504606846976 is beyond");
  });

  it.each([
    ["deep lists", new Uint8Array(1e6).fill(0x91), `nested ${LIMITS.nesting} deep`],
    ["a list that claims billions", Uint8Array.of(0xdd, 255, 255, 255, 255), "values, but has 4294967296"],
    ["a string that claims gigabytes", Uint8Array.of(0xdb, 255, 255, 255, 255), "ends in the middle"],
    ["a ragged tensor", encode(new ExtData(8, new Uint8Array(5))), "4-byte elements has 5 bytes"],
    ["an unknown extension", encode(new Date(0)), "unknown extension type -1"],
    ["a prototype key", encode(JSON.parse('{"__proto__": 1}')), "__proto__"],
    ["nothing", new Uint8Array(), "ends in the middle"],
  ])("refuses %s", (_, bytes, message) => expect(() => decodeGuarded(bytes)).toThrow(message));
});

describe("the parser under fuzzing", () => {
  const space = dict({ a: box([2, 2], { low: [0, 0, 0, null] }), b: tuple(discrete(3), multiDiscrete([2, 2])) });
  const column = Uint8Array.of(0);
  const steps = { count: 1, observations: [Float32Array.of(1)], terminations: column, truncations: column };
  const samples = [
    { type: "open", id: 1, run: "r", producer: "p", spec: { observation_space: space } },
    { type: "steps", seq: 1, steps: { ...steps, episodes: column, times: column, policies: column } },
    { type: "explain", id: 2, run: "r", query: { step: 1, goals: [{ outcome: "value", direction: "up", by: 1 }] } },
    { type: "subscribe", id: 3, topic: "answers", run: "r", question: { goals: [{ outcome: "action", to: 1 }] } },
  ].map((message) => encodeMessage(message));
  const read = (bytes) => parse(requestSchema, decodeGuarded(bytes), "the message");

  it("accepts the samples", () => expect(samples.map((bytes) => read(bytes).type)).toHaveLength(4));

  it("fails only with a short ElsewiseError", () => {
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
    const mutant = fc.tuple(fc.constantFrom(...samples), edits).map(([sample, changes]) => {
      const bytes = sample.slice();
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      return bytes;
    });
    fc.assert(
      fc.property(fc.oneof({ arbitrary: mutant, weight: 4 }, fc.uint8Array()), (bytes) => {
        try {
          return read(bytes) !== undefined;
        } catch (error) {
          return error instanceof ElsewiseError && error.message.length < 1000;
        }
      }),
      { seed: 2, numRuns: 10_000 },
    );
  });
});

describe("spaces", () => {
  const check = (space) => parse(spaceSchema, space, "the space");

  it.each(["Text", "Sequence", "Graph", "OneOf"])("refuses %s by name, however deep", (type) => {
    expect(() => check(dict({ a: tuple({ type }) }))).toThrow(new RegExp(`not supported.*"${type}"`));
  });

  it.each([
    [box([2 ** 20, 2 ** 20, 3]), "elements, but has 3298534883328"],
    [box([100_000]), "features and layers, but has 100000"],
    [box([3], { low: [0, 0] }), "3 elements has a list of 2 bounds"],
    [box([3], { features: [{ name: "x" }] }), "3 features, but 1 names"],
    [box([0]), "shape.0"],
    [box([2], { dtype: "float16" }), '"float16"'],
  ])("refuses %j", (space, message) => expect(() => check(space)).toThrow(message));

  it("takes a large picture, and infinite bounds", () => {
    expect(check(box([480, 640, 3], { dtype: "uint8" })).shape).toEqual([480, 640, 3]);
    expect(check(box([2], { low: -Infinity, high: [1, Infinity] }))).toMatchObject({ low: null, high: [1, null] });
  });
});

describe("names and addresses", () => {
  it.each(["", ".", "..", "../x", "a/b", "a\\b", "/etc", ".hidden", "a\0b", "a\n", "é".repeat(101)])(
    "refuses the run name %j",
    (name) => expect(runNameSchema.safeParse(name).success).toBe(false),
  );

  it.each(["<script>", "=1+1", "ppo seed 3", "実験"])("takes the run name %j", (name) => {
    expect(runNameSchema.parse(name)).toBe(name);
  });

  it.each([
    ["node7:7459", { url: "http://node7:7459" }],
    [" ws://[::1]:80/ ", { url: "http://[::1]" }],
    ["http://127.0.0.1:1/#token=a%20b&run=x", { url: "http://127.0.0.1:1", token: "a b" }],
    ["wss://hub.example/proxy/?token=t", { url: "https://hub.example/proxy", token: "t" }],
  ])("reads the address %j", (text, address) => expect(parseAddress(text)).toEqual(address));

  it("does not repeat the token of a bad address", () => {
    expect(() => parseAddress("ftp://host/#token=secret")).toThrow(/this is "ftp:\/\/host\/"$/);
  });
});
