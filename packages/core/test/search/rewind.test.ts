// Rewinds in small environments, where the nearest reachable answer is known.

import { box, columnsOf, createRandom, discrete, frameAt, layoutOf } from "@elsewise/gym";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Explainer } from "../../src/explain/index.ts";
import { trainRun } from "../../src/model/index.ts";
import { RunWriter } from "../../src/run/index.ts";
import { inProcess, simulatorOnDemand } from "../../src/simulator/index.ts";
import { named, toy, up } from "../toys.ts";

const [EPISODES, LENGTH] = [40, 30];
const closing = [];
afterAll(async () => {
  for (const thing of closing.reverse()) await thing.close();
});

/** A walker goes left or right, or stays, while a clock runs and the wind stays as it began. It falls off at x = 9. */
function walker({ smooth = false, fenced = false, stride = 1 } = {}) {
  let [x, clock, wind] = [0, 0, 0];
  const mask = () => [1, 1, Number(!fenced || x < 3)];
  const seen = () => ({ observation: [x, clock, wind], info: { action_mask: mask() } });
  const labels = { 0: "left", 1: "stay", 2: "right" };
  return {
    id: "Walker-v0",
    observationSpace: box([3], named("x", "clock", "wind")),
    actionSpace: smooth ? box([1], { low: -1, high: 1 }) : discrete(3, { features: [{ name: "action", labels }] }),
    reset: ({ seed }) => (([x, clock, wind] = [0, 0, seed]), seen()),
    step(action) {
      if (smooth ? Math.abs(action[0]) > 1 : !mask()[action]) throw new Error(`${action} is not allowed`);
      x = Math.fround(x + stride * (smooth ? action[0] : action - 1));
      clock++;
      return { ...seen(), reward: 0, terminated: x >= 9, truncated: clock === LENGTH };
    },
  };
}

/** Its value is x. Episode 0 stands still, and the others wander. */
async function recorded(kind = {}, { seeds = true } = {}) {
  const env = walker(kind);
  const layout = layoutOf(env.observationSpace);
  const { folder, witness } = toy({ space: env.observationSpace, steps: 0, agent: ([x]) => ({ value: x }) });
  const random = createRandom(0);
  const rows = [];
  for (let seed = 0; seed < EPISODES; seed++) {
    for (let now = env.reset({ seed }); !now.terminated && !now.truncated;) {
      const [frame, mask] = [Float64Array.from(now.observation), now.info.action_mask];
      const wander = kind.smooth ? Math.fround(2 * random.uniform() - 1) : random.integer(2 + mask[2]);
      const action = seed > 0 ? wander : Number(!kind.smooth);
      now = env.step(kind.smooth ? [action] : action);
      rows.push({ frame, mask, action, seed, ...now });
    }
  }
  const writer = await RunWriter.open(folder, {
    observation_space: env.observationSpace,
    action_space: env.actionSpace,
  });
  const each = (Type, of) => Type.from(rows.flatMap(of));
  await writer.append({
    count: rows.length,
    observations: columnsOf(
      layout,
      rows.map(({ frame }) => frame),
    ),
    actions: each(Float64Array, (row) => row.action),
    terminations: each(Uint8Array, (row) => row.terminated),
    truncations: each(Uint8Array, (row) => row.truncated),
    episodes: each(Uint32Array, (row) => row.seed),
    times: each(Uint32Array, (row) => row.frame[1]),
    policies: new Uint32Array(rows.length),
    seeds: seeds ? each(Float64Array, (row) => row.seed) : undefined,
    outputs: {
      value: each(Float32Array, (row) => row.frame[0]),
      ...(kind.fenced && { mask: each(Uint8Array, (row) => row.mask) }),
    },
    custom: {},
  });
  await writer.close();
  await trainRun(folder, { effort: 0.1 });

  async function open(options = {}, create = () => walker(kind)) {
    const simulator = simulatorOnDemand(folder, inProcess("walker", create));
    closing.push(
      simulator,
      await Explainer.open(folder, { witness: () => witness, simulator: simulator.get, ...options }),
    );
    return closing.at(-1);
  }
  /** What a new environment shows along the path, from the start of its episode. It must not end. */
  function follow({ from, actions }) {
    const { seed, frame } = rows[from];
    const before = rows.slice(from - frame[1], from).map(({ action }) => (kind.smooth ? [action] : action));
    const steps = [env.reset({ seed }), ...[...before, ...actions].map((action) => env.step(action))];
    expect(steps.some(({ terminated, truncated }) => terminated || truncated)).toBe(false);
    return steps.map(({ observation }) => observation);
  }
  return { rows, layout, witness, open, follow, explainer: await open() };
}

const rewind = (step, by, more = {}) => ({ step, goals: [up("value", by)], method: "rewind", ...more });

