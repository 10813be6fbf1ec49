// An explanation as one self-contained image: the sentence, the scenes side by side, and a line of facts.

import { shorten, wrap } from "./labels.ts";
import type { Panel } from "./panel.ts";
import { element, paint, svgOf, textElement } from "./svg.ts";

export interface Card {
  sentence?: string;
  sides: { title?: string; panels: Panel[] }[];
  /** Further scenes, in a row above those. */
  above?: Card["sides"];
  notes?: string[];
}

const MARGIN = 20;
const SIDE = 360;
const MUTED = "#5d6675";

export function cardSvg({ sentence = "", sides, above = [], notes = [] }: Card): string {
  const parts: string[] = [];
  const full = MARGIN + sides.length * (SIDE + MARGIN);
  let y = MARGIN;
  const write = (text: string, size: number, fill: string): void => {
    for (const line of wrap(text, Math.floor((full - 2 * MARGIN) / (0.52 * size)))) {
      parts.push(textElement(line, { x: MARGIN, y: y + 0.7 * size, "font-size": size, fill }));
      y += 1.4 * size;
    }
  };
  write(sentence, 17, "currentColor");
  if (sentence) y += 12;
  for (const row of [above, sides])
    y = Math.max(y, ...row.map((side, i) => drawSide(parts, side, MARGIN + i * (SIDE + MARGIN), y)));

  let x = MARGIN;
  const legend = [...above, ...sides].flatMap(({ panels }) => panels.flatMap((panel) => panel.legend ?? []));
  for (const [label, colour] of new Map(legend.map((key) => [shorten(key.label, 40), key.colour]))) {
    const width = 26 + 6.5 * label.length;
    if (x + width > full) [x, y] = [MARGIN, y + 18];
    parts.push(element("circle", { cx: x + 5, cy: y + 6, r: 5, ...paint("fill", colour) }));
    parts.push(textElement(label, { x: x + 14, y: y + 6, "font-size": 12, fill: MUTED }));
    x += width;
  }
  if (legend.length > 0) y += 24;
  for (const note of notes) write(note, 12.5, MUTED);

  const size = { width: full, height: Math.ceil(y + MARGIN) };
  const root = { xmlns: "http://www.w3.org/2000/svg", viewBox: `0 0 ${size.width} ${size.height}`, ...size };
  const paper = element("rect", { ...size, rx: 8, fill: "#fff" });
  return element("svg", { ...root, color: "#1b2029", "font-family": "system-ui, sans-serif" }, paper + parts.join(""));
}

/** Returns where the side ends. */
function drawSide(parts: string[], { title, panels }: Card["sides"][number], left: number, top: number): number {
  if (title) parts.push(textElement(title, { x: left, y: top + 8, "font-size": 12, "font-weight": 600, fill: MUTED }));
  const start = title ? top + 22 : top;
  const across = columnsFor(panels);
  let [y, bottom, column] = [start, start, 0];
  for (const panel of panels) {
    const span = isMap(panel) ? 1 : across;
    if (column + span > across) [y, column] = [bottom, 0];
    const x = left + (column * (SIDE + 8)) / across;
    const width = (span * (SIDE + 8)) / across - 8;
    const height = Math.min((width * panel.height) / panel.width, panel.bars ? Infinity : SIDE);
    const caption = panel.title ? 16 : 0;
    if (panel.title)
      parts.push(textElement(shorten(panel.title, width / 5.5), { x, y: y + 6, "font-size": 11, fill: MUTED }));
    parts.push(svgOf(panel, { x, y: y + caption, width, height }));
    bottom = Math.max(bottom, y + caption + height + 10);
    column += span;
  }
  return bottom;
}

/** How many maps stand side by side. Every other panel has a row to itself. */
export function columnsFor(panels: Panel[]): number {
  const maps = panels.filter(isMap).length;
  return Math.max(1, Math.min(4, panels.some(({ trails }) => trails) ? maps : Math.ceil(Math.sqrt(maps))));
}

function isMap({ raster, age, trails }: Panel): boolean {
  return (raster !== undefined || age !== undefined) && !trails;
}
