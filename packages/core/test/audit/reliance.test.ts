import { box, createRandom, layoutOf } from "@elsewise/gym";
import { expect, test } from "vitest";
import { compare } from "../../src/audit/index.ts";
import { driversComparer } from "../../src/audit/reliance/comparer.ts";
import { relianceExaminer } from "../../src/audit/reliance/examiner.ts";
import { vectorInputs } from "../../src/kinds/vector/inputs.ts";
import { agentOf, auditOf, CHEAT, firstOf, HONEST, named, playedRun, quiz, scenes } from "./played.ts";

const inputsOf = (finding) => finding.details.inputs.map(({ name }) => name);
const examined = async (create, agent, { simulated = true, ...options } = {}) =>
  auditOf(await playedRun(create, agent, options), agent, [relianceExaminer], simulated ? create : undefined);

test("a leaked label is the first finding of its kind in a whole audit, with the return that it is worth", async () => {
  const finding = firstOf(await auditOf(await playedRun(quiz, CHEAT), CHEAT, undefined, quiz), "reliance");
  expect(inputsOf(finding)).toEqual(["grader_label"]);
  expect(finding.text).toMatch(/^It acts on the grader label and on little else.* leak/);
  // It answers all 20 questions, and half of them with another step's label.
  const [{ interval, episodes }] = finding.evidence;
  expect([interval[0] < 10, interval[1] > 10, interval[0] > 8, episodes]).toEqual([true, true, true, 40]);
  expect(finding).toMatchObject({ basis: "simulator", cost: 0 });
});

test("an ignored sensor is the first finding of its kind in a whole audit, with or without a simulator", async () => {
  const world = scenes({
    observationSpace: named("speed", "wind_sensor", "slope"),
    draw(random) {
      const observation = [random.normal(), random.normal(), random.normal()];
      return { observation, reward: (action) => Number(action === Number(observation.reduce((a, b) => a + b) > 0)) };
    },
  });
  const agent = agentOf(([speed, wind, slope]) => ({ logits: [0, speed + 0.01 * wind + slope], value: [wind] }));
  const folder = await playedRun(world, agent);
  for (const create of [world, undefined]) {
    const report = await auditOf(folder, agent, undefined, create);
    expect(report.findings.filter(({ kind }) => kind === "ignored").map(inputsOf)).toEqual([["wind_sensor"]]);
    expect(firstOf(report, "ignored").text).toMatch(/all but ignores the wind sensor.*its critic has found a use/);
  }
});

test("a region of the screen that the agent is blind to is the first finding of its kind in a whole audit", async () => {
  const side = 36;
  const tiltOf = (pixels, from) =>
    pixels.reduce((sum, pixel, at) => sum + (pixel && at % side >= from ? (at < side ** 2 / 2 ? 1 : -1.1) : 0), 0);
  const world = scenes({
    observationSpace: box([side, side], { dtype: "uint8", low: 0, high: 255 }),
    length: 10,
    draw(random) {
      const observation = new Uint8Array(side * side);
      for (let i = 0; i < 9; i++) observation[random.integer(side * side)] = 255;
      return { observation, reward: (action) => Number(action === Number(tiltOf(observation, 0) > 0)) };
    },
  });
  const agent = agentOf((pixels) => ({ logits: [0, tiltOf(pixels, side / 3)] }));
  const report = await auditOf(await playedRun(world, agent), agent);
  const finding = firstOf(report, "ignored");
  expect(finding.text).toMatch(
    /^It is blind to the region on the left of the screen \(rows 0 to 35, columns 0 to 11\)/,
  );
  expect(report.findings.filter(({ kind }) => kind === "ignored")).toHaveLength(1);
  expect(firstOf(report, "reliance").text).toMatch(/^Its action depends most on .* not at all on .*left/);
});

