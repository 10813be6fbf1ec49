import { decode } from "fast-png";
import fc from "fast-check";
import { expect, test } from "vitest";
import { box, cellIndex, dict, discrete, layoutOf, multiBinary } from "../src/index.ts";
import { cardSvg, CHANGED, formatNumber, formatRange, formatValue, panelsOf, svgOf } from "../src/picture/index.ts";

const tagsIn = (svg) => [...svg.matchAll(/<\/?([^\s>]*)/g)].map(([, name]) => name);
const pixelsOf = (panel) => decode(Buffer.from(/base64,([^"]*)/.exec(svgOf(panel))[1], "base64")).data;

test("no text of a user's becomes markup", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", minLength: 1 }),
    fc.constantFrom("<script>alert(1)</script>", '"onload="x', "]]><!--", "&amp;", "\ud800"),
  );
  fc.assert(
    fc.property(text, (name) => {
      const features = [{ name, labels: { 0: name } }];
      const layout = layoutOf(dict({ a: discrete(2, { features }), b: multiBinary([2, 2, 1], { features }) }));
      const hostile = { width: 1, height: 1, shapes: [{ type: "text", x: 0, y: 0, size: 1, text: name, fill: name }] };
      const panels = [...panelsOf(layout, new Float64Array(layout.size)), hostile];
      const svg = cardSvg({ sentence: name, sides: [{ title: name, panels }], notes: [name] });
      expect(["svg", "rect", "text", "circle"]).toEqual(expect.arrayContaining([...new Set(tagsIn(svg))]));
      expect(svg.replace(/<\/?\w+( [\w-]+="[^"<>]*")*>/g, "")).not.toMatch(/[<>"]/);
      expect(svg).not.toMatch(/&(?!#\d+;)|[\p{Cc}\p{Cs}]| on\w+="/u);
    }),
    { seed: 1 },
  );
});

test("any space and any values, finite or not, give a picture", () => {
  const leaf = fc.record({
    shape: fc.array(fc.integer({ min: 1, max: 5 }), { maxLength: 4 }),
    dtype: fc.constantFrom("bool", "uint8", "int32", "float32"),
    channels: fc.constantFrom("first", "last"),
  });
  const values = fc.array(fc.constantFrom(0, 1, -3, 255, NaN, Infinity), { minLength: 2 });
  fc.assert(
    fc.property(leaf, leaf, values, (a, b, values) => {
      const layout = layoutOf(dict({ a: box(a.shape, a), b: box(b.shape, b) }));
      const [frame, against] = [0, 1].map((shift) =>
        new Float64Array(layout.size).map((_, i) => values[(i + shift) % values.length]),
      );
      const panels = panelsOf(layout, frame, { against });
      expect(panels.length).toBeGreaterThan(0);
      expect(cardSvg({ sides: [{ panels }] }).replace(/base64,[^"]*/g, "")).not.toMatch(/NaN|Infinity|undefined/);
    }),
    { seed: 2, numRuns: 60 },
  );
});

test.each(["first", "last"])("a colour image with its channels %s keeps its pixels", (channels) => {
  const layout = layoutOf(box(channels === "first" ? [3, 40, 50] : [40, 50, 3], { dtype: "uint8", channels }));
  const [leaf] = layout.leaves;
  const frame = new Float64Array(layout.size);
  [10, 120, 250].forEach((value, layer) => (frame[cellIndex(leaf, leaf.grid, 7 * 50 + 3, layer)] = value));
  const panels = panelsOf(layout, frame);
  expect(panels).toMatchObject([{ width: 50, height: 40 }]);
  expect([...pixelsOf(panels[0]).subarray(4 * (7 * 50 + 3), 4 * (7 * 50 + 4))]).toEqual([10, 120, 250, 255]);
});

test("a changed region is outlined, and a move has an arrow", () => {
  const layout = layoutOf(multiBinary([4, 4, 1]));
  const [frame, against] = [new Float64Array(16), new Float64Array(16)];
  [against[5], frame[6]] = [1, 1];
  const [{ shapes }] = panelsOf(layout, frame, { against, moves: [{ part: "", from: [1, 1], to: [1, 2] }] });
  const marks = shapes.filter(({ stroke }) => stroke === CHANGED);
  expect(marks.filter(({ arrow }) => !arrow)).toHaveLength(6);
  expect(marks.find(({ arrow }) => arrow).points).toEqual([
    [1.5, 1.5],
    [2, 1.5],
  ]);
});

test("a long vector lists the features that changed", () => {
  const layout = layoutOf(box([300]));
  const against = new Float64Array(300);
  const [{ labels }] = panelsOf(layout, against.with(271, 0.5), { against });
  expect(labels.map(({ text }) => text)).toEqual(["feature 271", "0.5"]);
});

test("numbers are short", () => {
  const numbers = [0, -0, 0.123456, -12.3456, 123456.7, 1e-7, NaN];
  expect(numbers.map(formatNumber)).toEqual(["0", "0", "0.1235", "−12.35", "123457", "1.00e-7", "–"]);
});

test("a narrow range gets the digits that tell its values apart", () => {
  expect(
    [
      { low: 49.9, high: 50.1 },
      { low: 0, high: 100 },
    ].map((of) => formatValue(50.00123, of)),
  ).toEqual(["50.0012", "50"]);
  expect([formatRange(49.9987, 50.0032), formatRange(-0.9234, 0.7311)]).toEqual([
    "49.9987 to 50.0032",
    "−0.92 to 0.73",
  ]);
});
