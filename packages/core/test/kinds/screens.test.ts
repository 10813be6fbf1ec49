import { box, createRandom, flatten } from "@elsewise/gym";
import { beforeAll, describe, expect, test } from "vitest";
import { nameThings, thingsOf } from "../../src/explain/index.ts";
import { openRun } from "../../src/kinds/recognise.ts";
import { NO_EDIT, Canvas } from "../../src/library/edit.ts";
import { loadLibrary } from "../../src/model/load.ts";
import { changesBetween } from "../../src/words/changes.ts";
import { editorsOf, learnRules } from "../../src/world/recording.ts";
import { toy, up } from "../toys.ts";
import { BALL, BAT, draw, find, FOLLOWER, GROUND, SCORE, screensAt, SIDE } from "./court.ts";

const PIXELS = SIDE * SIDE;
const split = (frame) =>
  Array.from({ length: frame.length / PIXELS }, (_, i) => frame.slice(i * PIXELS, (i + 1) * PIXELS));

/** What the recording teaches, without a model. */
async function learned(options) {
  const run = await toy({ agent: () => ({ value: 0 }), steps: 1200, ...options }).record();
  const { library } = await loadLibrary(await openRun(run.folder), { frames: Infinity, bytes: 2 ** 28 });
  const random = createRandom(0);
  const rules = learnRules(library, random);
  const editorAt = (origin) => editorsOf(library, rules)({ origin, random, isFree: () => true })[0];
  return { library, rules, editorAt };
}

function expectWholeThings(screens, original) {
  screens.forEach((screen, i) => {
    expect([BALL, BAT, FOLLOWER].map((shade) => find(screen, shade).length)).toEqual([4, 14, 12]);
    expect(find(screen, SCORE)).toEqual(find(original[i], SCORE));
    expect(screen.filter((shade) => shade === GROUND)).toHaveLength(PIXELS - 36);
    if (i > 0) expect(Math.abs(find(screen, BALL)[0][1] - find(screens[i - 1], BALL)[0][1])).toBe(2);
  });
}

describe("a stack of screens, with nothing said about it", () => {
  // The agent likes the bat to be high and the ball to be on the left.
  const run = toy({
    space: box([3, SIDE, SIDE], { dtype: "uint8" }),
    steps: 1200,
    sample: (_, step) => screensAt(step, 3).flat(),
    agent(frame) {
      const [bat, ball] = [BAT, BALL].map((shade) => Math.max(0, frame.indexOf(shade, 2 * PIXELS) - 2 * PIXELS));
      return { value: -Math.floor(bat / SIDE), logits: [0, ball % SIDE < 20 ? 1 : -1] };
    },
  });
  beforeAll(() => run.ready({ effort: 0.05 }));
  const steps = run
    .stepsWhere((frame) => frame.indexOf(BAT, 2 * PIXELS) > 2 * PIXELS + 20 * SIDE, 60)
    .filter((_, i) => i % 20 === 0);
  const ask = (step, query) => run.witnessed.explain({ step, timeout_ms: 120_000, ...query });

  test("its moving things are found, and the score is not one of them", async () => {
    const things = await thingsOf(run.folder, run.witnessed.snapshot);
    expect(things.map(({ description }) => description).sort()).toEqual([
      "small bright thing",
      "tall bright thing on the left",
      "tall bright thing on the right",
    ]);
  });

  test("an answer moves the one thing that matters, whole, in every frame", async () => {
    for (const step of steps) {
      const answer = await ask(step, { goals: [up("value", 8)] });
      expect(run.agentOn(answer).value - answer.before.value).toBeGreaterThanOrEqual(8);
      expectWholeThings(split(flatten(run.layout, answer.observation)), split(run.frames[step]));
      expect(answer.changes).toMatchObject([{ kind: "move", name: "tall bright thing on the right", cells: 14 }]);
      expect(answer.text).toMatch(/if the tall bright thing on the right had been higher \(by \d+ pixels\)/);
    }
  });

  test("a frozen thing stays where it is", async () => {
    const answer = await ask(steps[0], { goals: [up("value", 8)], freeze: [{ columns: [35, 39] }] });
    expect(answer.found).toBe(false);
  });

  test("a thing is called by its name once it has one", async () => {
    await nameThings(run.folder, run.witnessed.snapshot, [["The Small bright thing", "the ball"]]);
    const goals = [{ outcome: "action", direction: "change" }];
    expect((await ask(steps[0], { goals })).text).toMatch(/if the ball had been .*further (left|right)/);
    expect((await ask(steps[0], { goals, style: "causal" })).text).toMatch(/because the ball was /);
    await expect(nameThings(run.folder, run.witnessed.snapshot, [["puck", "x"]])).rejects.toThrow(
      'unknown thing "puck"',
    );
  });

  test("every edit that is proposed is one that the game could show, and reads as possible from its pixels", () => {
    const { library, snapshot } = run.witnessed;
    let count = 0;
    for (const row of [5, 333, 719]) {
      const origin = library.frame(row);
      const [editor] = editorsOf(library, snapshot.rules)({ origin, random: createRandom(row), isFree: () => true });
      editor.grow(NO_EDIT, Infinity, 30, (edit) => {
        const screens = split(new Canvas(origin).show(edit));
        expectWholeThings(screens, split(origin));
        expect(Math.abs(find(screens[2], BALL)[0][0] - 2 - find(screens[2], FOLLOWER)[0][0])).toBeLessThan(10);
        expect(editor.isPossible({ ...edit })).toBe(true);
        count++;
      });
    }
    expect(count).toBeGreaterThan(30);
  });

  test("a ghost in one frame, a jump, a faint pixel and a missing score are not possible", () => {
    const { library, snapshot } = run.witnessed;
    const origin = library.frame(5);
    const [editor] = editorsOf(library, snapshot.rules)({ origin, random: createRandom(0), isFree: () => true });
    const newest = (shade) => find(split(origin)[2], shade).map(([y, x]) => 2 * PIXELS + y * SIDE + x);
    const editOf = (writes) => ({ at: writes.map(([at]) => at), to: writes.map(([, to]) => to) });
    const away = newest(BALL)[0] % SIDE < 20 ? 10 : -10;
    const ghost = newest(BALL).map((at) => [at + away, BALL]);
    const jump = [...ghost, ...newest(BALL).map((at) => [at, GROUND])].sort((a, b) => a[0] - b[0]);
    const blank = [...origin.keys()].filter((at) => origin[at] === SCORE).map((at) => [at, GROUND]);
    const edits = [ghost, jump, [[PIXELS - 1, GROUND + 1]], blank].map(editOf);
    expect(edits.map(editor.isPossible)).toEqual([false, false, false, false]);
    expect(edits.map(editor.repair).map(editor.isPossible)).toEqual([true, true, true, true]);
  });
});

