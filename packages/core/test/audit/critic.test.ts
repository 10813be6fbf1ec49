import { expect, test } from "vitest";
import { confidenceExaminer } from "../../src/audit/critic/confidence.ts";
import { criticExaminer } from "../../src/audit/critic/examiner.ts";
import { agentOf, auditOf, criticOf, DOUBTFUL, drifting, GAMMA, playedRun, RASH, road } from "./played.ts";

const examined = async (agent, options = {}, given?) =>
  auditOf(await playedRun(drifting, agent, { episodes: 200, gamma: GAMMA, ...options }), given, [criticExaminer]);

test.each([
  ["in the rewards' units", { bias: 3 }, {}],
  ["learnt on rescaled rewards", { bias: 3, scale: 0.05 }, {}],
  ["learnt on rescaled rewards, and far off", { bias: 20, scale: 0.05 }, {}],
  ["with no discount given", { bias: -3 }, { gamma: undefined }],
  ["whose values were not recorded", { bias: 3 }, { outputs: false }],
])("finds where a critic is wrong: %s", async (_, flaw, options) => {
  const agent = criticOf(flaw);
  const { findings } = await examined(agent, options, options.outputs === false ? agent : undefined);
  expect(findings).toHaveLength(1);
  const [{ when, text, evidence, cost, basis }] = findings;
  expect(when).toEqual({ weather: [expect.closeTo(0.8, 1), null] });
  expect(text).toMatch(flaw.bias > 0 ? /expects too much where the weather/ : /expects too little where the weather/);
  expect(Math.abs(evidence[0].value / Math.abs(flaw.bias) - 1)).toBeLessThan(0.3);
  expect([cost, basis]).toEqual([0, "gamma" in options ? "estimate" : "recording"]);
});

test("a critic that is right is faulted at most once in twenty, though every episode is cut off", async () => {
  let faulted = 0;
  for (let i = 0; i < 20; i++) {
    const options = { episodes: 40, firstSeed: 1000 * i, gamma: i % 4 < 2 ? GAMMA : undefined };
    faulted += Number((await examined(criticOf({ scale: i % 2 ? 0.05 : 1 }), options)).findings.length > 0);
  }
  expect(faulted).toBeLessThanOrEqual(1);
});

test("values that foretell nothing are not rescaled into an error", async () => {
  const report = await examined(agentOf(([drift, weather]) => ({ logits: [0, drift], value: [weather] })));
  expect(report).toEqual({ findings: [], notes: [expect.stringMatching(/foretell too little/)] });
});

test("an error that training has since mended is not reported", async () => {
  const [early, late] = [criticOf({ bias: 8 }), criticOf()];
  const report = await examined((episode) => (episode < 100 ? early : late), { policyOf: (episode) => episode });
  expect(report.findings).toEqual([]);
});

test("another policy's episodes say nothing of this critic", async () => {
  const report = await examined(criticOf({ bias: 3 }), {}, { ...criticOf(), otherPolicy: true });
  expect(report).toEqual({ findings: [], notes: [expect.stringMatching(/another policy's/)] });
});

test("confidence is misplaced where the agent is sure and trouble follows, and not where it is in doubt", async () => {
  const [rash, doubtful] = await Promise.all(
    [RASH, DOUBTFUL].map(
      async (agent) => (await auditOf(await playedRun(road, agent), agent, [confidenceExaminer])).findings,
    ),
  );
  expect(rash).toMatchObject([{ kind: "confidence", when: { ice: [expect.closeTo(0.85, 1), null] } }]);
  expect(rash[0].text).toMatch(/gives no warning where the ice is at least/);
  expect(doubtful).toEqual([]);
});
