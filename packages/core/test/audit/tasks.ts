// Small tasks whose best action is known at every step, and runs of agents that play them.

import { box, columnsOf, createRandom, discrete, flatten, layoutOf } from "@elsewise/gym";
import { onTestFinished } from "vitest";
import { RunReader, RunWriter } from "../../src/run/index.ts";
import { inProcess, Simulator } from "../../src/simulator/index.ts";
import { scratch } from "../run/steps.ts";

export const STEPS = 12;
export const named = (...names) => ({ features: names.map((name) => ({ name })) });
export const ENGINES = discrete(3, { features: [{ name: "action", labels: { 0: "left", 1: "right", 2: "idle" } }] });

/**
 * Each step shows a new `draw`, and pays `pay(observation, action, first observation)`. Each action has noise of its own,
 * so that a comparison of two is not exact.
 */
export function task({ observationSpace, actionSpace = ENGINES, draw, pay, noise = 0, mask }) {
  return () => {
    let [random, time, seed, first, now] = [];
    const seen = () => ({ observation: (now = draw(random, time)), info: { action_mask: mask?.(now) } });
    return {
      ...{ id: "Task-v0", observationSpace, actionSpace },
      reset(options) {
        [random, time, seed] = [createRandom(options.seed, 5), 0, options.seed];
        const start = seen();
        first = now;
        return start;
      },
      step(action) {
        const luck = noise && noise * createRandom(seed, time, Math.round(1000 * (2 + Number(action)))).normal();
        const reward = pay(now, action, first) + luck;
        time++;
        return { ...seen(), reward, terminated: time === STEPS, truncated: false };
      },
    };
  };
}

const FLIGHT = {
  observationSpace: box([3], named("height", "drift", "fuel")),
  draw: (random) => [random.uniform(), 2 * random.uniform() - 1, random.uniform()].map(Math.fround),
};

/** The engine that works against the drift earns 1. */
export const bestEngine = ([, drift]) => (drift > 0 ? 0 : 1);
export const flight = (more = {}) =>
  task({ ...FLIGHT, pay: (x, action) => Number(action === bestEngine(x)), noise: 0.3, ...more });

/** The second of two thrusters should be set against the drift, and the first to 0. */
export const thrusters = task({
  ...FLIGHT,
  actionSpace: box([2], { low: -1, high: 1, ...named("lift", "side thrust") }),
  pay: ([, drift], [lift, side]) => 1 - lift ** 2 - (side + drift) ** 2,
});

export const choosing = (choice) => ({ logits: [0, 1, 2].map((i) => (i === choice ? 2 : 0)) });

/** `outputsAt` gives one row's outputs from its flat observation. */
export function witnessOf(outputsAt) {
  return {
    version: null,
    ask([observations], count) {
      const size = observations.length / count;
      const rows = Array.from({ length: count }, (_, row) =>
        outputsAt(observations.subarray(row * size, (row + 1) * size)),
      );
      const column = (name) => [name, Float64Array.from(rows.flatMap((row) => row[name]))];
      return Object.fromEntries(Object.keys(rows[0]).map(column));
    },
  };
}

/** Episode i has the seed `seed + i`. `explore(preferred, random)` gives the action that is taken. */
export async function record(create, witness, options = {}) {
  const {
    episodes = 60,
    seed = 0,
    explore = (action) => action,
    version = 0,
    folder = scratch(),
    seeds = true,
  } = options;
  const env = create();
  const layout = layoutOf(env.observationSpace);
  const spec = { env_id: env.id, observation_space: env.observationSpace, action_space: env.actionSpace, gamma: 1 };
  const [writer, random] = [await RunWriter.open(folder, spec), createRandom(seed, 6)];
  for (let episode = 0; episode < episodes; episode++) {
    const rows = [];
    let states = witness.memory && new Float32Array(witness.memory.size);
    for (let now = env.reset({ seed: seed + episode }); !now.terminated;) {
      const [frame, mask] = [flatten(layout, now.observation), now.info.action_mask];
      const columns = columnsOf(layout, [frame]);
      const stepped = states && (await witness.memory.step(columns, 1, states));
      const outputs = { ...(stepped?.outputs ?? (await witness.ask(columns, 1))), ...(mask && { mask }) };
      states = stepped?.states;
      const scores = outputs.logits && [...outputs.logits].map((score, i) => (mask?.[i] === 0 ? -Infinity : score));
      const action = explore(scores ? scores.indexOf(Math.max(...scores)) : [...outputs.mean], random);
      now = env.step(action);
      rows.push({ frame, action, outputs, ...now });
    }
    const column = (of, Type = Float64Array) => Type.from(rows.flatMap((row) => of(row)));
    const output = (name) => [
      name,
      column((row) => [...row.outputs[name]], name === "mask" ? Uint8Array : Float32Array),
    ];
    await writer.append({
      count: rows.length,
      observations: columnsOf(
        layout,
        rows.map(({ frame }) => frame),
      ),
      actions: column(({ action }) => action),
      rewards: column(({ reward }) => reward),
      terminations: column(({ terminated }) => Number(terminated), Uint8Array),
      truncations: new Uint8Array(rows.length),
      episodes: new Uint32Array(rows.length).fill(episode),
      times: Uint32Array.from(rows.keys()),
      policies: new Uint32Array(rows.length).fill(version),
      seeds: seeds ? new Float64Array(rows.length).fill(seed + episode) : undefined,
      outputs: Object.fromEntries(Object.keys(rows[0].outputs).map(output)),
      custom: {},
    });
  }
  await options.before?.(writer);
  await writer.close();
  return folder;
}

export async function simulatorOf(folder, create, workers = 1) {
  const simulator = await Simulator.open(await RunReader.open(folder), inProcess("task", create), workers);
  onTestFinished(() => simulator.close());
  return simulator;
}

/** How well a finding's bounds match the true region, over points of the flight. */
export function f1Of(when, isInside) {
  const random = createRandom(99);
  const points = Array.from({ length: 4000 }, () => FLIGHT.draw(random));
  const isTold = (x) =>
    Object.entries(when).every(([name, [low, high]]) => {
      const value = x[["height", "drift", "fuel"].indexOf(name)];
      return value >= (low ?? -Infinity) && value <= (high ?? Infinity);
    });
  const both = points.filter((x) => isTold(x) && isInside(x)).length;
  return (2 * both) / (points.filter(isTold).length + points.filter(isInside).length);
}
