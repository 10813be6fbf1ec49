import fc from "fast-check";
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { createCanvas } from "../src/image.ts";
import { decodeImage, playReplay, Request, Response, startStandIn } from "../src/index.ts";
import { bool, bytes, float, int, text } from "../src/protocol/codec.ts";
import { viewOf } from "../src/view.ts";
import { blizzard, parseFully } from "./blizzard.ts";
import { openAssault, playEpisode } from "./playing.ts";

const SCALARS = { bool, bytes, float, string: text, int32: int, uint32: int, uint64: int };
/** Enums whose numbers the bridge keeps as numbers. */
const NUMERIC = ["Alliance", "Attribute", "Target"];

function compare(ours, theirs: protobuf.Type): number {
  let count = 0;
  for (const [name, [number, type, repeated]] of Object.entries(ours.fields)) {
    const field = theirs.fields[name];
    expect([theirs.name, name, number, Boolean(repeated)]).toEqual([
      theirs.name,
      field?.name,
      field?.id,
      field?.repeated,
    ]);
    const inner = field.resolvedType;
    if (inner instanceof protobuf.Type) count += compare(type, inner);
    else if (inner && !NUMERIC.includes(inner.name)) expect(inner.values).toMatchObject(type.codes);
    else expect(type, name).toBe(inner ? int : SCALARS[field.type]);
    count++;
  }
  return count;
}

test("every field has Blizzard's name, number and type", () => {
  expect(compare(Request, blizzard("Request"))).toBeGreaterThan(80);
  expect(compare(Response, blizzard("Response"))).toBeGreaterThan(250);
  expect(Object.keys(Request.fields).sort()).toEqual(Object.keys(blizzard("Request").fields).sort());
});

test("Blizzard's full schema reads every message as the bridge meant it", async () => {
  const calls = new Set<string>();
  const messages: [string, Uint8Array][] = [];
  const onMessage = (direction: string, data: Uint8Array) => messages.push([direction, data]);
  const opponent = { race: "Zerg", difficulty: "Hard" } as const;
  for (const options of [{}, { opponent, disableFog: true }]) {
    const { env } = await openAssault(
      { onMessage },
      { ...options, maxSteps: 9, minimapLayers: ["unit_type"], size: [9, 7], minimapSize: [5, 5] },
    );
    let choice = 0;
    await env.reset();
    await env.reset();
    await playEpisode(env, 2 ** 32 - 1, () => Array(3).fill(choice++));
    await playReplay(await env.saveReplay(), {
      game: () => startStandIn({ onMessage }),
      size: [8, 8],
      minimapSize: [8, 8],
    });
    await env.close();
  }
  const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
  for (const [direction, data] of messages) {
    const [name, ours] = direction === "request" ? ["Request", Request] : ["Response", Response];
    const full = parseFully(name, data);
    // Nothing is unknown to Blizzard's schema: what it read is as long when written again.
    expect(blizzard(name).encode(blizzard(name).fromObject(full)).finish().length).toBe(data.length);
    if (direction === "response") continue;
    expect(plain(full)).toEqual(plain(ours.decode(data)));
    for (const call of Object.keys(full)) calls.add(call);
  }
  expect([...calls].sort().join(" ")).toBe(
    "action create_game data game_info id join_game observation ping quit replay_info restart_game save_replay start_replay step",
  );
});

test("an absent enum is absent, and tags, negative scores and packed lists survive", () => {
  expect(Response.decode(Response.encode({ create_game: {} }))).toEqual({ create_game: {} });
  fc.assert(
    fc.property(fc.maxSafeNat(), fc.integer(), (tag, score) => {
      const response = { observation: { observation: { score: { score }, raw_data: { units: [{ tag }] } } } };
      const theirs = blizzard("Response").encode(blizzard("Response").fromObject(response)).finish();
      expect(Response.decode(theirs)).toEqual(response);
      expect(parseFully("Response", Response.encode(response))).toEqual(response);
    }),
    { seed: 1 },
  );
  expect(Response.decode(Uint8Array.of(0x5a, 4, 0x0a, 2, 1, 44))).toEqual({ action: { result: ["Success", "44"] } });
});

test("a message that is cut short is an error", () => {
  const whole = Response.encode({ data: { units: [{ unit_id: 48, name: "Marine", movement_speed: 2 }] } });
  for (let length = 1; length < whole.length; length++) expect(() => Response.decode(whole.slice(0, length))).toThrow();
});

test("images of any depth and size decode from any alignment", () => {
  const side = fc.integer({ min: 1, max: 11 });
  fc.assert(
    fc.property(
      side,
      side,
      fc.constantFrom(1, 8, 32),
      fc.nat(3),
      fc.infiniteStream(fc.integer()),
      (width, height, bits, shift, noise) => {
        const pixels = [...noise.take(width * height)].map((n) => (bits === 32 ? n : n & (2 ** bits - 1)));
        const { image, set } = createCanvas(width, height, bits);
        pixels.forEach((value, i) => set(i, value));
        const data = Buffer.concat([Buffer.alloc(shift), image.data!]).subarray(shift);
        expect([...decodeImage({ ...image, data })]).toEqual(pixels);
      },
    ),
    { seed: 1 },
  );
  const decode = (bits: number, x: number, y: number, ...data: number[]) => [
    ...decodeImage({ bits_per_pixel: bits, size: { x, y }, data: Uint8Array.from(data) }),
  ];
  expect(decode(1, 3, 3, 0b10001000, 0b10000000)).toEqual([1, 0, 0, 0, 1, 0, 0, 0, 1]);
  expect(decode(16, 2, 1, 1, 2, 255, 255)).toEqual([513, 65535]);
  expect(decode(24, 1, 1, 9, 8, 7)).toEqual([9, 8, 7]);
  expect(decode(32, 1, 1, 254, 255, 255, 255)).toEqual([-2]);
  expect(decode(8, 0, 0)).toEqual([]);
  expect(() => decode(8, 2, 2, 1)).toThrow("needs 4 bytes, but has 1");
  expect(() => decode(4, 2, 1, 1)).toThrow("but has 4");
});

test("a view has the narrowest type that is safe, and says what is wrong", () => {
  const dtypeOf = (...layers) => viewOf({ layers }).space.dtype;
  expect([dtypeOf("creep"), dtypeOf("creep", "unit_type"), dtypeOf("unit_hit_points")]).toEqual([
    "uint8",
    "uint16",
    "int32",
  ]);
  expect(() => dtypeOf("hit_points")).toThrow('no layer "hit_points"');
  expect(() => viewOf({ size: [0, 64] })).toThrow("not 0×64");
  const { image, set } = createCanvas(1, 1, 32);
  set(0, 70_000);
  const { read } = viewOf({ layers: ["unit_type"], size: [1, 1] });
  expect(() => read({ renders: { unit_type: image } })).toThrow("has 70000");
  expect(() => read({ renders: {} })).toThrow('no screen layer "unit_type"');
});
