import { box, cellIndex, dict, discrete, layoutOf, multiBinary } from "@elsewise/gym";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { changesBetween, sentence } from "../../src/analysis/index.ts";

const named = (...names) => names.map((name) => ({ name }));
const numeric = (name) => ({ name, categorical: false, low: 0, high: 10, deviation: 1 });
const outcomes = [
  ...["value", "confidence", "riskiness", "energy_use", "action[1]"].map(numeric),
  { ...numeric("action"), categorical: true, labels: { 0: "left", 1: "right" } },
  { ...numeric("mood"), categorical: true },
];
const at = (level, id) => ({ ...Object.fromEntries(outcomes.map(({ name }) => [name, level])), action: id, mood: id });
const goal = (outcome, direction, more) => ({ outcome, direction, ...more });

function tell(layout, from, to, options) {
  const [original, counterfactual] = [Float64Array.from(from), Float64Array.from(to)];
  const changes = changesBetween(layout, original, counterfactual);
  const facts = { goals: [goal("value", "down")], before: at(8, 0), after: at(2, 1), outcomes, evidence: "agent" };
  return sentence({ layout, original, counterfactual, changes, ...facts, ...options });
}
const condition = (...given) => tell(...given).replace(/^.*? (if|because) (.*)\.$/, "$2");

/** Each thing is [row, column, side, ...one value for each layer]. */
function paint(layout, ...things) {
  const [frame, [leaf]] = [new Float64Array(layout.size), layout.leaves];
  for (const [row, column, side, ...values] of things) {
    for (let i = 0; i < side * side; i++) {
      const cell = (row + Math.floor(i / side)) * leaf.grid.width + column + (i % side);
      values.forEach((value, layer) => (frame[cellIndex(leaf, leaf.grid, cell, layer)] ||= value));
    }
  }
  return frame;
}

test("an egocentric view that is indexed by column is told as it is drawn, from the newest frame", () => {
  const frame = (age) => [
    {
      name: `object${age}`,
      categorical: true,
      labels: { 0: "unseen cell", 1: "empty", 5: "key" },
      words: { transposed: true, playerAt: [1, 3] },
      age,
    },
    { name: `colour${age}`, categorical: true, labels: { 0: "red", 1: "green" }, words: { adjective: true }, age },
  ];
  const view = layoutOf(box([3, 4, 4], { dtype: "uint8", channels: "last", features: [1, 0].flatMap(frame) }));
  const empty = new Float64Array(view.size).map((_, i) => 1 - (i % 2));
  const holding = (x, y, id) => empty.with(4 * (4 * x + y) + 2, id);
  expect(condition(view, empty, holding(1, 1, 5))).toBe("there had been a red key two cells above it");
  expect(condition(view, empty, holding(0, 3, 0))).toBe("there had been an unseen cell just to its left");
});

