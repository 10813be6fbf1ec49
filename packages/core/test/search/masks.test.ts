import { box, discrete, flatten } from "@elsewise/gym";
import { beforeAll, describe, expect, test } from "vitest";
import { trainRun } from "../../src/model/index.ts";
import { maskRulesOf } from "../../src/world/masks/rules.ts";
import { named, toy } from "../toys.ts";

const CHANGE = [{ outcome: "action", direction: "change" }];
const bestLegal = (logits, mask) =>
  logits.reduce((best, x, i) => (mask[i] && (best < 0 || x > logits[best]) ? i : best), -1);

/** A run whose witness gives logits alone, and knows nothing of the mask that was recorded beside them. */
function masked({ logitsOf, maskOf, recordedAs = (logits, mask) => ({ logits, mask }), ...spec }) {
  const run = toy({ ...spec, agent: (x) => recordedAs(logitsOf(x), maskOf(x).map(Number)) });
  const witness = toy({ ...spec, steps: 1, agent: (x) => ({ logits: logitsOf(x) }) }).witness;
  const actionOn = (x) => bestLegal(logitsOf(x), maskOf(x));
  /** Asks, and expects each answer to name the move that the agent would really make. */
  const ask = async (queries, options) => {
    const explainer = await run.open({ witness: () => witness, ...options });
    const answers = await Promise.all(queries.map((query) => explainer.explain(query)));
    for (const answer of answers.filter(({ found }) => found)) {
      expect(answer.evidence).toBe("agent");
      expect(answer.after.action).toBe(actionOn(flatten(run.layout, answer.observation)));
      expect(answer.after.action).not.toBe(actionOn(run.frames[answer.step]));
    }
    return answers;
  };
  return { run, witness, ask, prepare: () => run.ready({ effort: 0.15 }) };
}

const TRADER = {
  space: box([3], named("signal", "position", "volatility")),
  action_space: discrete(3),
  sample: ({ normal, integer, uniform }) => [normal(), integer(2), uniform()],
  logitsOf: ([signal, position]) => [0, 2 * signal + 1.5 * position, -2 * signal],
  maskOf: ([, position]) => [true, position === 0, position === 1],
};

describe.each([
  ["beside the logits", undefined],
  ["inside the logits", (logits, mask) => ({ logits: logits.map((x, i) => (mask[i] ? x : -1e8)) })],
])("a mask that follows one feature, recorded %s", (_, recordedAs) => {
  const { run, ask, prepare } = masked({ ...TRADER, recordedAs });
  beforeAll(prepare);

  test("goes with that feature", async () => {
    const steps = run.stepsWhere(([signal, position]) => position === 0 && signal < -0.3);
    const answers = await ask(steps.map((step) => ({ step, goals: [{ outcome: "action", to: 2 }] })));
    expect(answers.map((answer) => run.changed(answer))).toEqual(steps.map(() => [1]));
    await ask(run.stepsWhere(() => true, 20).map((step) => ({ step, goals: CHANGE, freeze: ["signal"] })));
  });

  test("is named when it is in the way", async () => {
    const [step] = run.stepsWhere(([, position]) => position === 0);
    const [answer] = await ask([{ step, goals: [{ outcome: "action", to: 2 }], freeze: ["position"] }]);
    expect(answer.reason).toMatch(/2 is not legal here/);
  });
});

test("in tic-tac-toe, each cell's rule is learned, and answers name a move that is open", async () => {
  const { run, ask, prepare } = masked({
    space: box([3, 3], { dtype: "int8" }),
    action_space: discrete(9),
    sample({ shuffle, integer }) {
      const moves = integer(8);
      return shuffle(Array.from({ length: 9 }, (_, i) => (i < moves ? 1 - 2 * (i % 2) : 0)));
    },
    logitsOf: (cells) =>
      [...cells].map((_, i) => Math.sin(i + 1) + 0.8 * cells[(i + 1) % 9] - 0.5 * cells[(i + 4) % 9]),
    maskOf: (cells) => [...cells].map((cell) => cell === 0),
  });
  await prepare();
  expect(maskRulesOf(run.alone.library).map(({ tree, reads }) => tree && reads)).toEqual(
    [...Array(9).keys()].map((i) => [i]),
  );
  const answers = await ask(run.stepsWhere(() => true, 30).map((step) => ({ step, goals: CHANGE })));
  expect(answers.filter(({ found }) => found)).toHaveLength(30);
});

