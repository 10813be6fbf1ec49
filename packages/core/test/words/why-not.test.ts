import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { box, columnsOf, createRandom, discrete, layoutOf, multiBinary } from "@elsewise/gym";
import { afterAll, describe, expect, test } from "vitest";
import { importRun } from "@elsewise/core/import";
import { RunReader, RunWriter } from "../../src/run/index.ts";
import { WhyNot } from "../../src/analysis/index.ts";
import { phrasesIn, topicOf } from "../../src/analysis/why-not/captions.ts";

const root = await mkdtemp(join(tmpdir(), "why-not-"));
afterAll(() => rm(root, { recursive: true }));

async function open(observation_space, action_space, rows) {
  const folder = await mkdtemp(join(root, "run-"));
  const writer = await RunWriter.open(folder, { observation_space, action_space });
  const count = rows.length;
  await writer.append({
    count,
    observations: columnsOf(
      layoutOf(observation_space),
      rows.map(({ frame }) => frame),
    ),
    actions: Float64Array.from(rows, ({ action }) => action),
    terminations: new Uint8Array(count).fill(1),
    truncations: new Uint8Array(count),
    episodes: Uint32Array.from(rows.keys()),
    times: new Uint32Array(count),
    policies: new Uint32Array(count),
    outputs: rows[0].logits ? { logits: Float32Array.from(rows.flatMap(({ logits }) => logits)) } : {},
    custom: {},
    captions: rows.map(({ caption }) => caption ?? null),
  });
  await writer.close();
  return WhyNot.open(await RunReader.open(folder));
}

const board = multiBinary([9, 9, 2], { features: [{ name: "player" }, { name: "prey" }] });
const sides = discrete(2, { features: [{ name: "action", labels: { 0: "left", 1: "right" } }] });
const random = createRandom(5);

/** The agent goes toward the prey, which is in its own row. Step 0 has it on the right. */
const hunts = Array.from({ length: 600 }, (_, step) => {
  const [action, cell, frame] = [1 - (step % 2), 9 * random.integer(9) + 4, new Float64Array(162)];
  frame[2 * cell] = frame[2 * (cell + (action ? 1 : -1) * (1 + random.integer(4))) + 1] = 1;
  return { frame, action };
});

test("an action that the agent sampled without preferring it is not denied", async () => {
  const sampling = hunts.map(({ frame, action }, step) => ({
    frame,
    action: step === 0 ? 0 : action,
    logits: [1 - action, action],
  }));
  const whyNot = await open(board, sides, sampling);
  expect((await whyNot.explain({ step: 0 })).text).toMatch(
    /^The agent happened to go left, but did not prefer to because/,
  );
  expect((await whyNot.explain({ step: 2 })).text).toMatch(/^The agent did not go left because/);
});

describe("from predicates", async () => {
  const whyNot = await open(board, sides, hunts);

  test("it names the evidence that is missing", async () => {
    const text = "The agent did not go left because there is no prey to its left.";
    const expected = { text, action: 1, counter_action: 0, phrase: "prey to its left", checker: "exact" };
    for (const action of [undefined, 0, "Left"]) expect(await whyNot.explain({ step: 0, action })).toEqual(expected);
  });

  test("it makes up no reason when nothing is missing", async () => {
    // The player is on cell 40, with prey just to its left.
    const frame = new Uint8Array(162).with(2 * 40, 1).with(2 * 39 + 1, 1);
    const answer = await whyNot.explain({ observation: frame, taken: "right" });
    expect(answer).toMatchObject({ phrase: null, text: expect.stringContaining("although") });
  });

  test.each([
    [{ step: 0, action: "jump" }, /no action "jump"; the agent has left, right/],
    [{ step: 0, action: "right" }, /did prefer to go right/],
    [{ step: 600 }, /step 600 is out of range/],
    [{ step: 0, factor: 1 }, /factor 1 is out of range/],
    [{ observation: [1], taken: 0 }, /must have shape/],
    [{ observation: [1] }, /either "step"/],
  ])("it refuses %j", (query, message) => expect(whyNot.explain(query)).rejects.toThrow(message));

  test("of a vector it names the feature that the agent uses", async () => {
    const rows = hunts.map(() => Float64Array.of(random.normal(), random.normal()));
    const space = box([2], { features: [{ name: "noise" }, { name: "tilt" }] });
    const acts = rows.map((frame) => ({ frame, action: Number(frame[1] > 0) }));
    const step = acts.findIndex(({ action }) => action === 0);
    const { text } = await (await open(space, discrete(2), acts)).explain({ step });
    expect(text).toMatch(/^The agent did not choose action 1 because the tilt is not high \(over 0\.\d+\)\.$/);
    await expect(open(space, box([1]), acts)).rejects.toThrow(/needs discrete actions/);
  });
});

test("captions of some steps teach it the user's own words", async () => {
  const caption = (action) => `There is a snack on the ${action ? "right" : "left"}.`;
  const rows = hunts.map((row, step) => (step >= 300 ? { ...row, caption: caption(row.action) } : row));
  const whyNot = await open(board, sides, rows);
  expect(await whyNot.explain({ step: 0 })).toMatchObject({
    text: "The agent did not go left, probably because there is no snack on the left.",
    checker: "critic",
  });
  await whyNot.close();
});

test("captions are split, negated and grouped by rule", () => {
  const phrases = phrasesIn("The door is open; an enemy ahead and coins to the left, it holds 1.5 keys.");
  expect(phrases.map(({ denial }) => denial)).toEqual([
    "the door is not open",
    "there is no enemy ahead",
    "there are no coins to the left",
    "it is not true that it holds 1.5 keys",
  ]);
  expect(topicOf("prey to its left")).toBe(topicOf("prey above it"));
  expect(topicOf("prey to its left")).not.toBe(topicOf("a threat to its left"));
});

const RECORDING = "../shared/cases/canniballs/recording.npz";
if (!existsSync(RECORDING)) console.warn(`skipping phrase error on Canniballs: ${RECORDING} is missing`);

test.skipIf(!existsSync(RECORDING))("on Canniballs the checkers seldom deny what is there", async () => {
  const folder = join(root, "canniballs");
  await importRun([RECORDING], folder);
  const [{ accuracy, checkers }] = await (await WhyNot.open(await RunReader.open(folder))).measure();
  const [exact, classifier, critic, baseline] = checkers;
  expect(exact.phrase_error).toBe(0);
  for (const learned of [classifier, critic]) {
    expect(learned.phrase_error).toBeLessThan(Math.min(0.04, baseline.phrase_error / 2));
    expect(learned.answered).toBeGreaterThan(0.95 * exact.answered);
    expect(learned.accuracy).toBeLessThan(accuracy);
  }
});
