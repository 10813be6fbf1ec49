import { findingSchema } from "@elsewise/client";
import { box } from "@elsewise/gym";
import { describe, expect, test } from "vitest";
import { audit } from "../../src/audit/index.ts";
import { lossExaminer, retestLoss } from "../../src/audit/loss/examiner.ts";
import { correctionText } from "../../src/audit/rules/words.ts";
import { RunReader } from "../../src/run/index.ts";
import {
  bestEngine,
  choosing,
  ENGINES,
  f1Of,
  flight,
  named,
  record,
  simulatorOf,
  STEPS,
  task,
  thrusters,
  witnessOf,
} from "./tasks.ts";

const isFlawed = ([height, drift]) => height < 0.3 && drift > 0.3;
const SOUND = witnessOf((x) => choosing(bestEngine(x)));
const FLAWED = witnessOf((x) => choosing(isFlawed(x) ? 1 : bestEngine(x)));
const sometimes = (action, random) => (random.uniform() < 0.3 ? random.integer(3) : action);

async function losses(create, agent, { played = true, workers = 1, recorded = agent, ...options } = {}) {
  const folder = await record(create, recorded, options);
  const simulator = played ? await simulatorOf(folder, create, workers) : undefined;
  return { folder, simulator, ...(await audit(folder, { agent, simulator, examiners: [lossExaminer] })) };
}

