// Changes to a screen, thing by thing, and the clauses that tell them: "the ball had been higher (by 12 pixels)".

import type { GridChange } from "@elsewise/client";
import type { Frame } from "@elsewise/gym";
import { indefinite, listed } from "../../english/grammar.ts";
import type { Clause } from "../kind.ts";
import { framesIn } from "../sequence/stack.ts";
import { type Cell, centreOf, changedCells, type SpatialLeaf } from "../spatial/cells.ts";
import { region } from "../spatial/places.ts";
import type { Catalogue } from "./rules.ts";
import { differencesOf, encounterOf, latestOf, type Scene, type Track } from "./tracks.ts";

type Path = NonNullable<GridChange["from_path"]>;

/** In pixels a step: anything slower stands still. */
const STILL = 0.3;
/** A shift along one axis goes untold if it is less than this share of that along the other. */
const SLIGHT = 0.15;
const SCENERY = "scenery";

/** `leaf` lends the user's names for things. */
export function screenChanges(leaf: SpatialLeaf, catalogue: Catalogue, before: Frame, after: Frame): GridChange[] {
  const { screen, isFree } = catalogue;
  const names = new Map(leaf.features.flatMap(({ words }) => Object.entries(words?.things ?? {})));
  const [from, to] = [catalogue.sceneOf(before), catalogue.sceneOf(after)];
  const lookOf = ({ sort }: Track): string => catalogue.moverOf(sort).name;
  const [hiddenBefore, hiddenAfter] = [from, to].map((scene) => hidingsIn(scene, isFree));
  const covers = [...hiddenBefore.values(), ...hiddenAfter.values()].flat();
  const differences = differencesOf(from, to);
  const moved = differences.filter((match) => match.some((track) => track && isFree(track)));
  const scenery = differences.flat().filter((track): track is Track => track !== undefined && !isFree(track));
  const changes = moved.map(([was, would]): GridChange => {
    const track = (was ?? would) as Track;
    const look = lookOf(track);
    const cells = new Set(latestOf(track).elements.map((element) => Math.floor(element / screen.channels))).size;
    const several = from.filter((other) => isFree(other) && lookOf(other) === look).length > 1;
    const [start, end] = [was && pathOf(was, hiddenBefore.get(was)), would && pathOf(would, hiddenAfter.get(would))];
    return {
      kind: was && would ? "move" : was ? "vanish" : "appear",
      name: names.get(look) ?? look,
      part: leaf.name,
      cells,
      ...(start && { from: endOf(start), from_path: start }),
      ...(end && { to: endOf(end), to_path: end }),
      ...(several && { one_of_several: true }),
    };
  });
  const rest = moved.length > 0 ? scenery.filter((track) => !covers.includes(track)) : scenery;
  return rest.length > 0 ? [...changes, sceneryChange(leaf, before, after, rest)] : changes;
}

/** Bricks, digits and formations fall into no things that a person would name, so they are one change together. */
function sceneryChange(leaf: SpatialLeaf, before: Frame, after: Frame, tracks: Track[]): GridChange {
  const { grid, name: part } = leaf;
  const channels = framesIn(leaf)[0].length;
  const elements = tracks.flatMap(({ things }) => things.flatMap((thing) => thing?.elements ?? []));
  const own = new Set(elements.map((element) => Math.floor(element / channels)));
  const cells = changedCells(leaf, before, after).filter((cell) => own.has(cell));
  const centre = centreOf(grid, cells.length > 0 ? cells : [...own]);
  return { kind: "alter", name: SCENERY, part, cells: cells.length, from: centre, to: centre };
}

/** Whether the change is one that `screenChanges` gives. */
export function isOfThings({ kind, name, from_path, to_path }: GridChange): boolean {
  return Boolean(from_path ?? to_path) || (kind === "alter" && name === SCENERY);
}

/** For each free thing, what it runs together with for a moment. The two then look like a third, which is no news. */
function hidingsIn(scene: Scene, isFree: (track: Track) => boolean): Map<Track, Track[]> {
  const hides = (cover: Track, track: Track): boolean =>
    !isFree(cover) && cover.things.every((thing, frame) => !thing || !track.things[frame]);
  const gapped = scene.filter((track) => isFree(track) && track.things.includes(undefined));
  return new Map(gapped.map((track) => [track, encounterOf(scene, track).filter((other) => hides(other, track))]));
}

export function thingClauses(leaf: SpatialLeaf, changes: GridChange[], causal: boolean): Clause[] {
  return changes.map((change) => ({ tell: () => (causal ? cause : condition)(leaf, change), count: 1 }));
}

function condition(leaf: SpatialLeaf, change: GridChange): string {
  const { name, from, to, from_path: was = [], to_path: would = [] } = change;
  const subject = subjectOf(leaf, change);
  if (change.kind === "alter") return `${subject} had been different`;
  if (!to) return `${subject} had ${was.at(-1) ? "not been there" : "gone earlier"}`;
  const [place, motion] = [region(leaf.grid, to), motionOf(would)];
  if (!would.at(-1)) {
    if (!from) return `${placed(indefinite(name), place)} had just gone`;
    return `${subject} had ${was.at(-1) ? "just gone" : `last been ${shiftOf(from, to) || "seen at another time"}`}`;
  }
  if (isNew(would) && !isNew(was)) {
    return `${from ? subject : indefinite(name)} had only just appeared, ${place}`;
  }
  if (!from) return `there had been ${placed(indefinite(name), place)}${motion && `, ${motion}`}`;
  if (!was.at(-1)) return `${subject} had still been there, ${place}`;
  const [shift, turn] = [shiftOf(from, to), motion === motionOf(was) ? "" : motion];
  if (shift) return `${subject} had been ${shift}${turn && `, ${turn}`}`;
  return `${subject} had ${turn ? `been ${turn}` : paceOf(was, would)}`;
}

