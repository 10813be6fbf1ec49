// ONNX files written node by node, in the forms that exporters give them, and runs to try them on.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { columnsOf, createRandom, layoutOf } from "@elsewise/gym";
import { PbfWriter } from "pbf";
import { afterAll } from "vitest";
import { encodeField as field } from "../../src/agent/onnx/proto.ts";
import { RunWriter } from "../../src/run/index.ts";

export const scratch = mkdtempSync(join(tmpdir(), "elsewise-agents-"));
afterAll(() => rmSync(scratch, { recursive: true }));

function integer(id, value) {
  const out = new PbfWriter();
  out.writeVarintField(id, value);
  return out.finish();
}

const port = (id, name, shape, type = 1) => {
  const lengths = shape?.map((n) => field(1, typeof n === "string" ? field(2, n) : integer(1, n)));
  return field(id, field(1, name), ...(lengths ? [field(2, field(1, integer(1, type), field(2, ...lengths)))] : []));
};

export const bytesOf = (values) => new Uint8Array(Float32Array.from([values].flat(2)).buffer);

/** A weight is nested arrays, `{ shape: [...] }` for a reshape, or `{ dims, location, offset, length }` elsewhere. */
function tensor(name, weight) {
  const head = (dims, type) => [...dims.map((n) => integer(1, n)), integer(2, type), field(8, name)];
  if (weight.shape) {
    const data = new Uint8Array(BigInt64Array.from(weight.shape, BigInt).buffer);
    return field(5, ...head([weight.shape.length], 7), field(9, data));
  }
  if (weight.location) {
    const { dims, ...entries } = weight;
    const where = Object.entries(entries).map(([key, value]) => field(13, field(1, key), field(2, String(value))));
    return field(5, ...head(dims, 1), ...where, integer(14, 1));
  }
  const dims = Array.isArray(weight[0]) ? [weight.length, weight[0].length] : [weight.length];
  return field(5, ...head(dims, 1), field(9, bytesOf(weight)));
}

/** Each node is written as "y = MatMul x w", with any integer attributes after it, as "axis:1". */
export function onnx({ inputs, nodes, outputs, weights = {} }) {
  const nodeOf = (line) => {
    const [output, , operation, ...rest] = line.split(" ");
    const parts = rest.map((word) => {
      const [name, value] = word.split(":");
      return value ? field(5, field(1, name), integer(3, Number(value)), integer(20, 2)) : field(1, name);
    });
    return field(1, ...parts, field(2, output), field(4, operation));
  };
  const graph = [
    ...nodes.map(nodeOf),
    field(2, "policy"),
    ...Object.entries(weights).map(([name, weight]) => tensor(name, weight)),
    ...Object.entries(inputs).map(([name, shape]) => port(11, name, shape)),
    ...outputs.map((name) => port(12, name)),
  ];
  return Buffer.concat([integer(1, 8), field(7, ...graph), field(8, integer(2, 17))]);
}

export function matrix(seed, rows, columns, scale = 1) {
  const random = createRandom(seed);
  return Array.from({ length: rows }, () => Array.from({ length: columns }, () => scale * random.normal()));
}

export const times = (x, w) => w[0].map((_, j) => w.reduce((sum, row, i) => sum + x[i] * row[j], 0));
export const argmax = (scores) => scores.indexOf(Math.max(...scores));

/** `agent(x, random)` gives a row's outputs, and perhaps its `actions`, from the flat observation. */
export async function recordRun({ space, agent, sample, steps = 400, version = 0, folder, ...spec }) {
  const layout = layoutOf(space);
  const random = createRandom(7 + version);
  const draw = sample ?? (() => Array.from({ length: layout.size }, () => Math.fround(random.normal())));
  const frames = Array.from({ length: steps }, () => draw(random));
  const rows = frames.map((x) => agent(x, random));
  const column = (name) => [name, Float64Array.from(rows.flatMap((row) => row[name]))];
  const { actions, ...outputs } = Object.fromEntries(Object.keys(rows[0]).map(column));
  const observations = columnsOf(layout, frames);
  folder ??= mkdtempSync(join(scratch, "run-"));
  const writer = await RunWriter.open(folder, { observation_space: space, ...spec });
  await writer.append({
    count: steps,
    observations,
    actions,
    terminations: Uint8Array.from(frames, (_, i) => i % 20 === 19),
    truncations: new Uint8Array(steps),
    episodes: Uint32Array.from(frames, (_, i) => i / 20),
    times: Uint32Array.from(frames, (_, i) => i % 20),
    policies: new Uint32Array(steps).fill(version),
    outputs,
    custom: {},
  });
  await writer.close();
  return { folder, layout, frames, observations, steps, outputs, actions };
}

export async function storePolicy({ folder }, version, model) {
  const writer = await RunWriter.open(folder);
  await writer.addPolicy(version, model);
  await writer.close();
}