describe("with a simulator", () => {
  test("a flaw is told as a rule, the better action, and a gain that is near the true one", async () => {
    const { folder, findings, notes } = await losses(flight(), FLAWED, { episodes: 120 });
    expect([findings.length, notes]).toEqual([1, []]);
    const [finding] = findings;
    expect(findingSchema.parse(JSON.parse(JSON.stringify(finding)))).toMatchObject({
      kind: "loss",
      basis: "simulator",
    });
    expect(f1Of(finding.when, isFlawed)).toBeGreaterThan(0.85);
    expect(finding.text).toMatch(
      /^Where the height is at most .* the drift is at least .* Choosing "left" instead of "right"/,
    );
    const [low, high] = finding.evidence[0].interval;
    // The flaw costs 1 at each step within it.
    expect(Math.abs(finding.cost - STEPS * 0.3 * 0.35)).toBeLessThan(high - low);
    expect(low).toBeGreaterThan(0);
    const reader = await RunReader.open(folder);
    for (const step of finding.steps) expect((await reader.step(step)).observations[0][1]).toBeGreaterThan(0);
    expect(finding.details.examples[0]).toMatchObject({ action: [1], better: [0] });
  });

  test("a continuous flaw that fades in is found by what it costs, and two workers find the same", async () => {
    const fading = ([height]) => 1 / (1 + Math.exp((height - 0.3) / 0.05));
    const agent = witnessOf((x) => ({ mean: [0, -x[1] * (1 - 2 * fading(x))] }));
    const [one, two] = [await losses(thrusters, agent), await losses(thrusters, agent, { workers: 2 })];
    expect(f1Of(one.findings[0].when, ([height]) => height < 0.3)).toBeGreaterThan(0.8);
    expect(one.findings[0].text).toContain("Reversing the side thrust there gains");
    expect(two.findings).toEqual(one.findings);
  });

  test("a flaw whose cost comes too late for a probe to see is found by the critic", async () => {
    // Each wrong engine dents the craft, which is paid for only at the end.
    const [length, flying] = [80, flight({ noise: 0 })];
    const create = () => {
      const env = flying();
      let [dents, time] = [0, 0];
      const seen = ({ observation, info }) => ({ observation: [...observation, dents], info });
      return {
        ...{ ...env, observationSpace: box([4], named("height", "drift", "fuel", "dents")) },
        reset: (options) => (([dents, time] = [0, 0]), seen(env.reset(options))),
        step(action) {
          const stepped = env.step(action);
          dents += 1 - stepped.reward;
          const terminated = ++time === length;
          return { ...seen(stepped), reward: terminated ? -dents : 0, terminated, truncated: false };
        },
      };
    };
    const agent = witnessOf((x) => ({ ...choosing(isFlawed(x) ? 1 : bestEngine(x)), value: -x[3] }));
    const [finding] = (await losses(create, agent, { episodes: 24 })).findings;
    expect(f1Of(finding.when, isFlawed)).toBeGreaterThan(0.85);
    const [low, high] = finding.evidence[0].interval;
    expect(Math.abs(finding.cost - length * 0.3 * 0.35)).toBeLessThan(high - low);
  });

  test("an optimal agent is blamed in at most one audit in twenty, though another action is as good", async () => {
    const create = flight({ pay: (x, action) => Number(action === 2 || action === bestEngine(x)), noise: 1 });
    let blamed = 0;
    for (let i = 0; i < 20; i++)
      blamed += Math.sign((await losses(create, SOUND, { episodes: 24, seed: 100 * i })).findings.length);
    expect(blamed).toBeLessThanOrEqual(1);
  }, 300_000);

  test("an action that the mask forbids is never the better one", async () => {
    const create = flight({ mask: (x) => [Number(!isFlawed(x)), 1, 1], noise: 0 });
    expect((await losses(create, SOUND)).findings).toEqual([]);
  });

  test("the latest policy is blamed for its own flaws, and not for those of the one that was recorded", async () => {
    const agent = { ...SOUND, otherPolicy: true };
    expect((await losses(flight(), agent, { recorded: FLAWED })).findings).toEqual([]);
  });

  test("on a grid the rule speaks of things", async () => {
    // The player is in the middle, and should go right only if the lava is to its left.
    const layers = [{ name: "player" }, { name: "lava", words: { thing: "lava" } }];
    const draw = (random) => Object.assign(Array(18).fill(0), { 4: 1, [9 + random.pick([1, 3, 5, 7])]: 1 });
    const observationSpace = box([2, 3, 3], { dtype: "bool", channels: "first", features: layers });
    const create = task({ observationSpace, draw, pay: (x, action) => Number(action === x[12]) });
    const [finding] = (
      await losses(
        create,
        witnessOf(() => choosing(0)),
      )
    ).findings;
    expect(finding.text).toMatch(
      /^Where there is lava .*to its left .* Choosing "right" instead of "left" there gains/,
    );
    expect(Object.values(finding.when)).toEqual([[1, 1]]);
  });

  test("on a screen the rule speaks of a ninth of it", async () => {
    const draw = (random) =>
      new Uint8Array(33 * 33).fill(9).with(33 * random.pick([5, 16, 27]) + random.pick([5, 27]), 255);
    const pay = (x, action) => Number(action === Number(x[33 * 5 + 27] === 255));
    const create = task({ observationSpace: box([33, 33], { dtype: "uint8" }), draw, pay });
    const [finding] = (
      await losses(
        create,
        witnessOf(() => choosing(0)),
      )
    ).findings;
    expect(finding.text).toMatch(/^Where the brightness at the top right is at least/);
  });

  test("an agent with memory keeps it while it is corrected", async () => {
    // The first step shows which engine pays. The agent remembers, but idles when its fuel is low.
    const draw = (random, time) => [time === 0 ? random.pick([-1, 1]) : 0, Math.fround(random.uniform())];
    const pay = ([, fuel], action, [cue]) => Number(action === (fuel < 0.25 ? 0 : Number(cue > 0)));
    const step = async ([x], count, before) => {
      const states = before.map((state, row) => state || x[2 * row]);
      const logits = [...states].flatMap((cue, row) => choosing(x[2 * row + 1] < 0.25 ? 2 : Number(cue > 0)).logits);
      return { outputs: { logits: Float32Array.from(logits) }, states };
    };
    const ask = async (x, count, call) => (await step(x, count, call?.states ?? new Float32Array(count))).outputs;
    const create = task({ observationSpace: box([2], named("cue", "fuel")), draw, pay });
    const { findings } = await losses(create, { version: null, ask, memory: { size: 1, step } });
    expect(findings.map(({ when }) => Object.keys(when))).toEqual([["fuel"]]);
    expect(findings[0].text).toContain('Choosing "left" instead of "idle" there');
    expect(findings[0].when.fuel[1]).toBeCloseTo(0.25, 1);
  });

  test("a loss is tested again on a policy that still has it, and on one that is mended", async () => {
    const { folder, simulator, findings } = await losses(flight(), FLAWED);
    const gains = [];
    const examine = async (examination) => (gains.push(await retestLoss(examination, findings[0])), []);
    for (const agent of [FLAWED, { ...SOUND, otherPolicy: true }])
      await audit(folder, { agent, simulator, examiners: [{ examine }] });
    expect(gains[0].interval[0]).toBeGreaterThan(0.5);
    expect(gains[1].value).toBeLessThanOrEqual(0);
  });

  test("without seeds nothing is played, and the report says so", async () => {
    const { findings, notes } = await losses(flight(), FLAWED, { seeds: false });
    expect(findings).toEqual([]);
    expect(notes[0]).toContain("that takes 6 episodes with their seeds, and the run has no episodes");
  });

  test("finding nothing in a short run is not passed off as health", async () => {
    expect(await losses(flight(), SOUND, { episodes: 8 })).toMatchObject({
      findings: [],
      notes: [expect.stringContaining("in 8 episodes one can easily go unseen")],
    });
  });

  test("progress rises to its end, and an audit can be cancelled", async () => {
    const folder = await record(flight(), FLAWED);
    const options = { agent: FLAWED, simulator: await simulatorOf(folder, flight()), examiners: [lossExaminer] };
    const [shares, stop] = [[], new AbortController()];
    const onProgress = (share) => shares.push(share) > 20 && stop.abort();
    await expect(audit(folder, { ...options, signal: stop.signal, onProgress })).rejects.toThrow(/abort/i);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(shares.at(-1)).toBeGreaterThan(0);
  });
});

