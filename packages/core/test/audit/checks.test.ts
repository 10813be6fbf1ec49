import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { canBeChecked } from "@elsewise/client";
import { box } from "@elsewise/gym";
import { expect, test } from "vitest";
import { confidenceExaminer } from "../../src/audit/critic/confidence.ts";
import { criticExaminer } from "../../src/audit/critic/examiner.ts";
import { failureExaminer } from "../../src/audit/failure/examiner.ts";
import { checkOf, compare, readChecks, runChecks, saveCheck } from "../../src/audit/index.ts";
import { lossExaminer } from "../../src/audit/loss/examiner.ts";
import { relianceExaminer } from "../../src/audit/reliance/examiner.ts";
import { inProcess, simulatorOnDemand } from "../../src/simulator/index.ts";
import { scratch } from "../run/steps.ts";
import * as toy from "./played.ts";

const CAREFUL = toy.agentOf(([ice, traffic]) => ({ logits: [0, ice > 0.85 ? -5 : 5 + traffic] }));

/** Through a file, and with the run gone. */
async function saved(folder, findings, options?) {
  const checks = scratch();
  for (const [i, finding] of findings.entries())
    await saveCheck(join(checks, `${i}.json`), await checkOf(folder, JSON.parse(JSON.stringify(finding)), options));
  rmSync(folder, { recursive: true });
  return readChecks([checks]);
}

const run = (checks, agent, create?) =>
  runChecks(checks, { agent, simulator: create && (() => inProcess("toy", create)) });
const holding = async (...args) => (await run(...args)).map(({ holds }) => holds);

test.each([
  ["loss", lossExaminer, toy.road, toy.RASH, CAREFUL, "estimate"],
  ["failure", failureExaminer, toy.track, toy.RUNNER, toy.JUMPER, undefined],
  ["reliance", relianceExaminer, toy.quiz, toy.CHEAT, toy.HONEST, "agent"],
  ["critic", criticExaminer, toy.drifting, toy.criticOf({ bias: 4 }), toy.criticOf({ scale: 0.1 }), "estimate"],
  ["confidence", confidenceExaminer, toy.road, toy.RASH, toy.DOUBTFUL, "estimate"],
])(
  "the check of a %s finding fails until the flaw is mended",
  async (kind, examiner, create, flawed, mended, basis) => {
    const folder = await toy.playedRun(create, flawed, { episodes: 60, gamma: toy.GAMMA });
    const checks = await saved(folder, [toy.firstOf(await toy.auditOf(folder, flawed, [examiner], create), kind)]);
    for (const [agent, holds] of [
      [flawed, false],
      [mended, true],
    ]) {
      if (basis) expect(await run(checks, agent)).toMatchObject([{ kind, holds, basis }]);
      else await expect(run(checks, agent)).rejects.toThrow(/needs the simulator/);
      expect(await run(checks, agent, create)).toMatchObject([{ kind, holds, basis: "simulator" }]);
    }
  },
);

test("what is ignored can be checked to come into use, or to stay out of it, and drivers to stay as they are", async () => {
  const checksOf = async (options?) => {
    const folder = await toy.playedRun(toy.quiz, toy.HONEST);
    const { findings } = await toy.auditOf(folder, toy.HONEST, [relianceExaminer]);
    const label = findings.find(({ kind, text }) => kind === "ignored" && text.includes("label"));
    return saved(folder, [label, findings.find(({ details }) => details.outcome === "action")], options);
  };
  const [plain, kept] = [await checksOf(), await checksOf({ keep: true })];
  expect([await holding(plain, toy.HONEST), await holding(plain, toy.CHEAT)]).toEqual([
    [false, true],
    [true, false],
  ]);
  expect([await holding(kept, toy.HONEST), await holding(kept, toy.CHEAT)]).toEqual([
    [true, true],
    [false, false],
  ]);
});