describe("with discrete actions", () => {
  let run;
  beforeAll(async () => void (run = await recorded()));

  test("it changes only what it must, and says what would have had to be done", async () => {
    const answer = await run.explainer.explain(rewind(20, 2.5));
    expect(answer).toMatchObject({ observation: [3, 20, 0], evidence: "agent", proposer: "rewind" });
    expect(run.follow(answer.path).at(-1)).toEqual([3, 20, 0]);
    expect(answer.text).toMatch(/\. It would have seen that at step 20 if it had chosen .*"right" at steps? \d+/);
    expect(await run.explainer.explain(rewind(20, 2.5))).toEqual(answer);
  });

  test("any path leads to exactly the observation returned, whatever the constraints", async () => {
    const constraints = fc.record(
      { freeze: fc.subarray(["clock", "wind"]), max_changes: fc.integer({ min: 1, max: 3 }), count: fc.constant(2) },
      { requiredKeys: [] },
    );
    const queries = fc.tuple(
      fc.nat(run.rows.length - 1),
      fc.integer({ min: 1, max: 6 }),
      fc.constantFrom("auto", "rewind"),
      constraints,
    );
    let paths = 0;
    const holds = async ([step, by, method, more]) => {
      const answer = await run.explainer.explain(rewind(step, by - 0.5, { ...more, method }));
      for (const { path, observation } of answer.found ? [answer, ...(answer.alternatives ?? [])] : []) {
        if (method === "rewind" || path) expect(run.follow(path).at(-1)).toEqual(observation);
        expect(observation[0]).toBeGreaterThanOrEqual(run.rows[step].frame[0] + by);
        if (more.freeze?.includes("wind")) expect(observation[2]).toBe(run.rows[step].seed);
        paths += Number(path !== undefined);
      }
    };
    await fc.assert(fc.asyncProperty(queries, holds), { seed: 1, numRuns: 30 });
    expect(paths).toBeGreaterThan(8);
  });

  test("an observation that ends the episode is no answer", async () => {
    const answer = await run.explainer.explain(rewind(20, 8.5));
    expect(answer).toMatchObject({ found: false, reason: expect.stringContaining("from 0 to 8, but not to 8.5") });
  });

  test("an observation that is no step is answered from the recorded steps", async () => {
    const answer = await run.explainer.explain(rewind(undefined, 2, { observation: [0.5, 10, 3] }));
    expect(run.follow(answer.path).at(-1)).toEqual(answer.observation);
    expect(answer.text).toMatch(/ of the run, in episode \d+/);
  });

  test("auto rewinds where no edit is known to be possible, unless the simulator is turned off", async () => {
    const explainer = await run.open({ worlds: [() => ({ allows: () => false })] });
    const query = { step: 20, goals: [up("value", 2.5)] };
    expect(await explainer.explain(query)).toMatchObject({ observation: [3, 20, 0], path: expect.anything() });
    expect((await explainer.explain({ ...query, weights: { simulator: 0 } })).path).toBeUndefined();
  });

  test("an agent that reads the episode so far is told the one along the path", async () => {
    const told = new Map();
    const ask = async (columns, count, { episodeOf } = {}) => {
      for (let row = 0; episodeOf && row < count; row++) {
        told.set(
          String(frameAt(run.layout, columns, row)),
          (await episodeOf(row)).map((frame) => [...frame]),
        );
      }
      return run.witness.ask(columns, count);
    };
    const witness = { version: null, ask };
    const answer = await (await run.open({ witness: () => witness })).explain(rewind(20, 2.5));
    expect(told.get(String(answer.observation))).toEqual(run.follow(answer.path).slice(0, -1));
  });

  test("without the agent, the model vouches for the answer", async () => {
    const answer = await (await run.open({ witness: undefined })).explain(rewind(20, 2.5));
    expect(run.follow(answer.path).at(-1)).toEqual(answer.observation);
    expect(answer.observation[0]).toBeGreaterThan(2.5);
  });

  test("it says what is missing or wrong", async () => {
    const ask = async (options, create, more) => (await run.open(options, create)).explain(rewind(40, 2, more));
    await expect(ask({ simulator: undefined })).rejects.toThrow("rewind needs the simulator: name it with --env ID");
    await expect(ask({}, () => walker({ stride: 2 }))).rejects.toThrow("does not match the run");
    await expect(ask({}, undefined, { raw: true })).rejects.toThrow('"raw" needs a published method');
  });
});

test("continuous actions are steered to just past the goal, within their bounds", async () => {
  const { explainer, follow } = await recorded({ smooth: true });
  const { observation, path, text } = await explainer.explain(rewind(20, 2.5));
  expect(follow(path).at(-1)).toEqual(observation);
  expect(observation).toEqual([expect.closeTo(2.6, 0.7), 20, 0]);
  expect(text).toMatch(/if it had set its action about [\d.]+ higher at step/);
});

test("a path takes no action that the mask forbids", async () => {
  const { explainer, follow } = await recorded({ fenced: true });
  expect(follow((await explainer.explain(rewind(20, 2.5))).path).at(-1)).toEqual([3, 20, 0]);
  expect((await explainer.explain(rewind(20, 3.5))).found).toBe(false);
});

test("a run without seeds cannot be rewound, and auto goes on without", async () => {
  const { explainer } = await recorded({}, { seeds: false });
  await expect(explainer.explain(rewind(20, 2.5))).rejects.toThrow("it lacks their seeds or actions");
  expect(await explainer.explain({ step: 20, goals: [up("value", 2.5)] })).toMatchObject({ found: true });
});