describe("vectors", () => {
  const words = { less: "the pole had leaned further left", high: "the pole leaned far right" };
  const pole = layoutOf(box([2], { features: [{ name: "pole angle", words }, { name: "cart_speed" }] }));
  const lean = (options) => tell(pole, [3, 0], [1, 0], { middle: [0, 0], spread: [1, 1], ...options });

  test("three styles, and a hedge when only the model vouches", () => {
    const counterfactual = "The agent would have rated this state lower if the pole had leaned further left.";
    expect([lean(), lean({ style: "adaptive" })]).toEqual([counterfactual, counterfactual]);
    expect(lean({ style: "causal" })).toBe("The agent rated this state high because the pole leaned far right.");
    expect(lean({ style: "adaptive", goals: [goal("riskiness", "down")] })).toMatch(/^The agent saw high risk because/);
    expect(lean({ evidence: "model" })).toMatch(/would probably have/);
    expect(lean({ evidence: "model", style: "causal" })).toMatch(/high, probably because/);
    expect(lean({ evidence: "recorded" })).not.toMatch(/probably/);
  });

  test("a signed feature is told by the side that it is on", () => {
    const signed = { ...words, lessPositive: "the pole had leaned less to the right" };
    const layout = layoutOf(box([1], { features: [{ name: "angle", words: signed }] }));
    expect(condition(layout, [3], [1])).toBe(signed.lessPositive);
    expect([condition(layout, [3], [-1]), condition(layout, [-1], [-2])]).toEqual([words.less, words.less]);
    const cause = (from) => condition(layout, [from], [-9], { style: "causal", middle: [-5], spread: [1] });
    expect([cause(2), cause(-2)]).toEqual([words.high, "the angle was higher (-2 rather than -9)"]);
  });

  test("a part of the action goes by its name in the action space", () => {
    const [labels, goals] = [{ 0: "stop", 1: "attack" }, [goal("action[0]", "change")]];
    const part = { ...numeric("action[0]"), categorical: true, labels, title: "SiegeTank" };
    expect(lean({ goals, outcomes: [part], before: { "action[0]": 0 }, after: { "action[0]": 1 } })).toContain(
      'chosen "attack" rather than "stop" for the Siege Tank if',
    );
  });

  test("nothing is called high that is not", () => {
    expect(lean({ style: "causal", spread: [5, 5], before: at(4, 0) })).toBe(
      "The agent did not rate this state lower because the pole angle was higher (3 rather than 1).",
    );
  });

  test("the causal style gives numbers just where the counterfactual one does", () => {
    const compared = { more: "it had been further right", less: "it had been further left" };
    const signed = { ...compared, lessPositive: "it had been less far right", high: "it was far right" };
    const level = fc.integer({ min: -9, max: 9 });
    const alike = fc.property(fc.constantFrom(undefined, compared, signed), level, level, (words, from, to) => {
      fc.pre(from !== to);
      const layout = layoutOf(box([1], { features: [{ name: "angle", words }] }));
      for (const style of ["counterfactual", "causal"]) {
        const clause = condition(layout, [from], [to], { style, middle: [0], spread: [4] });
        expect(clause).toMatch(words ? /^it \D+$/ : /^the angle .* (high|low)(er)? \(-?\d/);
      }
    });
    fc.assert(alike, { seed: 1 });
  });

  test.each([
    [[goal("value", "down", { past: 2.5 })], "rated this state lower (below 2.5)"],
    [[goal("confidence", "steady"), goal("riskiness", "up")], "seen more risk and been about as confident"],
    [[goal("action", "change")], 'chosen "right" rather than "left"'],
    [[{ outcome: "mood", to: 1 }], "had 1 as its mood rather than 0"],
    [[goal("action[1]", "down")], "chosen a lower action[1]"],
    [[goal("energy_use", "up")], "had a higher energy use"],
  ])("the goals %j", (goals, said) => expect(lean({ goals })).toContain(`would have ${said} if`));

  test("bare names, categories and flags", () => {
    expect(condition(pole, [3, 0.5], [3, 0.50001])).toBe("the cart speed had been higher (0.50001 rather than 0.5)");
    expect(condition(layoutOf(box([1])), [2], [1])).toBe("feature 0 had been lower (1 rather than 2)");
    const door = discrete(2, { features: [{ name: "door", labels: { 0: "shut", 1: "open" } }] });
    expect(condition(layoutOf(dict({ door, headLight: multiBinary([1]) })), [0, 0], [1, 1])).toBe(
      "the door had been open rather than shut and the head light had been on",
    );
  });

  test("it names the features that changed and no other", () => {
    const names = ["alpha", "beta", "gamma", "delta", "omega"];
    const layout = layoutOf(box([5], { features: named(...names) }));
    const frame = fc.array(fc.constantFrom(0, 1.5, -2, NaN), { minLength: 5, maxLength: 5 });
    const exact = fc.property(frame, frame, fc.constantFrom("counterfactual", "causal"), (a, b, style) => {
      const text = tell(layout, a, b, { style });
      expect(names.map((name) => text.includes(name))).toEqual(a.map((value, i) => !Object.is(value, b[i])));
    });
    fc.assert(exact, { seed: 1 });
  });

  test("of many changes the largest are told, and the rest counted", () => {
    const [zeros, ramp] = [Array(40).fill(0), [...Array(40).keys()]];
    expect(condition(layoutOf(box([40])), zeros, ramp, { spread: Array(40).fill(1) })).toMatch(
      /^feature 39 .* feature 36 had been higher \(36 rather than 0\), and 35 other things had been different$/,
    );
  });
});

describe.each(["bool", "float32"])("binary layers of %s", (dtype) => {
  const board = layoutOf(box([12, 12, 4], { dtype, features: named("player", "threats", "prey", "wall") }));
  const [player, threat, prey] = [[1], [0, 1], [0, 0, 1]].map((bits) => (row, column) => [row, column, 1, ...bits]);
  const me = player(5, 5);

  test.each([
    [[me], [me, threat(5, 3)], "there had been a threat two cells to its left"],
    [[me], [me, threat(4, 5), threat(5, 6)], "there had been a threat just above it and a threat just to its right"],
    [[me, prey(4, 5), prey(7, 5)], [me], "the prey just above it and the prey two cells below it had not been there"],
    [[me], [me, threat(6, 4)], "there had been a threat just to its lower left"],
    [
      [me, threat(5, 4), prey(4, 5), prey(6, 5)],
      [me],
      "the threat just to its left, the prey just above it, and the prey just below it had not been there",
    ],
    [[me, prey(4, 5)], [me], "the prey just above it had not been there"],
    [
      [me, threat(8, 5)],
      [me, threat(5, 3)],
      "a threat had been two cells to its left rather than three cells below it",
    ],
    [[me, threat(3, 6)], [me, prey(3, 6)], "the threat two cells up and one to its right had been prey"],
    [[me, threat(1, 1)], [player(5, 7), threat(1, 1)], "the player had been two cells further right"],
    [
      [me],
      [player(4, 5), prey(4, 4)],
      "the player had been one cell further up and there had been prey just to its left",
    ],
    [[threat(1, 2)], [threat(3, 2)], "the threat at row 1, column 2 had been two cells further down"],
    [[me], [me, ...[1, 2, 3, 4, 5].map((column) => threat(1, column))], "there had been five more threats"],
  ])("case %#", (from, to, said) => expect(condition(board, paint(board, ...from), paint(board, ...to))).toBe(said));

  test("a cause is placed from where the player really was", () => {
    expect(condition(board, paint(board, me), paint(board, player(5, 4), prey(5, 2)), { style: "causal" })).toBe(
      "the player was at row 5, column 5 rather than at row 5, column 4, and there was no prey three cells to its left",
    );
  });

  test("the changes, played on one frame, give the other", () => {
    const place = fc.integer({ min: 0, max: 3 });
    const things = fc.array(fc.tuple(fc.constantFrom(player, threat, prey), place, place), { maxLength: 6 });
    const frame = things.map((list) => paint(board, ...list.map(([make, row, column]) => make(row, column))));
    const replays = fc.property(frame, frame, (a, b) => {
      const played = a.slice();
      const index = (name, [row, column]) => (row * 12 + column) * 4 + ["player", "threat", "prey"].indexOf(name);
      for (const { name, becomes = name, from, to } of changesBetween(board, a, b)) {
        if (from) played[index(name, from)]--;
        if (to) played[index(becomes, to)]++;
      }
      expect(played).toEqual(b);
    });
    fc.assert(replays, { seed: 1 });
  });
});

describe("units that cover several cells", () => {
  const labels = { 21: "Barracks", 32: "SiegeTankSieged", 48: "marine", 99: "TallRock4x4" };
  const features = [
    { name: "owner", categorical: true, labels: { 1: "friendly", 4: "enemy" }, words: { adjective: true } },
    { name: "unit_type", categorical: true, labels },
    { name: "unit_hp", words: { noun: "hit points" } },
  ];
  const field = layoutOf(box([3, 64, 64], { dtype: "uint16", channels: "first", features }));
  const unit = [5, 5, 3, 4, 48, 200];

  test.each([
    [[[5, 6, 3, 4, 48, 200]], "an enemy marine at the top left had been one cell further right"],
    [[[5, 5, 3, 1, 48, 200]], "an enemy marine at the top left had been a friendly marine"],
    [[[5, 5, 3, 4, 48, 90]], "the hit points of an enemy marine at the top left had been lower (90 rather than 200)"],
    [[unit, [60, 30, 2, 4, 7, 9]], "there had been an enemy object of unit type 7 at the bottom"],
    [[unit, [60, 30, 2, 4, 32, 9]], "there had been an enemy sieged Siege Tank at the bottom"],
    [[unit, [60, 25, 2, 4, 21, 9], [60, 30, 2, 4, 21, 9]], "there had been two enemy Barracks at the bottom"],
    [[unit, [60, 25, 2, 4, 99, 9], [60, 30, 2, 4, 99, 9]], "there had been two enemy 4x4 Tall Rocks at the bottom"],
    [[], "there had been one fewer enemy marine at the top left"],
    [
      [[60, 2, 3, 1, 48, 9]],
      "there had been one fewer enemy marine at the top left and a friendly marine at the bottom left",
    ],
  ])("case %#", (to, said) => expect(condition(field, paint(field, unit), paint(field, ...to))).toBe(said));

  test("a unit that moved and was hurt is two changes", () => {
    const changes = changesBetween(field, paint(field, unit), paint(field, [6, 6, 3, 4, 48, 90]));
    expect(changes).toMatchObject([{ kind: "move", cells: 9, from: [6, 6], to: [7, 7] }, { values: [200, 90] }]);
  });
});

test("images are told as coloured patches", () => {
  const image = layoutOf(box([32, 32, 3], { dtype: "uint8" }));
  const from = paint(image, [2, 2, 4, 255, 0, 0]);
  const to = (...patches) => condition(image, from, paint(image, ...patches));
  expect(to([3, 2, 4, 255, 0, 0])).toBe("the red patch at the top left had been one pixel further down");
  expect(to([2, 2, 4, 0, 0, 255])).toBe("the red patch at the top left had been a blue patch");
  expect(to([2, 2, 4, 255, 0, 0], [14, 26, 3, 255, 255, 0])).toBe("there had been a yellow patch on the right");
  expect(to([2, 2, 4, 150, 0, 0])).toMatch(/^the brightness over 16 pixels at the top left had been lower/);
});

test("any two different grids have changes and a whole sentence", () => {
  const feature = fc.constantFrom({}, { categorical: true }, { categorical: true, labels: { 1: "player", 2: "key" } });
  const edits = fc.array(
    fc.tuple(fc.nat(4), fc.nat(4), fc.integer({ min: 1, max: 2 }), fc.nat(3), fc.nat(3), fc.nat(3)),
  );
  const [side, style] = [fc.constantFrom(6, 32), fc.constantFrom("counterfactual", "causal")];
  const told = fc.property(
    fc.tuple(feature, feature, feature),
    side,
    edits,
    edits,
    style,
    (kinds, side, a, b, style) => {
      const features = kinds.map((kind, i) => ({ name: `layer ${i}`, ...kind }));
      const layout = layoutOf(box([side, side, 3], { dtype: "uint8", features }));
      const [from, to] = [paint(layout, ...a), paint(layout, ...b, ...a)];
      expect(changesBetween(layout, from, to).length > 0).toBe(from.some((value, i) => value !== to[i]));
      expect(tell(layout, from, to, { style })).not.toMatch(/undefined|NaN| {2}|no (cells|pixels)/);
    },
  );
  fc.assert(told, { seed: 1, numRuns: 400 });
});