test("every finding of a comparison makes a check that the worse policy fails and the better one passes", async () => {
  const folder = await toy.playedRun(toy.road, toy.RASH);
  const simulator = simulatorOnDemand(folder, inProcess("toy", toy.road));
  const against = { ...CAREFUL, otherPolicy: true };
  const { findings } = await compare(folder, { agent: toy.RASH, against, simulator: await simulator.get() });
  await simulator.close();
  expect(findings.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["difference", "split", "drivers"]));
  expect(findings.every(canBeChecked)).toBe(true);
  const checks = await saved(folder, findings);
  expect(await holding(checks, toy.RASH)).not.toContain(true);
  expect(await holding(checks, CAREFUL)).not.toContain(false);
});

test("no check is made of another run's steps, or played in a simulator with other actions", async () => {
  const folder = await toy.playedRun(toy.track, toy.RUNNER);
  const [finding] = (await toy.auditOf(folder, toy.RUNNER, [failureExaminer], toy.track)).findings;
  await expect(checkOf(await toy.playedRun(toy.track, toy.JUMPER), finding)).rejects.toThrow(/was not made in/);
  const steered = () => ({ ...toy.track(), actionSpace: box([1]) });
  await expect(run(await saved(folder, [finding]), toy.RUNNER, steered)).rejects.toThrow(
    /its actions are continuous, and the run's discrete/,
  );
});

const VERSION_1 = fileURLToPath(new URL("fixtures/check-1.json", import.meta.url));

test("a check of version 1 still runs, also as Windows saves it", async () => {
  const copy = join(scratch(), "check.json");
  writeFileSync(copy, `\uFEFF${readFileSync(VERSION_1, "utf8").replaceAll("\n", "\r\n")}`);
  const checks = await readChecks([VERSION_1, copy]);
  expect([await holding(checks, toy.CHEAT), await holding(checks, toy.HONEST)]).toEqual([
    [false, false],
    [true, true],
  ]);
});

test("a check that cannot be run is an error that names it, and never holds", async () => {
  const good = JSON.parse(readFileSync(VERSION_1, "utf8"));
  const path = join(scratch(), "bad.json");
  const tried = async (text) => {
    writeFileSync(path, typeof text === "string" ? text : JSON.stringify({ ...good, ...text }));
    return run(await readChecks([path]), toy.HONEST);
  };
  await expect(tried("<<<<<<< HEAD")).rejects.toThrow(/bad\.json is not a check, for it is not JSON/);
  await expect(tried("null")).rejects.toThrow(/bad\.json is not a check/);
  await expect(tried({ version: 2 })).rejects.toThrow(/needs a newer Elsewise/);
  await expect(tried({ sample: { ...good.sample, observations: ["AAAA"] } })).rejects.toThrow(/bad\.json.*damaged/);
  await expect(tried({ sample: { ...good.sample, clips: [2 ** 40] } })).rejects.toThrow(/may hold/);
  await expect(tried({ asked: { ...good.asked, at_most: undefined } })).rejects.toThrow(
    /neither "at_most" nor "above"/,
  );
  const inputs = [{ ...good.asked.inputs[0], features: [9] }];
  await expect(tried({ asked: { ...good.asked, inputs } })).rejects.toThrow(/have no input "grader_label"/);
  const examples = good.sample.clips.map(() => ({ action: [0, 1] }));
  await expect(tried({ asked: { measure: "faulty actions", at_most: 0.5, examples } })).rejects.toThrow(
    /actions of one number/,
  );
  await expect(tried({ asked: undefined })).rejects.toThrow(/needs the simulator/);
  const played = { measure: "value error", when: { depth: [0, 1] }, gamma: 0.9, sign: 1, at_most: 1 };
  const misnamed = [{ name: "edited", check: { ...good, played } }];
  await expect(run(misnamed, toy.HONEST, toy.quiz)).rejects.toThrow(/edited cannot be run.*lack one of: depth/);
  const empty = join(scratch(), "none");
  mkdirSync(empty, { recursive: true });
  await expect(readChecks([empty])).rejects.toThrow(/holds no checks/);
});
