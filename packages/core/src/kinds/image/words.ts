// Changes to a screen, thing by thing, and the clauses that tell them: "the ball had been higher (by 12 pixels)".

import type { GridChange } from "@elsewise/client";
import type { Frame } from "@elsewise/gym";
import { indefinite, listed } from "../../english/grammar.ts";
import type { Clause } from "../kind.ts";
import type { Cell, SpatialLeaf } from "../spatial/cells.ts";
import { region } from "../spatial/places.ts";
import { lookOf } from "./looks.ts";
import type { Catalogue } from "./rules.ts";
import { differencesOf, encounterOf, latestOf, type Scene, type Track } from "./tracks.ts";

type Path = NonNullable<GridChange["from_path"]>;

/** In pixels a step: anything slower stands still. */
const STILL = 0.3;

/** `leaf` lends the user's names for things. */
export function screenChanges(leaf: SpatialLeaf, catalogue: Catalogue, before: Frame, after: Frame): GridChange[] {
  const { screen, movers, isFree } = catalogue;
  const names = new Map(leaf.features.flatMap(({ words }) => Object.entries(words?.things ?? {})));
  const [from, to] = [catalogue.sceneOf(before), catalogue.sceneOf(after)];
  const lookOfTrack = (track: Track): string => movers.get(track.sort)?.name ?? lookOf(screen, latestOf(track));
  const [hiddenBefore, hiddenAfter] = [from, to].map((scene) => hidingsIn(scene, isFree));
  const covers = [...hiddenBefore.values(), ...hiddenAfter.values()].flat();
  const differences = differencesOf(from, to);
  const told = differences.filter((match) => !match.every((track) => !track || covers.includes(track)));
  return (told.length > 0 ? told : differences).map(([was, would]): GridChange => {
    const track = (was ?? would) as Track;
    const look = lookOfTrack(track);
    const cells = new Set(latestOf(track).elements.map((element) => Math.floor(element / screen.channels))).size;
    const several = !isFree(track) || from.filter((other) => isFree(other) && lookOfTrack(other) === look).length > 1;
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
  if (!to) return `${subject} had ${was.at(-1) ? "not been there" : "gone earlier"}`;
  const [place, motion] = [region(leaf.grid, to), motionOf(would)];
  if (!would.at(-1)) {
    if (!from) return `${indefinite(name)} ${place} had just gone`;
    return `${subject} had ${was.at(-1) ? "just gone" : `last been ${shiftOf(from, to) || "seen at another time"}`}`;
  }
  if (isNew(would) && !isNew(was)) {
    return `${from ? subject : indefinite(name)} had only just appeared, ${place}`;
  }
  if (!from) return `there had been ${indefinite(name)} ${place}${motion && `, ${motion}`}`;
  if (!was.at(-1)) return `${subject} had still been there, ${place}`;
  const [shift, turn] = [shiftOf(from, to), motion === motionOf(was) ? "" : motion];
  if (shift) return `${subject} had been ${shift}${turn && `, ${turn}`}`;
  return `${subject} had ${turn ? `been ${turn}` : paceOf(was, would)}`;
}

function cause(leaf: SpatialLeaf, change: GridChange): string {
  const { name, from, to, from_path: was = [], to_path: would = [] } = change;
  const subject = subjectOf(leaf, change);
  if (!from) return `there was no ${name} ${region(leaf.grid, to ?? [0, 0])}`;
  if (!was.at(-1)) return `${subject} had just gone`;
  if (!to || !would.at(-1)) return `${subject} was there`;
  const [motion, other] = [motionOf(was), motionOf(would)];
  const turn = motion && other && motion !== other ? `${motion} rather than ${other}` : "";
  const shift = shiftOf(from, to);
  if (shift) return `${subject} was ${turn && `${turn} and was `}not ${shift}`;
  return `${subject} ${turn ? `was ${turn}` : `had not ${paceOf(was, would)}`}`;
}

/** It is in the newest frame, and not in the one before. */
function isNew(path: Path): boolean {
  return path.length > 1 && Boolean(path.at(-1)) && !path.at(-2);
}

function subjectOf({ grid }: SpatialLeaf, { name, from, one_of_several: several }: GridChange): string {
  return several && from ? `the ${name} ${region(grid, from)}` : `the ${name}`;
}

/** "higher and further left (by 12 and 5 pixels)". Empty if it ends in the same place. */
function shiftOf(from: Cell, to: Cell, [higher, lower] = ["higher", "lower"]): string {
  const [down, right] = [to[0] - from[0], to[1] - from[1]];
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

function pathOf({ things }: Track, covers: Track[] = []): Path {
  const rounded = (value: number): number => Math.round(10 * value) / 10;
  return things.map((own, frame) => {
    const thing = own ?? covers.find((cover) => cover.things[frame])?.things[frame];
    return thing ? [rounded(thing.y), rounded(thing.x)] : null;
  });
}
