// Edits of a screen: whole things move, appear or vanish through every frame of a stack, along recorded paths.

import type { Frame } from "@elsewise/gym";
import { distanceOf as odiffOf, type Edit, NO_EDIT } from "../../library/edit.ts";
import type { SparseLeaf } from "../../library/frames.ts";
import { Nearest } from "../../library/nearest.ts";
import type { Editor, EditorContext, Emit } from "../editor.ts";
import { type Exchange, exchangesFor } from "./exchanges.ts";
import { screenHistories } from "./histories.ts";
import { centresOf, costOf, distanceOf } from "./paths.ts";
import type { Catalogue } from "./rules.ts";
import { Stage } from "./stage.ts";
import { steerableRows } from "./steerable.ts";
import { differencesOf, type Match, replaced, type Scene, type Track } from "./tracks.ts";

export const SCREEN_SETTINGS = {
  /** Recorded paths that a round tries for each thing and cost. More finds nearer answers, for more screening. */
  exchanges: 3,
  /** Paths that a round tries for each thing when it grows or shrinks an edit. The same trade. */
  paths: 12,
};

export type ScreenSettings = typeof SCREEN_SETTINGS;

/** Exchanges are lined up for this many rounds. */
const EXCHANGE_ROUNDS = 4;
/** Paths that are tried for each that is wanted, since many do not fit the rest of the scene. */
const TRIES = 3;
/** A decoded pixel this near to the background, as a share of the range, is background. */
const FAINT = 0.15;

