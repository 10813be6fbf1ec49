// One observation of a screen, and the scenes that could stand in its place: as edits, and whether they are possible.

import type { Frame } from "@elsewise/gym";
import { amend, Canvas, type Edit, NO_EDIT, only } from "../../library/edit.ts";
import type { Catalogue } from "./rules.ts";
import { differencesOf, encounterOf, keyOf, type Match, replaced, type Scene, type Track, without } from "./tracks.ts";

export class Stage {
  /** The scene of the origin. */
  readonly home: Scene;
  private readonly catalogue: Catalogue;
  private readonly origin: Frame;
  private readonly keepsCompany: (scene: Scene) => boolean;
  private readonly ownEncounters: Set<number>;
  /** Reading a scene from pixels takes a pass over the screen, which an edit that was made from one is spared. */
  private readonly scenes = new WeakMap<Edit, Scene>();
  private canvas?: Canvas;

  constructor(catalogue: Catalogue, origin: Frame) {
    [this.catalogue, this.origin] = [catalogue, origin];
    this.home = catalogue.sceneOf(origin);
    this.keepsCompany = catalogue.company.judgeFor(this.home);
    this.ownEncounters = new Set(this.home.map((track) => keyOf(encounterOf(this.home, track))));
  }

  readonly owns = (position: number): boolean => {
    const { offset, size } = this.catalogue.screen.leaf;
    return position >= offset && position < offset + size;
  };

  show(edit: Edit): Frame {
    return (this.canvas ??= new Canvas(this.origin)).show(edit);
  }

  sceneOf(edit: Edit): Scene {
    const known = this.scenes.get(edit);
    const scene = known ?? (edit.at.some(this.owns) ? this.catalogue.sceneOf(this.show(edit)) : this.home);
    this.scenes.set(edit, scene);
    return scene;
  }

  /** Shows the scene, and keeps what `base` does to other leaves. */
  editOf(base: Edit, scene: Scene): Edit {
    const { positions, background, leaf, scratch } = this.catalogue.screen;
    const written: number[] = [];
    const paint = ({ things }: Track, erase: boolean): void =>
      things.forEach((thing, frame) => {
        for (let i = 0; thing && i < thing.elements.length; i++) {
          const position = positions[frame][thing.elements[i]];
          scratch[position] = erase ? background[position] : thing.values[i];
          written.push(position);
        }
      });
    for (const track of without(this.home, scene)) paint(track, true);
    for (const track of without(scene, this.home)) paint(track, false);
    const own: Edit = { at: [], to: [] };
    const sorted = new Uint32Array(written).sort();
    for (let i = 0; i < sorted.length; i++) {
      const position = sorted[i];
      if (position === sorted[i + 1] || scratch[position] === this.origin[leaf.offset + position]) continue;
      own.at.push(leaf.offset + position);
      own.to.push(scratch[position]);
    }
    const rest = base.at.every(this.owns) ? undefined : only(base, (position) => !this.owns(position));
    const edit = rest ? amend(this.origin, rest, own.at, own.to) : own;
    this.scenes.set(edit, scene);
    return edit;
  }

  /**
   * Each free thing takes a path that one of its sort has taken, and meets just what it met there. Scenery stays as it
   * is, and all keep recorded company.
   */
  isPossible(scene: Scene): boolean {
    const { isFree, encounters } = this.catalogue;
    const isKnown = (met: Scene): boolean => this.ownEncounters.has(keyOf(met)) || encounters.has(keyOf(met));
    const mayGo = (track: Track): boolean =>
      isFree(track) || (isFleeting(track) && encounterOf(this.home, track).some(isFree));
    return (
      without(this.home, scene).every(mayGo) &&
      without(scene, this.home).every(isFree) &&
      scene.every((track) => !isFree(track) || isKnown(encounterOf(scene, track))) &&
      this.keepsCompany(scene)
    );
  }

  /** The positions of each change of an edit. Things that meet, or take each other's place, are one change. */
  piecesOf(edit: Edit): number[][] {
    const scene = this.sceneOf(edit);
    let pieces: { met: Scene; at: number[] }[] = [];
    for (const match of differencesOf(this.home, scene)) {
      const [from, to] = match;
      const met = [...(from ? encounterOf(this.home, from) : []), ...(to ? encounterOf(scene, to) : [])];
      const at = new Set(this.editOf(NO_EDIT, replaced(this.home, [match])).at);
      const joined = pieces.filter(
        (one) => one.met.some((track) => met.includes(track)) || one.at.some((p) => at.has(p)),
      );
      const whole = {
        met: met.concat(...joined.map((one) => one.met)),
        at: [...at, ...joined.flatMap((one) => one.at)],
      };
      pieces = [...pieces.filter((one) => !joined.includes(one)), whole];
    }
    return pieces.map(({ at }) => at);
  }

  /** The scene with some tracks taken from a neighbour: those alone if that is possible, or else with all that they meet. */
  exchanged(scene: Scene, neighbour: Scene, chosen: Match[]): Scene | undefined {
    const plain = replaced(scene, chosen);
    if (this.isPossible(plain)) return plain;
    const met = chosen.flatMap(([from, to]) => [
      ...(from ? encounterOf(scene, from) : []),
      ...(to ? encounterOf(neighbour, to) : []),
    ]);
    const others = differencesOf(plain, neighbour).filter((match) =>
      match.some((track) => track && met.includes(track)),
    );
    const wider = others.length > 0 ? replaced(plain, others) : undefined;
    return wider && this.isPossible(wider) ? wider : undefined;
  }
}

/** Two things that run together look like a third, but only for a moment. */
function isFleeting({ things }: Track): boolean {
  return things.length === 1 || things.includes(undefined);
}
