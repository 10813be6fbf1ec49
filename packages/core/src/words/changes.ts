// The differences between two frames, as a person would name them.

import type { Change } from "@elsewise/client";
import type { Frame, Layout } from "@elsewise/gym";
import { differ, gridChanges } from "../kinds/grid/changes.ts";
import { imageChanges, isImage } from "../kinds/image/changes.ts";
import { type GridLeaf, isGrid, populationsOf } from "../kinds/grid/things.ts";

/** Empty only when the frames are equal. */
export function changesBetween(layout: Layout, before: Frame, after: Frame): Change[] {
  const changes: Change[] = [];
  for (const leaf of layout.leaves) {
    if (!isGrid(leaf)) {
      for (let i = 0; i < leaf.size; i++) {
        const [from, to] = [before[leaf.offset + i], after[leaf.offset + i]];
        if (differ(from, to)) changes.push({ kind: "feature", name: leaf.features[i].name, from, to });
      }
      continue;
    }
    const cells = changedCells(leaf, before, after);
    if (cells.length === 0) continue;
    const populations = populationsOf(leaf, [before, after]);
    const found =
      isImage(leaf) && populations.length < 3
        ? imageChanges(leaf, before, after, cells)
        : gridChanges(leaf, populations, before, after, cells);
    for (const change of found) changes.push(change);
  }
  return changes;
}

function changedCells({ offset, size, grid }: GridLeaf, before: Frame, after: Frame): number[] {
  const cells = new Set<number>();
  const { cellStride, height, width } = grid;
  for (let i = offset; i < offset + size; i++) {
    if (differ(before[i], after[i])) cells.add(Math.floor((i - offset) / cellStride) % (height * width));
  }
  return [...cells].sort((a, b) => a - b);
}