test("the things of a single colour screen are followed from step to step, and named by the space", async () => {
  const colours = { [GROUND]: [0, 0, 90], [BALL]: [250, 250, 250], [BAT]: [0, 200, 0], [FOLLOWER]: [220, 0, 0] };
  const paint = (screen) => screen.flatMap((shade) => colours[shade] ?? [200, 200, 0]);
  const features = ["red", "green", "blue"].map((name) => ({ name, words: { things: { "tall green thing": "bat" } } }));
  const { library, rules, editorAt } = await learned({
    space: box([SIDE, SIDE, 3], { dtype: "uint8", features }),
    sample: (_, step) => paint(screensAt(step, 1)[0]),
    steps: 600,
  });
  expect(rules.image[0].movers.map(({ name }) => name).sort()).toEqual([
    "small white thing",
    "tall green thing",
    "tall red thing",
  ]);
  const [before, after] = [20, 9].map((bat) => Float64Array.from(paint(draw({ ball: [20, 20], bat, score: 1 }))));
  expect(changesBetween(library.layout, before, after, library.cases.kinds, rules)).toMatchObject([
    { kind: "move", name: "bat", from: [23, 37], to: [12, 37] },
  ]);
  const scored = Float64Array.from(paint(draw({ ball: [20, 20], bat: 20, score: 2 })));
  expect(changesBetween(library.layout, before, scored, library.cases.kinds, rules)).toMatchObject([
    { kind: "alter", name: "scenery", cells: 12 },
  ]);
  const edits = [];
  editorAt(before).grow(NO_EDIT, Infinity, 12, (edit) => edits.push(edit));
  expect(edits.length).toBeGreaterThan(4);
});

test("a screen that scrolls is never edited, so that its answers are recorded frames", async () => {
  const { library, editorAt } = await learned({
    space: box([SIDE, SIDE], { dtype: "uint8" }),
    sample: (_, step) => Array.from({ length: PIXELS }, (_, at) => (7 * (at + step) ** 2) % 251),
    steps: 60,
  });
  const [editor, edits] = [editorAt(library.frame(0)), []];
  editor.grow(NO_EDIT, Infinity, 12, (edit) => edits.push(edit));
  editor.borrow(library.frame(1), (edit) => edits.push(edit));
  expect([library.cases.kinds, edits, editor.isPossible({ at: [3], to: [0] })]).toEqual([["image"], [], false]);
});

test("for an agent with memory, every changed past keeps to the game", async () => {
  const sample = (_, step) => screensAt(step, 1)[0];
  const { library, editorAt } = await learned({ space: box([SIDE, SIDE], { dtype: "uint8" }), sample });
  let checked = 0;
  for (const start of [0, 20, 40]) {
    const frames = Array.from({ length: 20 }, (_, time) => library.frame(start + time));
    for (const [history] of editorAt(frames[19]).histories(frames, () => 0)) {
      const changed = history.frames();
      if (!changed) continue;
      const whole = [...frames.slice(0, -changed.length), ...changed];
      expectWholeThings(whole, frames);
      const cornersOf = (screens, shade) => screens.map((screen) => find(screen, shade)[0]);
      const bats = cornersOf(whole, BAT).map(([top]) => top);
      expect(Math.max(...bats.slice(1).map((top, time) => Math.abs(top - bats[time])))).toBeLessThanOrEqual(2);
      // Nothing in this game deflects the ball, and the follower only follows it.
      for (const shade of [BALL, FOLLOWER]) expect(cornersOf(whole, shade)).toEqual(cornersOf(frames, shade));
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(3);
});
