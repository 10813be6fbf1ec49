// Edits of an image too small to be a screen: a few connected regions, each plain to see, taken from another frame.
// Faint noise over many pixels can move an agent too, but it is an adversarial example and explains nothing.

import { cellIndex, type Frame, regionsOf } from "@elsewise/gym";
import { amend, Canvas, type Edit, NO_EDIT, only } from "../../library/edit.ts";
import type { Editor, EditorContext, Emit } from "../editor.ts";
import { snap } from "../../library/profile.ts";
import { changedCells, spatial } from "../spatial/cells.ts";

/** A pixel is changed visibly when a layer moves by this share of the widest layer's range. */
const VISIBLE = 0.1;
const MOST_REGIONS = 4;
/** A region covers at least this share of the image. */
const SMALLEST_REGION = 1 / 1024;

export const REGION_SETTINGS = {
  /** Random crops tried of what another frame has. More finds smaller regions, for more screening. */
  windows: 12,
  /** Recorded frames that regions are taken from when growing. More finds other regions, for more screening. */
  sources: 4,
};

export type RegionSettings = typeof REGION_SETTINGS;

export function regionEditor(
  { library, origin, random }: EditorContext,
  settings: RegionSettings,
  index: number,
): Editor {
  const leaf = spatial(library.layout.leaves[index]);
  const { grid } = leaf;
  const { height, width } = grid;
  const layers = [...grid.layerOffsets.keys()];
  const widest = Math.max(...library.cases.profile[index].map(({ low, high }) => high - low));
  const canvas = new Canvas(origin);
  const owns = (position: number): boolean => position >= leaf.offset && position < leaf.offset + leaf.size;
  const others = (edit: Edit): Edit => only(edit, (position) => !owns(position));
  const valueIn = (frame: Frame, cell: number, layer: number): number =>
    snap(library.cases.profile[index][layer], leaf.dtype, frame[cellIndex(leaf, grid, cell, layer)]);

  /** The largest connected regions in which a frame differs visibly from the origin, within the cells that pass. */
  function visibleRegions(frame: Frame, inside: (y: number, x: number) => boolean = () => true): number[][] {
    const open = new Set<number>();
    for (let cell = 0; cell < height * width; cell++) {
      const visible = (layer: number): boolean => {
        const position = cellIndex(leaf, grid, cell, layer);
        return Math.abs(frame[position] - origin[position]) > VISIBLE * widest;
      };
      if (inside(Math.floor(cell / width), cell % width) && layers.some(visible)) open.add(cell);
    }
    const regions = regionsOf(grid, open, "sides").filter(({ length }) => length >= SMALLEST_REGION * height * width);
    return regions.sort((a, b) => b.length - a.length).slice(0, MOST_REGIONS);
  }

  function pasted(base: Edit, frame: Frame, cells: number[]): Edit {
    const writes = cells.flatMap((cell) =>
      layers.map((layer) => [cellIndex(leaf, grid, cell, layer), valueIn(frame, cell, layer)]),
    );
    writes.sort((a, b) => a[0] - b[0]);
    return amend(
      origin,
      base,
      writes.map(([position]) => position),
      writes.map(([, value]) => value),
    );
  }

  /** All regions, each alone, all but each, and what falls inside random windows around them. */
  function emitCrops(base: Edit, frame: Frame, emit: Emit): void {
    const regions = visibleRegions(frame);
    const choices = [regions, ...regions.flatMap((region) => [[region], regions.filter((other) => other !== region)])];
    for (let i = 0; i < settings.windows && regions.length > 0; i++) {
      const cells = regions.flat();
      const [ys, xs] = [cells.map((cell) => Math.floor(cell / width)), cells.map((cell) => cell % width)].map(
        (along) => {
          const [low, high] = [along.reduce((a, b) => Math.min(a, b)), along.reduce((a, b) => Math.max(a, b))];
          const trim = (): number => (high - low + 1) * 0.6 * random.uniform() ** 2;
          return [Math.floor(low + trim()), Math.ceil(high - trim())];
        },
      );
      choices.push(visibleRegions(frame, (y, x) => y >= ys[0] && y <= ys[1] && x >= xs[0] && x <= xs[1]));
    }
    for (const choice of choices) emit(pasted(base, frame, choice.flat()));
  }

  const repair = (edit: Edit): Edit => {
    const frame = canvas.show(edit);
    return pasted(others(edit), frame, visibleRegions(frame).flat());
  };

  return {
    grow(base, _, limit, emit) {
      for (let i = 0; i < Math.min(settings.sources, limit / settings.windows); i++)
        emitCrops(base, library.frame(random.integer(library.count)), emit);
    },
    shrink: (edit, _, emit) => emitCrops(others(edit), canvas.show(edit), emit),
    borrow: (source, emit) => emitCrops(NO_EDIT, source, emit),
    repair,
    pieces: (edit) =>
      regionsOf(grid, changedCells(leaf, origin, canvas.show(edit)), "corners").map((cells) =>
        cells.flatMap((cell) => layers.map((layer) => cellIndex(leaf, grid, cell, layer))),
      ),
    isPossible: (edit) => repair(edit).at.length === edit.at.length,
  };
}