export function screenEditor(
  { library, origin, random, isFree }: EditorContext,
  settings: ScreenSettings,
  index: number,
  catalogue: Catalogue,
): Editor {
  const { screen, paths, movers } = catalogue;
  const stage = new Stage(catalogue, origin);
  const { home } = stage;
  const nowhere = centresOf({ things: screen.positions.map(() => undefined) });
  const neighbours = new Map<number, Scene>();
  let exchanges: Exchange[][] | undefined;

  function neighbourAt(row: number): Scene {
    const stored = library.cases.frames.leaves[index] as SparseLeaf;
    const neighbour = neighbours.get(row) ?? catalogue.sceneIn(screen.pixelsOfRow(stored, row));
    neighbours.set(row, neighbour);
    return neighbour;
  }

  /** Returns whether there was a scene that the constraints leave free. */
  function offer(base: Edit, scene: Scene | undefined, emit: Emit): boolean {
    const edit = scene && stage.editOf(base, scene);
    if (!edit?.at.every(isFree)) return false;
    emit(edit);
    return true;
  }

  function taking(scene: Scene, row: number, swaps: Exchange["swaps"]): Scene | undefined {
    const neighbour = neighbourAt(row);
    const chosen = swaps.map(([track, key]): Match => [track, neighbour.find((other) => other.key === key)]);
    return stage.exchanged(scene, neighbour, chosen);
  }

  /** Offers up to `count` of the paths in place of a track, in their order. */
  function reroute(base: Edit, track: Track | undefined, options: number[], count: number, emit: Emit): void {
    const scene = stage.sceneOf(base);
    for (const path of options.slice(0, TRIES * count)) {
      const taken = taking(scene, catalogue.rowOf(path), [[track, paths.keys[path]]]);
      if (offer(base, taken, emit) && --count <= 0) return;
    }
  }

  /** A decoded frame is read as the recorded one that is nearest to what can be made out in it. */
  function recordedLike(source: Frame): Scene {
    const { low, high } = library.cases.profile[index][0];
    const { offset } = screen.leaf;
    const plain = source.slice();
    let blurred = false;
    screen.background.forEach((value, position) => {
      const shown = source[offset + position];
      if (shown === value || Math.abs(shown - value) > FAINT * (high - low)) return;
      plain[offset + position] = value;
      blurred ||= !Number.isInteger(shown);
    });
    const scene = blurred ? undefined : catalogue.sceneOf(source);
    return scene?.some(catalogue.isFree) ? scene : neighbourAt(library.nearest(plain, 1)[0].row);
  }

  /** Each thing of another scene alone, all but each, and all. */
  function borrowings(neighbour: Scene): Scene[] {
    const all = differencesOf(home, neighbour).filter(([from, to]) => movers.has((from ?? to)?.sort ?? -1));
    const choices = [...all.map((match) => [match]), ...(all.length > 1 ? [all] : [])];
    if (all.length > 2) choices.push(...all.map((match) => all.filter((other) => other !== match)));
    return choices.map((chosen) => stage.exchanged(home, neighbour, chosen)).filter((scene) => scene !== undefined);
  }

  const isPossible = (edit: Edit): boolean => stage.isPossible(stage.sceneOf(edit));

  return {
    grow(base, room, limit, emit) {
      const scene = stage.sceneOf(base);
      const still = scene.filter((track) => catalogue.isFree(track) && home.some(({ key }) => key === track.key));
      const lacking = [...movers.keys()].filter((sort) => !scene.some((track) => track.sort === sort));
      const count = Math.min(settings.paths, limit / (still.length + lacking.length));
      for (const [track, sort] of [
        ...still.map((t) => [t, t.sort] as const),
        ...lacking.map((s) => [undefined, s] as const),
      ]) {
        const [bulk, own] = [catalogue.moverOf(sort), track ? centresOf(track) : nowhere];
        const affordable = catalogue.pathsOf(sort).filter((path) => costOf(bulk, own, paths, path) <= room);
        const drawn = Array.from({ length: affordable.length && TRIES * count }, () => random.pick(affordable));
        reroute(base, track, drawn, count, emit);
        if (track) offer(base, stage.exchanged(scene, [], [[track, undefined]]), emit);
      }
    },
    exchange(slackOf, room, emit) {
      exchanges ??= exchangesFor(catalogue, home, slackOf, EXCHANGE_ROUNDS * settings.exchanges);
      for (const group of exchanges) {
        for (let offered = 0; offered < settings.exchanges;) {
          const next = group.shift();
          if (!next) break;
          if (next.cost < room && offer(NO_EDIT, taking(home, next.row, next.swaps), emit)) offered++;
        }
      }
    },
    shrink(edit, _, emit) {
      const scene = stage.sceneOf(edit);
      // A whole recorded frame may have other scenery too, and then no smaller edit is possible until that is undone.
      if (!stage.isPossible(scene)) return borrowings(scene).forEach((smaller) => offer(edit, smaller, emit));
      for (const [was, now] of differencesOf(home, scene)) {
        offer(edit, stage.exchanged(scene, home, [[now, was]]), emit);
        const bulk = movers.get((was ?? now)?.sort ?? -1);
        if (!bulk) continue;
        const [own, moved] = [was, now].map((track) => (track ? centresOf(track) : nowhere));
        const cost = odiffOf(library.metric, origin, stage.editOf(NO_EDIT, replaced(home, [[was, now]])));
        const cheaper = catalogue.pathsOf(bulk.sort).filter((path) => costOf(bulk, own, paths, path) < 0.9 * cost);
        const gaps = cheaper.map((path) => distanceOf(moved, paths, path, screen.leaf.grid.width / 4));
        const nearest = new Nearest(TRIES * settings.paths);
        gaps.forEach((gap, i) => gap < nearest.reach && nearest.offer(cheaper[i], gap));
        reroute(
          edit,
          now,
          nearest.found.map(({ row: path }) => path),
          settings.paths,
          emit,
        );
      }
    },
    ...(screen.positions.length === 1 && {
      histories: (frames, slackOf) => screenHistories(library, index, catalogue, frames, slackOf),
      steerable: (slackOf) => steerableRows(library, catalogue, origin, slackOf),
    }),
    borrow(source, emit) {
      for (const scene of borrowings(recordedLike(source))) offer(NO_EDIT, scene, emit);
    },
    repair(edit) {
      if (edit.at.length < screen.leaf.size / 4 && isPossible(edit)) return edit;
      const scenes = borrowings(recordedLike(stage.show(edit)));
      const changes = (scene: Scene): number => differencesOf(home, scene).length;
      return stage.editOf(edit, scenes.sort((a, b) => changes(b) - changes(a))[0] ?? home);
    },
    isPossible,
    pieces: (edit) => stage.piecesOf(edit),
  };
}