describe("a mask that follows no rule that is learned", () => {
  const SHOP = {
    space: box([4], named("cash", "price", "wish", "noise")),
    action_space: discrete(3),
    sample: ({ uniform }) => [uniform(), uniform(), uniform(), uniform()],
    logitsOf: ([cash, , wish]) => [0, 8 * (wish - 0.5), 10 * (cash - 0.6)],
    maskOf: ([cash, price]) => [true, true, cash > price],
  };
  const { run, witness, ask, prepare } = masked(SHOP);
  beforeAll(prepare);
  const queries = (more) => run.stepsWhere(() => true, 12).map((step) => ({ step, goals: CHANGE, ...more }));
  const isRecorded = ({ observation }) => run.frames.some((frame) => frame.every((x, i) => x === observation[i]));

  test("keeps what it may depend on as it is, and frees the rest", async () => {
    const edited = (await ask(queries())).filter((answer) => answer.found && !isRecorded(answer));
    expect(edited.length).toBeGreaterThan(5);
    for (const answer of edited) expect(run.changed(answer)).toEqual([2]);
    const [stuck] = await ask(queries({ freeze: ["wish"] }));
    expect(stuck.reason).toMatch(/no rule for the action mask/);
  });

  test("gives an edited observation no action", async () => {
    const explainer = await run.open({ witness: () => witness });
    const [cash, price, , noise] = run.frames[0];
    expect((await explainer.assess([cash, price, 1, noise], undefined, 0)).outcomes).toHaveProperty("action");
    expect((await explainer.assess([1 - cash, price, 1, noise], undefined, 0)).outcomes).toEqual({});
  });

  test.each([
    ["the user's function", { masks: () => (frames) => frames.map((x) => SHOP.maskOf(x).map(Number)) }],
    ["an adapter", { adapters: [{ matches: () => true, mask: (_, x) => SHOP.maskOf(x).map(Number) }] }],
    ["the agent's own output", { witness: () => run.witness }],
  ])("can be had from %s", async (_, options) => {
    const answers = await ask(queries({ freeze: ["wish"] }), options);
    expect(answers.filter(({ found }) => found).length).toBeGreaterThan(8);
  });

  test("refuses a function whose masks have another size", async () => {
    await expect(ask(queries(), { masks: () => (frames) => frames.map(() => [1]) })).rejects.toThrow(
      /must give 3 values/,
    );
  });
});

test("a mask that the observation does not show may depend on anything", async () => {
  const { run, prepare } = masked({ ...TRADER, maskOf: ([signal]) => [true, true, Math.sin(1e5 * signal) > 0] });
  await prepare();
  expect(maskRulesOf(run.alone.library)[2]).toEqual({});
});

test("the model learns a young masked policy", async () => {
  const logitsOf = (x) => TRADER.logitsOf(x).map((logit) => 0.002 * logit);
  const { run } = masked({ ...TRADER, logitsOf });
  await run.ready({ effort: 0.3 });
  const { confidence, riskiness, action } = run.report.snapshot.held_out.errors;
  expect(Math.max(confidence, riskiness, action)).toBeLessThan(0.1);
});

test("an agent that gives only its choice confirms the action, and can teach the model", async () => {
  const agent = ([signal]) => ({ logits: [0, signal, -9] });
  const run = await toy({ ...TRADER, agent }).record();
  const { witness } = toy({ ...TRADER, steps: 1, agent: ([signal]) => ({ action: Number(signal > 0) }) });

  for (const teacher of [null, witness]) {
    await trainRun(run.folder, { effort: 0.15, witness: teacher });
    const answer = await (await run.open({ witness: () => witness })).explain({ step: 0, goals: CHANGE });
    expect(answer).toMatchObject({ evidence: "agent", after: { action: Number(run.frames[0][0] <= 0) } });
    expect(Math.abs(answer.observation[0])).toBeLessThan(0.1);
  }
});
