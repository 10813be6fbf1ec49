import { playableOf } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import { expect, test } from "vitest";
import { failureExaminer } from "../../src/audit/failure/examiner.ts";
import { failuresIn } from "../../src/audit/failure/failed.ts";
import { groupsOf } from "../../src/audit/failure/groups.ts";
import { checkOf, runChecks } from "../../src/audit/index.ts";
import { inProcess } from "../../src/simulator/index.ts";
import { auditOf, JUMPER, playedRun, RUNNER, track } from "./played.ts";

test("failed episodes are grouped by their decisive moment, each group with a rescue", async () => {
  const { findings } = await auditOf(await playedRun(track, RUNNER), RUNNER, [failureExaminer], track);
  const seeds = findings.map(({ details }) => [...new Set(details.episodes.map(({ episode }) => episode % 4))]);
  expect(seeds.sort()).toEqual([[0], [1]]);
  for (const finding of findings) {
    // A quarter of the episodes get −10 in place of 10.
    expect(finding).toMatchObject({ kind: "failure", basis: "simulator", cost: 5 });
    expect(finding.when).toBeUndefined();
    expect(finding.text).toMatch(
      /^In 10 of 40 episodes it ends with a penalty.* pit ahead is .* if it had chosen "jump" at step (5|33)\./,
    );
    expect(playableOf(finding)).toMatchObject({ method: "rescue", path: finding.futures[1].path });
    expect(finding.futures.map((future) => future.return)).toEqual([-10, 10]);
  }
});

test("without a simulator the decisive moment is an estimate, and says so", async () => {
  const { findings, notes } = await auditOf(await playedRun(track, RUNNER), undefined, [failureExaminer]);
  expect(findings.map(({ basis, details }) => [basis, details.episodes.length])).toEqual([
    ["estimate", 10],
    ["estimate", 10],
  ]);
  expect(findings[0].text).toMatch(/only an estimate/);
  expect(notes).toEqual(["No rescue of a failure was tried: that needs the simulator."]);
});

test("failures that the agent's preferred actions avoid are told apart, and another policy's are not its own", async () => {
  // It misses the jump in half of the episodes with a pit, as one that samples its actions might.
  const folder = await playedRun(track, (episode) => (episode % 8 < 4 ? RUNNER : JUMPER), { outputs: false });
  const { findings } = await auditOf(folder, JUMPER, [failureExaminer], track);
  expect(findings[0].text).toMatch(/With the action that it prefers at every step, it fails in 0 of the \d+/);
  expect(findings[0].details.episodes).toEqual([]);
  expect(await auditOf(folder, { ...JUMPER, otherPolicy: true }, [failureExaminer], track)).toEqual({
    findings: [],
    notes: [expect.stringMatching(/another policy's/)],
  });
});

test("an agent that never fails has no failures", async () => {
  expect((await auditOf(await playedRun(track, JUMPER), JUMPER, [failureExaminer], track)).findings).toEqual([]);
});

/** The track, with each step's result changed. */
const trackWith = (change) => () => {
  const env = track();
  return { ...env, step: (action) => change(env.step(action)) };
};

test("failures in a run with scaled rewards are told, played again and checked in the simulator's", async () => {
  const paying = (scale) => trackWith((step) => ({ ...step, reward: scale * (step.reward + 1) }));
  const [folder, world] = [await playedRun(paying(0.01), RUNNER), paying(1)];
  const { findings, notes } = await auditOf(folder, RUNNER, [failureExaminer], world);
  const plain = await auditOf(await playedRun(world, RUNNER), RUNNER, [failureExaminer], world);
  expect(findings.map(({ text }) => text)).toEqual(plain.findings.map(({ text }) => text));
  expect(notes).toEqual([expect.stringContaining("about 100 times the run's")]);
  const late = findings.find(({ details }) => details.failed[0] % 4 === 1);
  const checks = [{ name: "late", check: await checkOf(folder, late) }];
  const holdsFor = async (agent) =>
    (await runChecks(checks, { agent, simulator: () => inProcess("toy", world) }))[0].holds;
  expect([await holdsFor(RUNNER), await holdsFor(JUMPER)]).toEqual([false, true]);
});

test.each([
  ["runs out of time", (step) => ({ ...step, reward: -1, terminated: false, truncated: step.terminated })],
  ["reward is 0", (step) => ({ ...step, reward: 0 })],
])("an agent that never succeeds is not passed over in silence: %s", async (words, change) => {
  expect(await auditOf(await playedRun(trackWith(change), JUMPER), JUMPER, [failureExaminer])).toEqual({
    findings: [],
    notes: [expect.stringContaining(words)],
  });
});

/** The ways in which episodes with these rewards fail. One that has `limit` steps is truncated. */
function waysOf(lists, limit = Infinity) {
  let at = 0;
  const episodes = lists.map((rewards, number) => ({
    ...{ number, first: at, end: (at += rewards.length), return: rewards.reduce((a, b) => a + b) },
    ending: rewards.length === limit ? "truncated" : "terminated",
  }));
  const failures = failuresIn({ episodes, rewards: Float64Array.from(lists.flat()) });
  return failures.map(({ episode, way }) => `${episode.number} ${way}`);
}
const steps = (length, reward, last = reward) => [...Array(length - 1).fill(reward), last];

test("what counts as failing follows from how the environment pays", () => {
  const balancing = [steps(50, 1), steps(20, 1), steps(50, 1)];
  expect(waysOf(balancing, 50)).toEqual(["1 cut short"]);
  expect(waysOf(balancing)).toEqual(["1 cut short"]);
  const falling = [112, 116, 117, 119, 120, 120].map((length) => steps(length, 1));
  expect(waysOf(falling)).toEqual([0, 1, 2, 3, 4, 5].map((episode) => `${episode} cut short`));
  const maze = [steps(9, 0, 0.9), steps(50, 0), steps(15, 0, 0.8)];
  expect(waysOf(maze, 50)).toEqual(["1 timeout"]);
  const race = [20, 25, 30, 40].map((length) => steps(length, 100 / length));
  expect(waysOf(race)).toEqual([]);
  const errands = [10, 14, 19, 25, 30].map((length) => steps(length, -1));
  expect(waysOf(errands)).toEqual([]);
  const mostlyLost = [0.1, 0.2, 0.1, 0.2, 0.1, 5, 5.1, 5.2].map((reward) => steps(10, reward));
  expect(waysOf(mostlyLost, 10)).toEqual([0, 1, 2, 3, 4].map((episode) => `${episode} low`));
});

test("noise is split into groups, or has failures, at most once in twenty", () => {
  let [split, failed] = [0, 0];
  for (let seed = 0; seed < 100; seed++) {
    const random = createRandom(seed);
    const draw = (length, one) => Array.from({ length }, one);
    split += Number(groupsOf(draw(20, () => draw(4, random.normal))).length > 1);
    failed += Number(
      waysOf(
        draw(40, () => draw(10, random.normal)),
        10,
      ).length > 0,
    );
  }
  expect(Math.max(split, failed)).toBeLessThanOrEqual(5);
});
