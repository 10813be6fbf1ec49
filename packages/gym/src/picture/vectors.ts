// The default picture of everything that is not spatial: a bar for each feature, within its recorded range.

import type { Frame, Layout, Leaf } from "../layout.ts";
import type { Shape } from "../scene.ts";
import { formatValue, shorten, wrap } from "./labels.ts";
import { ACCENT, CHANGED, CHANGED_TEXT } from "./palette.ts";
import type { Panel, Ranges } from "./panel.ts";

/** The width of a letter, and how many fit the column of names: at its narrowest, and before a name is wrapped. */
const NAMES = { letter: 6.64, least: 25, most: 36 };
const LINE = 14;
const ROW = 20;
const MOST_ROWS = 24;
const PAST = `${ACCENT}66`;
const PAST_HEIGHT = 6;
const BAR_WIDTH = 150;
const VALUE_WIDTH = 84;

export function vectorPanel(layout: Layout, frame: Frame, ranges?: Ranges, against?: Frame): Panel {
  const all = layout.leaves.flatMap((leaf, part) =>
    (leaf.grid ? [] : leaf.features).flatMap((feature, i) => {
      const value = frame[leaf.offset + i];
      const other = against?.[leaf.offset + i] ?? value;
      // Older frames of a stack are drawn above the newest's bar, and get a row only for a change.
      if (feature.age && Object.is(value, other)) return [];
      const past = feature.age ? [] : pastOf(leaf, frame, i);
      const [low, high] = ranges?.[part][i] ?? [-1, 1];
      const ends = [low, high, value, other, ...past].filter(Number.isFinite);
      const [least, most] = [Math.min(...ends), Math.max(...ends)];
      const place = (x: number): number =>
        most > least ? Math.max(0, Math.min(1, (x - least) / (most - least))) : 0.5;
      return { feature, value, other, past, place, changed: !Object.is(value, other) };
    }),
  );

  // A long vector is shown whole as a strip. It lists the features that changed, or else its first.
  const long = all.length > MOST_ROWS;
  const changed = all.filter((row) => row.changed);
  const rows = long ? (changed.length > 0 ? changed : all).slice(0, MOST_ROWS / 2) : all;
  const names = rows.map(({ feature }) => wrap(feature.name, NAMES.most));
  const letters = Math.max(NAMES.least, ...names.flat().map(({ length }) => length));
  const bar = { x: Math.round(letters * NAMES.letter), width: BAR_WIDTH };
  const fullWidth = bar.x + bar.width + VALUE_WIDTH;
  let top = long ? 3 * ROW : 0;
  const shapes: Shape[] = [];
  if (long) {
    shapes.push({ type: "rect", x: 0, y: 0, width: fullWidth, height: 2.5 * ROW, fill: "faint" });
    all.forEach(({ value, place, changed }, i) => {
      const [width, height] = [fullWidth / all.length, 1 + (place(value) || 0) * (2.5 * ROW - 1)];
      shapes.push({
        type: "rect",
        x: i * width,
        y: 2.5 * ROW - height,
        width,
        height,
        fill: changed ? CHANGED : ACCENT,
      });
    });
  }
  const labels: Panel["labels"] = [];
  rows.forEach(({ feature, value, other, past, place, changed }, i) => {
    const further = Math.max(0, names[i].length - 1) * LINE;
    const y = top + (ROW + further) / 2;
    top += ROW + further;
    const fill = changed ? CHANGED_TEXT : "ink";
    names[i].forEach((text, line) =>
      labels.push({ x: 0, y: y - further / 2 + line * LINE, text, fill, anchor: "start" }),
    );
    labels.push({ x: fullWidth, y, text: shorten(formatValue(value, feature), 12), fill, anchor: "end" });
    shapes.push({ type: "rect", ...bar, y: y - 4, height: 8, fill: "faint" });
    if (!Number.isFinite(value)) return;
    const barTo = (level: number): { x: number; width: number } => {
      const [zero, end] = [place(0), place(level)].map((share) => bar.x + share * bar.width);
      return { x: Math.min(zero, end) - 0.5, width: Math.abs(end - zero) + 1 };
    };
    const height = PAST_HEIGHT / past.length;
    past.forEach((level, older) => {
      shapes.push({ type: "rect", ...barTo(level), y: y - 4 - PAST_HEIGHT + older * height, height, fill: PAST });
    });
    shapes.push({ type: "rect", ...barTo(value), y: y - 4, height: 8, fill: changed ? CHANGED : ACCENT });
    if (changed && Number.isFinite(other)) {
      shapes.push({
        type: "rect",
        x: bar.x + place(other) * bar.width - 0.75,
        y: y - 7,
        width: 1.5,
        height: 14,
        fill: "ink",
      });
    }
  });
  const legend = rows.some(({ past }) => past.length > 0) && [
    { label: "earlier steps, the oldest on top", colour: PAST },
    { label: "now", colour: ACCENT },
  ];
  return { width: fullWidth, height: top, shapes, labels, bars: true, ...(legend && { legend }) };
}

/** A feature's values in the older frames of its stack, oldest first. */
function pastOf({ features, offset }: Leaf, frame: Frame, index: number): number[] {
  const oldest = features[0].age ?? 0;
  const width = features.length / (oldest + 1);
  if (!Number.isInteger(width)) return [];
  return Array.from({ length: oldest }, (_, older) => frame[offset + older * width + (index % width)]);
}