test.each([
  [{ 0: 1, 1: 0 }, 'swapping "left" and "right"'],
  [{ 0: 1, 1: 2 }, 'choosing "right" instead of "left", and "idle" instead of "right"'],
  [{ 0: 2, 1: 2 }, 'choosing "idle" instead of "left" or "right"'],
])("the correction %j is told as %s", (replace, text) => {
  const cases = [0, 1].map((entry) => ({ entry, action: [entry] }));
  expect(correctionText({ dimension: 0, replace }, ENGINES, cases)).toBe(text);
});

describe("without a simulator", () => {
  test("the steps at which it explored give an estimate that says so", async () => {
    const { findings } = await losses(flight(), FLAWED, { played: false, episodes: 1500, explore: sometimes });
    expect(findings).toMatchObject([
      { basis: "estimate", text: expect.stringMatching(/"left" instead of "right".* only an estimate/) },
    ]);
    expect(f1Of(findings[0].when, isFlawed)).toBeGreaterThan(0.5);
  });

  test("so does the noise in a continuous action", async () => {
    const agent = witnessOf(([height, drift]) => ({ mean: [height < 0.3 ? 0.7 : 0, -drift] }));
    const explore = (action, random) => action.map((value) => value + 0.3 * random.normal());
    const [finding] = (await losses(thrusters, agent, { played: false, episodes: 1500, explore })).findings;
    expect(finding.text).toMatch(/setting the lift 0\.\d+ lower/);
    expect(f1Of(finding.when, ([height]) => height < 0.3)).toBeGreaterThan(0.6);
  });

  test("an agent that never explores is suspected where it falls short of its critic", async () => {
    const create = flight({
      observationSpace: box([4], named("height", "drift", "fuel", "time")),
      draw: (random, time) => [random.uniform(), 2 * random.uniform() - 1, random.uniform(), time].map(Math.fround),
    });
    const valuing = (isWrong, error) =>
      witnessOf((x) => ({ ...choosing(isWrong(x) ? 1 : bestEngine(x)), value: STEPS - x[3] + error(x) }));
    const [finding] = (
      await losses(
        create,
        valuing(isFlawed, () => 0),
        { played: false, episodes: 200 },
      )
    ).findings;
    expect(f1Of(finding.when, isFlawed)).toBeGreaterThan(0.85);
    expect(finding.text).toContain("it takes a simulator to tell");
    const hopeful = valuing(
      () => false,
      (x) => 3 * isFlawed(x),
    );
    expect((await losses(create, hopeful, { played: false, episodes: 200 })).findings).toEqual([]);
  });

  test("an optimal agent that explores is blamed in at most one audit in twenty", async () => {
    const create = flight({ pay: (x, action) => Number(action === 2 || action === bestEngine(x)), noise: 1 });
    let blamed = 0;
    for (let i = 0; i < 20; i++)
      blamed += (await losses(create, SOUND, { played: false, seed: 100 * i, explore: sometimes })).findings.length;
    expect(blamed).toBeLessThanOrEqual(1);
  });
});
