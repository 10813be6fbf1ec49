import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { box, columnsOf, createRandom, discrete, layoutOf } from "@elsewise/gym";
import { afterAll, beforeAll, expect, test } from "vitest";
import { witnessForRun } from "../../src/agent/index.ts";
import { Recollection } from "../../src/agent/recollection.ts";
import { Explainer } from "../../src/explain/index.ts";
import { trainRun } from "../../src/model/index.ts";
import { RunReader, RunWriter } from "../../src/run/index.ts";
import { playerOf } from "../../src/simulator/player.ts";
import { onnx, scratch } from "./graphs.ts";

// A corridor whose cue shows once, 20 steps before the choice. Two episodes run side by side.
const [LENGTH, CUE_AT, EPISODES] = [24, 3, 40];
const space = box([3], { features: [{ name: "cue" }, { name: "noise" }, { name: "junction" }] });
const layout = layoutOf(space);
const random = createRandom(3);
const episodes = Array.from({ length: EPISODES }, () => {
  const cue = random.pick([-1, 1]);
  const frameAt = (time) => [time === CUE_AT ? cue : 0, Math.fround(random.uniform()), Number(time === LENGTH - 1)];
  return Array.from({ length: LENGTH }, (_, time) => Float64Array.from(frameAt(time)));
});
const stepOf = (episode, time) => 2 * LENGTH * (episode >> 1) + 2 * time + (episode % 2);
const places = episodes
  .flatMap((frames, episode) => frames.map((_, time) => [episode, time]))
  .sort((a, b) => stepOf(...a) - stepOf(...b));

/** It adds up the cues, and shows what it holds only at the junction. */
const network = onnx({
  inputs: { observation: ["n", 3], state_in: ["n", 1] },
  weights: { cue: [[1], [0], [0]], junction: [[0], [0], [1]], sides: [[-2, 2]] },
  nodes: [
    "seen = MatMul observation cue",
    "state_out = Add state_in seen",
    "gate = MatMul observation junction",
    "value = Mul state_out gate",
    "logits = MatMul value sides",
  ],
  outputs: ["value", "logits", "state_out"],
});
const valueAfter = (frames) => frames.at(-1)[2] * frames.reduce((sum, [cue]) => sum + cue, 0);

const folder = mkdtempSync(join(scratch, "corridor-"));
const choiceIn = (episode) => ({
  step: stepOf(episode, LENGTH - 1),
  goals: [{ outcome: "action", direction: "change" }],
});
let witness, explainer;
beforeAll(async () => {
  const action_space = discrete(2, { features: [{ name: "action", labels: { 0: "left", 1: "right" } }] });
  const writer = await RunWriter.open(folder, { observation_space: space, action_space });
  const values = places.map(([episode, time]) => valueAfter(episodes[episode].slice(0, time + 1)));
  await writer.append({
    count: places.length,
    observations: columnsOf(
      layout,
      places.map(([episode, time]) => episodes[episode][time]),
    ),
    terminations: Uint8Array.from(places, ([, time]) => time === LENGTH - 1),
    truncations: new Uint8Array(places.length),
    episodes: Uint32Array.from(places, ([episode]) => episode),
    times: Uint32Array.from(places, ([, time]) => time),
    policies: new Uint32Array(places.length),
    outputs: { value: Float32Array.from(values), logits: Float32Array.from(values.flatMap((x) => [-2 * x, 2 * x])) },
    custom: {},
  });
  await writer.close();
  witness = await witnessForRun(folder, network);
  await trainRun(folder, { witness, effort: 0.1 });
  explainer = await Explainer.open(folder, { witness: () => witness });
}, 120_000);
afterAll(() => explainer?.close());

test("every answer changes the cue that was seen 20 steps earlier, and nothing else", async () => {
  for (let episode = 0; episode < 20; episode++) {
    const answer = await explainer.explain({ ...choiceIn(episode), timeout_ms: 60_000 });
    const wanted = episodes[episode].slice(CUE_AT).map((frame) => [...frame]);
    wanted[0][0] *= -1;
    expect(answer.text).toMatch(/if, 20 steps earlier, .*cue/);
    expect([...answer.history, answer.observation].map((frame) => [...frame])).toEqual(wanted);
    expect(answer).toMatchObject({ evidence: "agent", changes: [], earlier: { steps: 20 }, reach: { steps: 20 } });
    expect(answer.after.value).toBe(wanted[0][0]);
    expect(answer.measures).toMatchObject({ odiff: 1, changed: 1 });
  }
}, 120_000);

test("a frozen cue is frozen at every step, and another episode's frame is no answer", async () => {
  const answer = await explainer.explain({ ...choiceIn(0), freeze: ["cue"] });
  expect(answer.found).toBe(false);
});

test("an edited observation is judged with the memory of its step", async () => {
  const { outcomes } = await explainer.assess([0, 0.5, 1], undefined, stepOf(5, 10));
  expect(outcomes.value).toBe(episodes[5][CUE_AT][0]);
});

test("without the agent, the model has learned the cue and changes it", async () => {
  expect(explainer.snapshot.calibration.heldOut.errors.value).toBeLessThan(0.005);
  const alone = await Explainer.open(folder);
  for (let episode = 0; episode < 5; episode++) {
    const answer = await alone.explain({ ...choiceIn(episode), timeout_ms: 60_000 });
    expect(answer).toMatchObject({ evidence: "model", earlier: { steps: 20 } });
    expect(valueAfter([...answer.history, answer.observation])).toBe(-episodes[episode][CUE_AT][0]);
  }
  const { outcomes, evidence } = await alone.assess([0, 0.5, 1], undefined, stepOf(5, 23));
  expect([evidence, Math.round(outcomes.value)]).toEqual(["model", episodes[5][CUE_AT][0]]);
  await alone.close();
}, 120_000);

test("the nearest unlike neighbour is another step, with its own past", async () => {
  const { path, after, before, text } = await explainer.explain({ ...choiceIn(0), method: "nun" });
  const [episode, time] = places[path.from];
  expect([path.actions, time, episodes[episode][CUE_AT][0]]).toEqual([[], LENGTH - 1, -before.value]);
  expect(after.value).toBe(-before.value);
  expect(text).toContain(`it had come by another way. That is what it saw at step ${path.from}.`);
});

test("an episode is replayed once, however many of its steps are asked about", async () => {
  let rows = 0;
  const memory = { size: 1, step: (...given) => ((rows += given[1]), witness.memory.step(...given)) };
  const recollection = new Recollection(memory, await RunReader.open(folder));
  for (const time of [10, 2, 23, 15, 23]) {
    expect(await recollection.before(stepOf(7, time))).toEqual(
      Float32Array.of(time > CUE_AT ? episodes[7][CUE_AT][0] : 0),
    );
  }
  expect(rows).toBe(23);
});

test("it takes over an episode in a simulator with what it has seen there", async () => {
  for (const [number, frames] of episodes.slice(0, 4).entries()) {
    const episode = { steps: [stepOf(number, 0)], frames: (from, to) => frames.slice(from, to) };
    const play = playerOf(witness, layout).join(episode, 20, { factors: [2], starts: [0], size: 1 });
    await play(columnsOf(layout, frames.slice(20, 22)), 2);
    expect((await play(columnsOf(layout, frames.slice(22)), 2))[1]).toBe(Number(frames[CUE_AT][0] > 0));
  }
});
