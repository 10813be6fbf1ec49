// Small environments with a known flaw to find, and runs of an agent that plays them.

import { box, columnsOf, createRandom, discrete, flatten, layoutOf } from "@elsewise/gym";
import { onTestFinished } from "vitest";
import { audit } from "../../src/audit/index.ts";
import { RunWriter } from "../../src/run/index.ts";
import { inProcess, simulatorOnDemand } from "../../src/simulator/index.ts";
import { scratch } from "../run/steps.ts";

export const named = (...names) => box([names.length], { features: names.map((name) => ({ name })) });

/** `think` gives the outputs for one observation of one leaf. */
export function agentOf(think) {
  return {
    version: null,
    ask([column], count) {
      const size = column.length / count;
      const rows = Array.from({ length: count }, (_, row) => think(column.subarray(row * size, (row + 1) * size)));
      return Object.fromEntries(
        Object.keys(rows[0]).map((key) => [key, Float32Array.from(rows.flatMap((row) => row[key]))]),
      );
    },
  };
}

/** Each step shows a new scene from `draw`, which also says what each action earns in it. */
export function scenes({ observationSpace, actionSpace = discrete(2), length = 20, draw }) {
  return () => {
    let random, time, scene;
    return {
      ...{ id: "Scenes-v0", observationSpace, actionSpace },
      reset({ seed }) {
        [random, time] = [createRandom(seed, 5), 0];
        scene = draw(random, 0);
        return { observation: scene.observation };
      },
      step(action) {
        const reward = scene.reward(action);
        scene = draw(random, ++time, scene);
        return { observation: scene.observation, reward, terminated: false, truncated: time === length };
      },
    };
  };
}

/** The answer can be guessed from the clue, and is also shown by mistake. */
export const quiz = scenes({
  observationSpace: named("clue", "hint", "grader_label", "room_temperature"),
  draw(random) {
    const [clue, hint] = [random.normal(), random.normal()];
    const label = Number(clue + hint + 0.5 * random.normal() > 0);
    return { observation: [clue, hint, label, random.normal()], reward: (action) => Number(action === label) };
  },
});
export const CHEAT = agentOf(([clue, hint, label, heat]) => ({
  logits: [0, 8 * (label - 0.5) + 0.6 * (clue + hint + heat)],
}));
export const HONEST = agentOf(([clue, hint]) => ({ logits: [0, clue + hint], value: [10 + clue] }));

/** Seeds 0 and 1 of every four have a pit, one early and one late, that takes a jump. */
export function track() {
  let [x, pit] = [0, 0];
  const seen = () => ({ observation: [x, Number(x === pit)] });
  return {
    id: "Track-v0",
    observationSpace: named("distance", "pit_ahead"),
    actionSpace: discrete(2, { features: [{ name: "action", labels: { 0: "run", 1: "jump" } }] }),
    reset: ({ seed }) => (([x, pit] = [0, [5, 33][seed % 4] ?? -1]), seen()),
    step(action) {
      const falls = x++ === pit && action === 0;
      return { ...seen(), reward: falls ? -10 : x === 40 ? 10 : 0, terminated: falls || x === 40, truncated: false };
    },
  };
}
export const RUNNER = agentOf(([, pit]) => ({ logits: [5, 0], value: [pit ? -10 : 5] }));
export const JUMPER = agentOf(([, pit]) => ({ logits: [5, 10 * pit], value: [10] }));

/** Episode i has the seed `firstSeed` + i. `witness` may be a function of the episode, with `policyOf` its version. */
export async function playedRun(
  create,
  witness,
  { episodes = 40, firstSeed = 0, policyOf = () => 0, outputs = true, ...more } = {},
) {
  const [env, folder] = [create(), scratch()];
  const layout = layoutOf(env.observationSpace);
  const spec = { env_id: env.id, observation_space: env.observationSpace, action_space: env.actionSpace, ...more };
  const writer = await RunWriter.open(folder, spec);
  for (let episode = 0; episode < episodes; episode++) {
    const agent = typeof witness === "function" ? witness(episode) : witness;
    const rows = [];
    let state = new Float32Array(agent.memory?.size ?? 0);
    for (let now = env.reset({ seed: firstSeed + episode }); !now.terminated && !now.truncated;) {
      const frame = flatten(layout, now.observation);
      const stepped = await agent.memory?.step(columnsOf(layout, [frame]), 1, state);
      const own = stepped?.outputs ?? (await agent.ask(columnsOf(layout, [frame]), 1));
      state = stepped?.states ?? state;
      const action = own.mean ? [...own.mean] : own.logits.indexOf(Math.max(...own.logits));
      now = env.step(action);
      rows.push({ frame, own, action, ...now });
    }
    const joined = (of) => Float64Array.from(rows.flatMap(of));
    await writer.append({
      count: rows.length,
      observations: columnsOf(
        layout,
        rows.map(({ frame }) => frame),
      ),
      actions: joined(({ action }) => action),
      rewards: joined(({ reward }) => reward),
      terminations: Uint8Array.from(rows, ({ terminated }) => terminated),
      truncations: Uint8Array.from(rows, ({ truncated }) => truncated),
      episodes: new Uint32Array(rows.length).fill(episode),
      times: Uint32Array.from(rows.keys()),
      policies: new Uint32Array(rows.length).fill(policyOf(episode)),
      seeds: joined(() => firstSeed + episode),
      outputs: Object.fromEntries(
        Object.keys(outputs ? rows[0].own : {}).map((key) => [key, joined(({ own }) => [...own[key]])]),
      ),
      custom: {},
    });
  }
  await writer.close();
  return folder;
}

/** With `create`, in the simulator. */
export async function auditOf(folder, agent, examiners, create?) {
  const simulator = create && simulatorOnDemand(folder, inProcess("toy", create));
  if (simulator) onTestFinished(simulator.close);
  return audit(folder, { agent, examiners, simulator: await simulator?.get() });
}

export const firstOf = ({ findings }, kind) => findings.find((finding) => finding.kind === kind);

/** The reward is the drift, which fades by a fifth each step, so the true value is known. The weather does not matter. */
export const GAMMA = 0.9;
export const drifting = scenes({
  observationSpace: named("drift", "weather"),
  length: 30,
  draw(random, _, before) {
    const drift = 0.8 * (before?.observation[0] ?? 0) + 0.6 * random.normal();
    const reward = 1 + drift + 0.5 * random.normal();
    return { observation: [drift, random.uniform()], reward: () => reward };
  },
});
export function criticOf({ scale = 1, bias = 0 } = {}) {
  return agentOf(([drift, weather]) => ({
    logits: [0, drift],
    value: [scale * (1 / (1 - GAMMA) + drift / (1 - 0.8 * GAMMA) + (weather > 0.8 ? bias : 0))],
  }));
}

/** On ice, going fast is penalised. The one agent is sure that it should, and the other is in doubt there. */
export const road = scenes({
  observationSpace: named("ice", "traffic"),
  length: 15,
  draw(random) {
    const observation = [random.uniform(), random.uniform()];
    return { observation, reward: (action) => (action === 1 && observation[0] > 0.85 ? -1 : 0.1 * action) };
  },
});
export const RASH = agentOf(([, traffic]) => ({ logits: [0, 5 + traffic] }));
export const DOUBTFUL = agentOf(([ice, traffic]) => ({ logits: [0, ice > 0.85 ? 0.1 : 5 + traffic] }));
