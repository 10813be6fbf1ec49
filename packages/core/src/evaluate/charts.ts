// The report's figures, as SVG.

import { categoryColour, element, textElement } from "@elsewise/gym/picture";

type Point = [number, number];

export type Chart = { title: string } & (
  | { kind: "lines" | "steps"; x: string; y: string; series: { label: string; points: Point[] }[] }
  | { kind: "bars"; categories: string[]; series: { label: string; values: (number | null)[] }[] }
);

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 250, 56, 426, 10, 206];

export function chartSvg(chart: Chart): string {
  const heights = chart.series.flatMap((one) => ("values" in one ? one.values : one.points.map(([, y]) => y)));
  const levels = ticksTo(Math.max(0, ...heights.map((height) => height ?? 0)));
  const up = (value: number): number => BOTTOM - ((BOTTOM - TOP) * value) / levels[levels.length - 1];
  const parts = levels.flatMap((level) => [
    element("line", { x1: LEFT, x2: RIGHT, y1: up(level), y2: up(level), class: "grid" }),
    textElement(String(level), { x: LEFT - 6, y: up(level), "text-anchor": "end" }),
  ]);
  const below = (text: string, x: number, y = BOTTOM + 13): string =>
    textElement(text, { x, y, "text-anchor": "middle" });

  if (chart.kind === "bars") {
    const slot = (RIGHT - LEFT) / chart.categories.length;
    const width = Math.min(40, (0.8 * slot) / chart.series.length);
    chart.categories.forEach((category, i) => {
      const middle = LEFT + (i + 0.5) * slot;
      parts.push(below(category, middle));
      chart.series.forEach(({ values }, s) => {
        const [x, y] = [middle + (s - chart.series.length / 2) * width, up(values[i] ?? 0)];
        parts.push(element("rect", { x: x + 1, y, width: width - 2, height: BOTTOM - y, fill: categoryColour(s) }));
      });
    });
  } else {
    const marks = ticksTo(Math.max(0, ...chart.series.flatMap(({ points }) => points.map(([x]) => x))));
    const across = (value: number): number => LEFT + ((RIGHT - LEFT) * value) / marks[marks.length - 1];
    parts.push(
      ...marks.map((mark) => below(String(mark), across(mark))),
      below(chart.x, (LEFT + RIGHT) / 2, HEIGHT - 10),
      textElement(chart.y, { transform: `translate(8 ${(TOP + BOTTOM) / 2}) rotate(-90)`, "text-anchor": "middle" }),
    );
    chart.series.forEach(({ points }, s) => {
      const at = points.map(([x, y]) => [across(x).toFixed(1), up(y).toFixed(1)]);
      const steps = `M${LEFT} ${BOTTOM}${at.map(([x, y]) => `H${x}V${y}`).join("")}H${RIGHT}`;
      const d = chart.kind === "steps" ? steps : `M${at.join("L")}`;
      parts.push(element("path", { d, fill: "none", stroke: categoryColour(s), "stroke-width": 2, opacity: 0.85 }));
    });
  }
  return element("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": chart.title }, parts.join(""));
}

/** Round figures from zero to at least `most`. */
function ticksTo(most: number): number[] {
  if (!(most > 0 && most < Infinity)) return [0, 1];
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = power * ([1, 2, 5].find((multiple) => 5 * multiple * power >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / step - 1e-9) + 1 }, (_, i) => Number((i * step).toPrecision(6)));
}
