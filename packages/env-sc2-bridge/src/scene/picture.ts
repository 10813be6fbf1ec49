// Draws a screen. Anything that is not known to be a whole unit is drawn cell by cell, so that no flaw is hidden.

import type { Picture, Shape } from "@elsewise/gym";
import { ALLY, ENEMY, NEUTRAL, SELF } from "../protocol/codes.ts";
import { type Kind, ROCK } from "../stand-in/roster.ts";
import type { Sight, Thing } from "./things.ts";

/** The picture has its own ground, so these suit any page. Blue and orange stay apart for colour-blind eyes. */
const SIDES: Record<number, { label: string; colour: string; sign: string }> = {
  [SELF]: { label: "friendly", colour: "#4d9bff", sign: "+" },
  [ALLY]: { label: "allied", colour: "#b58cf5", sign: "&" },
  [NEUTRAL]: { label: "neutral", colour: "#5fcf9a", sign: "·" },
  [ENEMY]: { label: "enemy", colour: "#ff7a45", sign: "-" },
};
const NO_SIDE = { colour: "#f050e0", sign: "?" };
const [GROUND, GRID, STONE, SHADE] = ["#222b31", "#2d383f", "#66727a", "#10161a"];

/** `roster` lists the kinds whose footprints are known. */
export function pictureOf(sight: Sight, roster: Kind[]): Picture {
  const { width, height, things } = sight;
  const shapes: Shape[] = [{ type: "rect", x: 0, y: 0, width, height, fill: GROUND }];
  const pitch = width / 8;
  for (let x = pitch; x < width; x += pitch) shapes.push(line(x, 0, x, height, width / 400, GRID));
  for (let y = pitch; y < height; y += pitch) shapes.push(line(0, y, width, y, width / 400, GRID));
  for (const thing of things.toSorted((a, b) => b.span - a.span)) {
    const kind = roster.find(({ id }) => id === thing.type);
    const colour = (SIDES[thing.side] ?? NO_SIDE).colour;
    shapes.push(...(kind && thing.whole ? token(thing, kind, colour) : cellsOf(thing, width, colour)));
    if (kind === ROCK || thing.span < width / 32) continue;
    const size = Math.min(0.7 * thing.span, width / 14);
    shapes.push({ type: "text", x: thing.x, y: thing.y, size, text: markOf(thing, sight, roster), fill: SHADE });
  }
  shapes.push(...things.flatMap((thing) => healthBar(thing, width)));

  const legend = new Map<string, string>();
  for (const thing of things.toSorted((a, b) => a.side - b.side || a.type - b.type)) {
    const side = SIDES[thing.side];
    if (!side) continue;
    const name = sight.names[thing.type] ?? `unit ${thing.type}`;
    if (roster.length === 0) legend.set(side.label, side.colour);
    else if (thing.type === ROCK.id) legend.set("rocks", STONE);
    else legend.set(`${markOf(thing, sight, roster)}: ${side.label} ${name}`, side.colour);
  }
  return { width, height, shapes, legend: [...legend].map(([label, colour]) => ({ label, colour })) };
}

/** At most 48 characters wide. Each thing is its letter, after a sign for its side. */
export function textOf(sight: Sight, roster: Kind[]): string[] {
  const columns = Math.min(24, sight.width);
  const [across, down] = [sight.width / columns, Math.max(1, (1.5 * sight.width) / columns)];
  const rows = Array.from({ length: Math.ceil(sight.height / down) }, () => Array<string>(columns).fill("  "));
  for (const thing of sight.things.toSorted((a, b) => a.span - b.span)) {
    const mark = markOf(thing, sight, roster);
    const sign = thing.type === ROCK.id ? mark : (SIDES[thing.side] ?? NO_SIDE).sign;
    rows[Math.floor(thing.y / down)][Math.floor(thing.x / across)] = sign + mark;
  }
  const edge = "─".repeat(2 * columns);
  return [`┌${edge}┐`, ...rows.map((row) => `│${row.join("")}│`), `└${edge}┘`];
}

function markOf({ type }: Thing, { names }: Sight, roster: Kind[]): string {
  return roster.find(({ id }) => id === type)?.mark ?? (type ? /^\w/.exec(names[type] ?? "")?.[0] : undefined) ?? "?";
}

/** Units are round, and structures square. */
function token({ x, y, span }: Thing, kind: Kind, fill: string): Shape[] {
  const disc = (dx: number, dy: number, radius: number, colour: string): Shape => ({
    type: "circle",
    x: x + dx,
    y: y + dy,
    radius,
    fill: colour,
  });
  const square = (side: number, colour: string): Shape => ({
    type: "rect",
    x: x - side / 2,
    y: y - side / 2,
    width: side,
    height: side,
    fill: colour,
  });
  if (kind === ROCK)
    return [disc(0, 0.2, 2.3, "#4b565d"), disc(-0.6, -0.4, 1.6, STONE), disc(1.1, 0.6, 1.1, "#7b878f")];
  if (!kind.weapon) return [square(span, fill), square(span - 0.6, SHADE), square(span - 1.1, fill)];
  const radius = kind.radius + 0.25;
  return [disc(0.15, 0.2, radius, SHADE), disc(0, 0, radius, fill)];
}

/** One rectangle for each run of cells in a row. */
function cellsOf({ cells }: Thing, width: number, fill: string): Shape[] {
  const runs: Extract<Shape, { type: "rect" }>[] = [];
  cells.forEach((cell, i) => {
    if (cell % width > 0 && cells[i - 1] === cell - 1) runs[runs.length - 1].width++;
    else runs.push({ type: "rect", x: cell % width, y: Math.floor(cell / width), width: 1, height: 1, fill });
  });
  return runs;
}

/** Only for what is hurt. */
function healthBar({ x, y, span, health = 0 }: Thing, width: number): Shape[] {
  const share = health / 255;
  if (!(share > 0 && share < 1)) return [];
  const height = width / 128;
  const bar = { type: "rect", x: x - span / 2, y: Math.max(0, y - span / 2 - 1.4 * height), height } as const;
  return [
    { ...bar, width: span, fill: SHADE },
    { ...bar, width: span * share, fill: share > 0.5 ? "#e8f0f2" : "#ffd23f" },
  ];
}

function line(x0: number, y0: number, x1: number, y1: number, width: number, stroke: string): Shape {
  const points: [number, number][] = [
    [x0, y0],
    [x1, y1],
  ];
  return { type: "line", points, width, stroke };
}
