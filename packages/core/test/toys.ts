// Made-up agents whose every output is a known function of the observation, and runs of them.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { box, columnsOf, createRandom, discrete, flatten, frameAt, layoutOf } from "@elsewise/gym";
import { afterAll } from "vitest";
import { trainRun } from "../src/model/index.ts";
import { RunWriter } from "../src/run/index.ts";
import { Explainer } from "../src/explain/index.ts";

const runs = mkdtempSync(join(tmpdir(), "elsewise-toys-"));
const opened = [];
afterAll(async () => {
  for (const explainer of opened) await explainer.close();
  rmSync(runs, { recursive: true });
});

const EPISODE = 20;

function joined(rows, Type = Float32Array) {
  return Object.fromEntries(Object.keys(rows[0]).map((name) => [name, Type.from(rows.flatMap((row) => row[name]))]));
}

/**
 * `sample(random, step)` gives an observation. `agent(frame)` gives the raw outputs, and `custom(frame)` the user's own
 * outcomes, of one flat frame.
 */
export function toy({ space, sample, agent, custom = () => ({}), steps = 2000, ...spec }) {
  const layout = layoutOf(space);
  const random = createRandom(1);
  const frames = Array.from({ length: steps }, (_, step) => flatten(layout, sample(random, step)));
  const ask = (columns, count) => joined(Array.from({ length: count }, (_, i) => agent(frameAt(layout, columns, i))));
  const self = {
    folder: mkdtempSync(join(runs, "run-")),
    layout,
    frames,
    witness: { version: null, ask },
    /** What the agent makes of an answer. */
    agentOn: (answer) => agent(flatten(layout, answer.observation)),
    /** The positions at which an answer differs from its step. */
    changed: (answer, step = answer.step) =>
      [...flatten(layout, answer.observation).entries()].flatMap(([i, x]) => (x === frames[step][i] ? [] : [i])),
    /** The first steps that pass. */
    stepsWhere: (passes, count = 6) => [...frames.keys()].filter((step) => passes(frames[step])).slice(0, count),
    async record(from = 0, to = steps, { policy = 0, onnx, outputs } = {}) {
      const [part, count] = [frames.slice(from, to), to - from];
      const observations = columnsOf(layout, part);
      const each = (Type, at) => Type.from(part, (_, i) => at(from + i));
      const writer = await RunWriter.open(self.folder, { observation_space: space, ...spec });
      await writer.append({
        count,
        observations,
        terminations: each(Uint8Array, (step) => step % EPISODE === EPISODE - 1),
        truncations: new Uint8Array(count),
        episodes: each(Uint32Array, (step) => step / EPISODE),
        times: each(Uint32Array, (step) => step % EPISODE),
        policies: each(Uint32Array, () => policy),
        outputs: outputs ? joined(part.map(outputs)) : ask(observations, count),
        custom: joined(part.map(custom), Float64Array),
      });
      if (onnx) await writer.addPolicy(policy, onnx);
      await writer.close();
      return self;
    },
    async open(options) {
      opened.push(await Explainer.open(self.folder, options));
      return opened.at(-1);
    },
    /** Records and trains, and opens the run both with its agent and without. */
    async ready(options) {
      await self.record();
      self.report = await trainRun(self.folder, options);
      self.alone = await self.open();
      self.witnessed = await self.open({ witness: () => self.witness });
      return self;
    },
  };
  return self;
}

export const named = (...names) => ({ features: names.map((name) => ({ name })) });

/** Value follows `height` and a little of `speed`. `tilt` decides the action. The rest is ignored. */
export const CLIMBER = {
  space: box([8], named("height", "speed", "tilt", "noise", "steady", "cos", "sin", "gear")),
  action_space: discrete(2, { features: [{ name: "action", labels: { 0: "left", 1: "right" } }] }),
  steps: 4000,
  sample({ uniform, integer }) {
    const angle = 2 * Math.PI * uniform();
    const [height, speed, tilt] = [1000 + 100 * uniform(), 2 * uniform() - 1, 2 * uniform() - 1];
    return [height, speed, tilt, uniform(), 7, Math.cos(angle), Math.sin(angle), integer(3)];
  },
  agent: ([height, speed, tilt]) => ({ value: (height - 1000) / 10 + 1.5 * speed, logits: [0, 4 * tilt] }),
};

export const up = (outcome, by) => ({ outcome, direction: "up", by });
export const down = (outcome, by) => ({ outcome, direction: "down", by });
