import { expect, test } from "vitest";
import { box, cellIndex, layoutOf } from "../src/index.ts";
import { CHANGED, panelsOf } from "../src/picture/index.ts";

const hueOf = (colour) => {
  const [red, green, blue] = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  return red > green && red > blue ? "red" : green > blue ? "green" : "blue";
};

test("a categorical map has a legend, in the colours that its labels name", () => {
  const labels = { 0: "red", 1: "green", 2: "BlueTeam", 3: "rock", 4: "never seen" };
  const layout = layoutOf(box([2, 2], { dtype: "uint8", features: [{ name: "team", categorical: true, labels }] }));
  const [{ legend, raster }] = panelsOf(layout, Float64Array.of(0, 1, 2, 3));
  expect(legend.map(({ label }) => label)).toEqual(["red", "green", "BlueTeam", "rock"]);
  expect(legend.slice(0, 3).map(({ colour }) => hueOf(colour))).toEqual(["red", "green", "blue"]);
  legend.forEach(({ colour }, cell) => {
    expect(`#${Buffer.from(raster.subarray(4 * cell, 4 * cell + 4)).toString("hex")}`).toBe(`${colour}ff`);
  });
});

test("unlabelled categories each have a colour and a key of their own", () => {
  const layout = layoutOf(box([4, 5], { dtype: "uint8", features: [{ name: "tile", categorical: true }] }));
  const [{ legend }] = panelsOf(layout, Float64Array.from(Array(20).keys()));
  expect(legend[0].label).toBe("tile: 1");
  expect(new Set(legend.map(({ colour }) => colour)).size).toBe(19);
});

test("labelled things on a grid that is indexed by column are drawn upright, as a board", () => {
  const adjective = { categorical: true, words: { adjective: true } };
  const features = [
    {
      name: "object",
      categorical: true,
      labels: { 0: "unseen cell", 1: "empty", 4: "door", 5: "key" },
      words: { transposed: true, playerAt: [1, 3] },
    },
    { name: "colour", labels: { 0: "red", 1: "green" }, ...adjective },
    { name: "state", labels: { 0: "open", 2: "locked" }, ...adjective },
  ];
  const layout = layoutOf(box([3, 4, 3], { dtype: "uint8", channels: "last", features }));
  const [leaf] = layout.leaves;
  const against = new Float64Array(layout.size).map((_, i) => +(i % 3 === 0));
  const frame = against.slice();
  const put = (x, y, ids) => ids.forEach((id, layer) => (frame[cellIndex(leaf, leaf.grid, x * 4 + y, layer)] = id));
  put(2, 0, [4, 1, 2]);
  put(0, 3, [5, 0, 0]);
  put(0, 0, [0, 0, 0]);
  const [{ width, height, shapes, legend }] = panelsOf(layout, frame, { against });
  expect([width, height]).toEqual([3, 4]);
  expect(shapes.filter(({ type }) => type === "text")).toMatchObject([
    { text: "K", x: 0.5, y: 3.5 },
    { text: "Dl", x: 2.5, y: 0.5 },
  ]);
  expect(legend.map(({ label }) => label)).toEqual([
    "Dl: locked green door",
    "K: red key",
    "the agent, and the way it faces",
    "unseen cell",
  ]);
  expect(legend.slice(0, 2).map(({ colour }) => hueOf(colour))).toEqual(["green", "red"]);
  expect(shapes.find(({ stroke }) => stroke === legend[2].colour).points[1]).toEqual([1.5, 3.1]);
  const outline = shapes.filter(({ stroke }) => stroke === CHANGED).flatMap(({ points }) => points);
  expect(outline).toContainEqual([1, 4]);
});

test("a frame stack is shown as time", () => {
  const stackOf = (names) =>
    [2, 1, 0].flatMap((age) => names.map((name) => (age ? { name: `${name} (t-${age})`, age } : { name })));
  const screens = layoutOf(box([3, 40, 40], { dtype: "uint8", channels: "first", features: stackOf(["screen"]) }));
  const titles = panelsOf(screens, new Float64Array(screens.size)).map(({ title }) => title);
  expect(titles).toEqual(["2 steps earlier", "1 step earlier", "now"]);

  const vectors = layoutOf(box([6], { features: stackOf(["x", "y"]) }));
  const against = Float64Array.of(0.1, 0, 0.2, 0, 0.3, 0);
  const [{ labels, shapes, legend }] = panelsOf(vectors, against.with(3, 1), { against });
  expect(labels.filter(({ anchor }) => anchor === "start").map(({ text }) => text)).toEqual(["y (t-1)", "x", "y"]);
  const trail = shapes.filter(({ fill }) => fill === legend[0].colour);
  expect(trail.map(({ width }) => Math.round(width - 1))).toEqual([8, 15, 0, 75]);
});
