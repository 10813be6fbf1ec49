// Small environments whose last chance is known, and runs of an agent that misses it.

import { box, columnsOf, discrete, flatten, layoutOf } from "@elsewise/gym";
import { onTestFinished } from "vitest";
import { Rescuer } from "../../src/rescue/index.ts";
import { RunWriter } from "../../src/run/index.ts";
import { inProcess, simulatorOnDemand } from "../../src/simulator/index.ts";
import { scratch } from "../run/steps.ts";

const PEDALS = discrete(3, { features: [{ name: "action", labels: { 0: "coast", 1: "brake", 2: "honk" } }] });

/**
 * A car at speed 3 + seed rolls towards a wall. Each step of braking takes 1 off its speed before it moves.
 * It earns 100 for stopping short, and −100 for a crash. With `pedal`, braking is continuous.
 */
export function car({ wall = 200, pedal = false, brakesFrom = 0 } = {}) {
  let [x, speed] = [0, 0];
  const seen = () => ({ observation: [x, speed], info: { action_mask: [1, Number(x >= brakesFrom), 1] } });
  return {
    id: "Car-v0",
    observationSpace: box([2]),
    actionSpace: pedal ? box([1], { low: 0, high: 1 }) : PEDALS,
    reset({ seed }) {
      [x, speed] = [0, 3 + seed];
      return seen();
    },
    step(action) {
      speed = Math.max(0, speed - (pedal ? action[0] : Number(action === 1)));
      x += speed;
      const reward = x >= wall ? -100 : speed === 0 ? 100 : 0;
      return { ...seen(), reward, terminated: reward !== 0, truncated: false };
    },
  };
}

/** The latest time from which full braking stops the car short of the wall. */
export function lastChance(speed: number, wall = 200) {
  return Math.ceil((wall - (speed * (speed - 1)) / 2) / speed) - 1;
}

/** An ending that is a hash of all the actions, so any change is a new throw of the dice. */
export function lottery(odds: number) {
  let [time, hash] = [0, 0];
  return {
    id: "Lottery-v0",
    observationSpace: box([1]),
    actionSpace: PEDALS,
    reset: () => (([time, hash] = [0, 0]), { observation: [time] }),
    step(action) {
      hash = (Math.abs(Math.sin(hash * 1e4 + action * (time + 1))) * 43758.5453) % 1;
      const terminated = ++time === 30;
      return { observation: [time], reward: terminated && hash > 1 - odds ? 100 : 0, terminated, truncated: false };
    },
  };
}

/** Each step pays 1, up to the time limit. With the seed 0, whoever coasts at the fifth step falls. */
export function ledge(limit: number) {
  let [time, isNarrow] = [0, false];
  return {
    id: "Ledge-v0",
    observationSpace: box([1]),
    actionSpace: PEDALS,
    reset: ({ seed }) => (([time, isNarrow] = [0, seed === 0]), { observation: [time] }),
    step(action) {
      const terminated = ++time === 5 && isNarrow && action === 0;
      return { observation: [time], reward: 1, terminated, truncated: time === limit };
    },
  };
}

/** The environment, with each step's result changed. */
export function altered(env, change) {
  return { ...env, step: (action) => change(env.step(action)) };
}

/** It always coasts. */
export const COASTER = {
  version: null,
  ask: (_, count) => ({ logits: Float32Array.from({ length: 3 * count }, (_, i) => Number(i % 3 === 0)) }),
};
export const GLIDER = { version: null, ask: (_, count) => ({ mean: new Float32Array(count) }) };

/** Episode i has the seed i. `act` gives the recorded action at each time. */
export async function recordedRun(
  create,
  { episodes = 1, act = () => 0, masks = false, seeds = true, folder = scratch() } = {},
) {
  const env = create();
  const layout = layoutOf(env.observationSpace);
  const spec = { env_id: env.id, observation_space: env.observationSpace, action_space: env.actionSpace };
  const writer = await RunWriter.open(folder, spec);
  for (let seed = 0; seed < episodes; seed++) {
    const rows = [];
    for (let now = await env.reset({ seed }); !now.terminated && !now.truncated;) {
      const [frame, mask, action] = [flatten(layout, now.observation), now.info?.action_mask, act(rows.length)];
      now = await env.step(env.actionSpace.type === "Box" ? [action] : action);
      rows.push({ frame, mask, action, ...now });
    }
    await writer.append({
      count: rows.length,
      observations: columnsOf(
        layout,
        rows.map(({ frame }) => frame),
      ),
      actions: Float64Array.from(rows, ({ action }) => action),
      rewards: Float64Array.from(rows, ({ reward }) => reward),
      terminations: Uint8Array.from(rows, ({ terminated }) => terminated),
      truncations: Uint8Array.from(rows, ({ truncated }) => truncated),
      episodes: new Uint32Array(rows.length).fill(seed),
      times: Uint32Array.from(rows.keys()),
      policies: new Uint32Array(rows.length),
      seeds: seeds ? new Float64Array(rows.length).fill(seed) : undefined,
      outputs: masks ? { mask: Uint8Array.from(rows.flatMap(({ mask }) => mask)) } : {},
      custom: {},
    });
  }
  await writer.close();
  return folder;
}

export function rescuerOf(folder, create, { witness = COASTER, workers = 1 } = {}) {
  const simulator = simulatorOnDemand(folder, inProcess("toy", create), workers);
  onTestFinished(simulator.close);
  const rescuer = new Rescuer({ simulator: simulator.get, witness: () => witness });
  return (episode, by, more = {}) =>
    rescuer.rescue({ episode, goals: [{ outcome: "return", direction: "up", by }], ...more });
}