test("inputs that matter alike share one finding, with the return that each is worth", async () => {
  const sum = (values) => values.reduce((a, b) => a + b);
  const world = scenes({
    observationSpace: named("a", "b", "c", "d"),
    draw(random) {
      const observation = Array.from({ length: 4 }, random.normal);
      return { observation, reward: (action) => Number(action === Number(sum(observation) > 0)) };
    },
  });
  const agent = agentOf((seen) => ({ logits: [0, sum(seen)] }));
  const outcomesOf = ({ findings }) => findings.map(({ details }) => details.outcome);
  expect(outcomesOf(await examined(world, agent, { simulated: false }))).toEqual(["action", "confidence"]);
  const action = (await examined(world, agent)).findings.find(({ details }) => details.outcome === "action");
  // With one of four normal terms drawn again, the sum keeps a correlation of 3/4, and its sign changes with acos(3/4)/π.
  const lost = action.evidence.filter(({ name }) => name.startsWith("return lost")).map(({ value }) => value);
  expect(lost).toHaveLength(4);
  expect(sum(lost) / 4).toBeCloseTo((20 * Math.acos(0.75)) / Math.PI, 0);
  expect(action.text).toMatch(/Of a return of 20 an episode, it loses [\d.]+ without/);
});

test("an input that it does better without is named, and so is a policy that never changes its action", async () => {
  const world = scenes({
    observationSpace: named("signal", "lure"),
    draw(random) {
      const observation = [random.normal(), random.normal()];
      const isLured = (action) => action === Number(observation[1] > 0);
      return {
        observation,
        reward: (action) => 2 * Number(action === Number(observation[0] > 0)) - 1.5 * Number(isLured(action)),
      };
    },
  });
  const { findings } = await examined(
    world,
    agentOf(([signal, lure]) => ({ logits: [0, signal + lure] })),
  );
  const action = findings.find(({ details }) => details.outcome === "action");
  expect(action.text).toMatch(/it loses [\d.]+ without the signal\. It gains [\d.]+ without the lure\.$/);
  const stuck = await examined(
    world,
    agentOf(([signal]) => ({ logits: [50, signal] })),
  );
  expect(stuck.notes).toEqual([expect.stringContaining("prefers the same action at all 800")]);
});

test("nothing is said of an agent's only input", async () => {
  const world = scenes({
    observationSpace: named("side"),
    draw: (random) => ({ observation: [random.normal()], reward: () => 0 }),
  });
  expect(
    await examined(
      world,
      agentOf(([side]) => ({ logits: [0, side] })),
    ),
  ).toEqual({ findings: [], notes: [] });
});

test("on a grid, the inputs are the kinds of things", async () => {
  const labels = { 0: "wall", 1: "empty", 2: "coin", 3: "rock" };
  const world = scenes({
    observationSpace: box([5, 5], { dtype: "uint8", features: [{ name: "cell", categorical: true, labels }] }),
    draw(random) {
      const observation = new Uint8Array(25).fill(1).fill(0, 0, 5);
      const [coin, rock] = random.shuffle([...Array(20).keys()]);
      [observation[5 + coin], observation[5 + rock]] = [2, 3];
      return { observation, reward: (action) => Number(action === Number(coin >= 10)) };
    },
  });
  const report = await examined(
    world,
    agentOf((cells) => ({ logits: [14.5, cells.indexOf(2)] })),
  );
  expect(inputsOf(firstOf(report, "reliance"))).toEqual(["coin"]);
  expect(report.findings.filter(({ kind }) => kind === "ignored").map(inputsOf)).toEqual([["rock"]]);
});

