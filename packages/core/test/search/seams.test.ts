// The agent, the world and proposers, each replaced from outside.

import { box } from "@elsewise/gym";
import { beforeAll, describe, expect, test } from "vitest";
import { predicateSource } from "../../src/explain/index.ts";
import { episodeBefore } from "../../src/run/episode.ts";
import { RunReader, RunWriter } from "../../src/run/index.ts";
import { named, toy, up } from "../toys.ts";

// Only the diagonal has been recorded.
const run = toy({
  space: box([2], named("x", "y")),
  sample({ uniform, normal }) {
    const x = uniform();
    return [x, x + 0.01 * normal()];
  },
  agent: ([x]) => ({ value: x }),
});
beforeAll(() => run.ready({ effort: 0.2 }));
const [step] = run.stepsWhere(([x]) => x < 0.3).filter((one) => one % 20 > 2);
const query = { step, goals: [up("value", 0.3)] };
const ask = async (options, more) =>
  (await run.open({ witness: () => run.witness, ...options })).explain({ ...query, ...more });

describe("the world", () => {
  test("is the recording, unless a source replaces it", async () => {
    expect(run.changed(await ask({}))).toEqual([0, 1]);
    expect(run.changed(await ask({ worlds: [() => ({ allows: () => true })] }))).toEqual([0, 1]);
    expect(run.changed(await ask({ worlds: [() => ({ allows: () => true, replaces: true })] }))).toEqual([0]);
  });

  test("keeps to a predicate that answers later, for many frames at once", async () => {
    const outsideGap = async (frames) => frames.map(([x]) => x < 0.3 || x > 0.8);
    const { observation } = await ask({ worlds: [predicateSource(outsideGap)] });
    expect(observation[0]).toBeGreaterThan(0.8);
    expect(observation[0]).toBeLessThan(0.85);
  });

  test("does not hold a query to a predicate that it fails itself", async () => {
    expect(await ask({ worlds: [predicateSource((frames) => frames.map(() => false))] })).toMatchObject({
      found: true,
    });
  });

  test("can complete an edit, and the agent judges the completed one", async () => {
    const review = async (edits) =>
      edits.map(({ edit }) => (edit.to[1] === -edit.to[0] ? edit : { at: [0, 1], to: [edit.to[0], -edit.to[0]] }));
    const answer = await ask({ worlds: [() => ({ review, replaces: true })] });
    const [x, y] = answer.observation;
    expect([y, answer.after.value, answer.evidence]).toEqual([-x, x, "agent"]);

    const neverNegative = () => ({ allows: ({ to }) => to.every((value) => value >= 0) });
    const held = await ask({ worlds: [neverNegative, () => ({ review, replaces: true })] });
    expect(held.observation?.[1] ?? 0).toBeGreaterThanOrEqual(0);
  });
});

test("a proposer's candidates keep the constraints, and its answer bears its name", async () => {
  const x = Math.fround(run.frames[step][0] + 0.301);
  const leap = {
    name: "leap",
    start:
      ({ origin }) =>
      () => [{ frame: origin.with(0, x), real: {}, chance: 1 }],
  };
  expect(await ask({ proposers: [leap] })).toMatchObject({ proposer: "leap", observation: [x, run.frames[step][1]] });
  const bounded = await ask({ proposers: [leap] }, { ranges: { x: [0.9, null] } });
  expect(bounded.observation[0]).toBeGreaterThanOrEqual(0.9);
});

test("the agent can ask for the episode so far", async () => {
  let past;
  const remembering = async (columns, count, call) => {
    past = (await call?.episodeOf?.(0)) ?? past;
    return run.witness.ask(columns, count);
  };
  await ask({ witness: () => ({ version: 0, ask: remembering }) });
  expect(past).toEqual(run.frames.slice(step - (step % 20), step));
});

test("an episode is found among those that are interleaved with it", async () => {
  const { folder } = toy({ space: box([1]), sample: () => [0], steps: 1 });
  const each = (Type, at) => Type.from({ length: 600 }, (_, i) => at(i));
  const writer = await RunWriter.open(folder, { observation_space: box([1]) });
  const ends = { terminations: new Uint8Array(600), truncations: new Uint8Array(600), policies: new Uint32Array(600) };
  const places = { episodes: each(Uint32Array, (i) => i % 6), times: each(Uint32Array, (i) => i / 6) };
  await writer.append({
    count: 600,
    observations: [each(Float32Array, (i) => i)],
    ...ends,
    ...places,
    outputs: {},
    custom: {},
  });
  await writer.close();
  const frames = await episodeBefore(await RunReader.open(folder), 500);
  expect(frames.map(([value]) => value)).toEqual(Array.from({ length: 83 }, (_, i) => 2 + 6 * i));
});