function cause(leaf: SpatialLeaf, change: GridChange): string {
  const { name, from, to, from_path: was = [], to_path: would = [] } = change;
  const subject = subjectOf(leaf, change);
  if (change.kind === "alter") return `${subject} was as it was`;
  if (!from) return `there was no ${placed(name, region(leaf.grid, to ?? [0, 0]))}`;
  if (!was.at(-1)) return `${subject} had just gone`;
  if (!to || !would.at(-1)) return `${subject} was there`;
  const [motion, other] = [motionOf(was), motionOf(would)];
  const turn = motion && other && motion !== other ? `${motion} rather than ${other}` : "";
  const shift = shiftOf(from, to);
  if (shift) return `${subject} was ${turn && `${turn} and was `}not ${shift}`;
  return `${subject} ${turn ? `was ${turn}` : `had not ${paceOf(was, would)}`}`;
}

/** A description may hold a place already. */
function placed(name: string, place: string): string {
  return / thing (at|in|on) the /.test(name) ? name : `${name} ${place}`;
}

/** It is in the newest frame, and not in the one before. */
function isNew(path: Path): boolean {
  return path.length > 1 && Boolean(path.at(-1)) && !path.at(-2);
}

function subjectOf({ grid }: SpatialLeaf, { kind, name, from, one_of_several: several }: GridChange): string {
  return (several || kind === "alter") && from ? `the ${placed(name, region(grid, from))}` : `the ${name}`;
}

/** "higher and further left (by 12 and 5 pixels)". Empty if it ends in the same place. */
function shiftOf(from: Cell, to: Cell, [higher, lower] = ["higher", "lower"]): string {
  const offsets = [to[0] - from[0], to[1] - from[1]];
  const [down, right] = offsets.map((offset, axis) =>
    Math.abs(offset) < SLIGHT * Math.abs(offsets[1 - axis]) ? 0 : offset,
  );
  const ways = [down && (down < 0 ? higher : lower), right && (right < 0 ? "further left" : "further right")];
  const amounts = [down, right].filter(Boolean).map(Math.abs);
  if (amounts.length === 0) return "";
  const by = amounts[0] === amounts[1] ? `${pixels([amounts[0]])} each` : pixels(amounts);
  return `${ways.filter(Boolean).join(" and ")} (by ${by})`;
}

function pixels(amounts: number[]): string {
  return `${amounts.join(" and ")} ${String(amounts) === "1" ? "pixel" : "pixels"}`;
}

/** In pixels down and right, over its last step. Undefined if that cannot be seen. */
function velocityOf(path: Path): Cell | undefined {
  const [last, before] = [path.at(-1), path.at(-2)];
  return last && before ? [last[0] - before[0], last[1] - before[1]] : undefined;
}

/** "moving up and to the left". Empty if that cannot be seen. */
function motionOf(path: Path): string {
  const velocity = velocityOf(path);
  if (!velocity) return "";
  const [down, right] = velocity.map((speed) => (Math.abs(speed) < STILL ? 0 : speed));
  const ways = [
    down ? (down < 0 ? "up" : "down") : [],
    right ? (right < 0 ? "to the left" : "to the right") : [],
  ].flat();
  return ways.length > 0 ? `moving ${listed(ways)}` : "standing still";
}

/** For two paths that end in one place, going one way. It follows "had". */
function paceOf(was: Path, would: Path): string {
  if (was.length === 1) return "looked slightly different";
  const [before, after] = [was, would].map((path) => Math.hypot(...(velocityOf(path) ?? [0, 0])));
  if (Math.abs(after - before) >= STILL) return `been moving ${after > before ? "faster" : "more slowly"}`;
  const frame = was.findIndex((centre, i) => String(centre?.map(Math.round)) !== String(would[i]?.map(Math.round)));
  const [from, to] = [was[frame], would[frame]].map((centre) => centre?.map(Math.round) as Cell | undefined);
  if (from && to) return `come from ${shiftOf(from, to, ["higher up", "lower down"])}`;
  return frame < 0 ? "taken a slightly different path" : `appeared ${from ? "later" : "earlier"}`;
}

function endOf(path: Path): Cell {
  return path.findLast((centre) => centre)?.map(Math.round) as Cell;
}

/** Where a thing has run together with another, it is placed within the two, as near as can be to where it was seen. */
function pathOf(track: Track, covers: Track[] = []): Path {
  const rounded = (value: number): number => Math.round(10 * value) / 10;
  const within = (at: number, before: number, after: number, first: number, last: number): number =>
    Math.max(first + before, Math.min(last - after, at));
  return track.things.map((own, frame) => {
    if (own) return [rounded(own.y), rounded(own.x)];
    const cover = covers.find(({ things }) => things[frame])?.things[frame];
    if (!cover) return null;
    const { y, x, top, left, bottom, right } = track.things.slice(0, frame).findLast(Boolean) ?? latestOf(track);
    return [
      rounded(within(y, y - top, bottom - y, cover.top, cover.bottom)),
      rounded(within(x, x - left, right - x, cover.left, cover.right)),
    ];
  });
}