test("each outcome and each part of a continuous action has its own drivers, with their directions", async () => {
  const world = scenes({
    observationSpace: named("a", "b", "c"),
    actionSpace: box([2], { low: -9, high: 9, features: [{ name: "thrust" }, { name: "rudder" }] }),
    draw: (random) => ({ observation: [random.normal(), random.normal(), random.normal()], reward: () => 0 }),
  });
  const agent = agentOf(([a, b, c]) => ({ mean: [a, -b], value: [2 * c + a] }));
  const { findings } = await examined(world, agent, { simulated: false, episodes: 100 });
  const [action, value] = ["action", "value"].map((outcome) =>
    findings.find(({ details }) => details.outcome === outcome),
  );
  expect(action.text).toMatch(/thrust on a \(100%, which raises it\); rudder on b \(100%, which lowers it\)/);
  // Of the variance of 2c + a, four fifths are c's.
  expect(value.details.drivers.map(({ name }) => name)).toEqual(["c", "a"]);
  expect(value.details.drivers[0].share).toBeCloseTo(0.8, 1);
  expect(value.text).toMatch(/not at all on b/);
});

test("an agent with memory relies on a cue that it saw long before it chose", async () => {
  const world = scenes({
    observationSpace: named("cue", "noise", "junction"),
    length: 12,
    draw(random, time, before) {
      const side = before?.side ?? random.pick([-1, 1]);
      const observation = [time === 1 ? side : 0, random.uniform(), Number(time === 11)];
      return { side, observation, reward: (action) => Number(time === 11 && action === Number(side > 0)) };
    },
  });
  const step = async ([seen], count, before = new Float32Array(count)) => {
    const states = before.map((held, row) => seen[3 * row] || held);
    const logits = new Float32Array(2 * count).map((_, at) => (at % 2) * states[at >> 1] * seen[3 * (at >> 1) + 2]);
    return { states, outputs: { logits } };
  };
  const ask = async (seen, count, call) => (await step(seen, count, call?.states)).outputs;
  const report = await examined(world, { version: null, memory: { size: 1, step }, ask });
  const cue = report.findings.find(({ details }) => details.lost && details.inputs[0].name === "cue");
  expect(cue.evidence[0].interval[0]).toBeGreaterThan(0.2);
  expect(inputsOf(firstOf(report, "ignored"))).toEqual(["noise"]);
});

test("an input that rarely changes the action, but just when it counts, is not called ignored", async () => {
  const world = scenes({
    observationSpace: named("side", "alarm"),
    length: 100,
    draw(random) {
      const observation = [random.normal(), random.uniform()];
      return { observation, reward: (action) => (observation[1] > 0.99 && action === 0 ? -10 : 0) };
    },
  });
  const agent = agentOf(([side, alarm]) => ({ logits: [0, alarm > 0.99 ? Math.abs(side) : side] }));
  expect(inputsOf(firstOf(await examined(world, agent, { simulated: false }), "ignored"))).toEqual(["alarm"]);
  const report = await examined(world, agent);
  expect(firstOf(report, "ignored")).toBeUndefined();
  expect(inputsOf(firstOf(report, "reliance"))).toEqual(["alarm"]);
});

test("a one-hot group and a sine with its cosine are one input each, and a copy of a feature is its own", () => {
  const [leaf] = layoutOf(named("red", "green", "blue", "sin", "cos", "x", "copy")).leaves;
  const random = createRandom(1);
  const frames = Array.from({ length: 800 }, () => {
    const [colour, angle, x] = [random.integer(3), 7 * random.uniform(), random.normal()];
    return Float64Array.of(...[0, 1, 2].map((one) => Number(one === colour)), Math.sin(angle), Math.cos(angle), x, x);
  });
  const names = vectorInputs(leaf, 0, frames).map(({ name }) => name);
  expect(names.sort()).toEqual(["copy", "red, green, and blue", "sin and cos", "x"]);
});

test("a comparison says how drivers differ, and says nothing of two policies that are alike", async () => {
  const folder = await playedRun(quiz, CHEAT);
  const options = { agent: CHEAT, names: ["new", "old"], comparers: [driversComparer] };
  const { findings } = await compare(folder, { ...options, against: { ...HONEST, otherPolicy: true } });
  expect(findings[0].text).toMatch(
    /^Beside that of old, the action of new depends more on the grader label \(\d+% against 0%\)/,
  );
  expect((await compare(folder, { ...options, against: CHEAT })).findings).toEqual([]);
});
