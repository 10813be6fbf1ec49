// The kinds of observation. This is the only list of them.

import type { Columns, Layout } from "@elsewise/gym";
import { type Cases, Library } from "../library/library.ts";
import type { Network } from "./autoencoder.ts";
import { cellsNetwork } from "./grid/autoencoder.ts";
import { grid } from "./grid/index.ts";
import { image } from "./image/index.ts";
import type { Kind } from "./kind.ts";
import { patchesNetwork } from "./spatial/patches.ts";
import { vectorNetwork } from "./vector/autoencoder.ts";
import { vector } from "./vector/index.ts";

/** A leaf is of the first kind that recognises it. */
const BY_NAME = { image, grid, vector };

export const KINDS: Record<string, Kind> = BY_NAME;

export type KindSettings = { [Name in keyof typeof BY_NAME]: (typeof BY_NAME)[Name]["settings"] };

export const KIND_SETTINGS = Object.fromEntries(
  Object.entries(KINDS).map(([name, { settings }]) => [name, settings]),
) as KindSettings;

/** By the name that a part's design gives. A model is trained by the plan of the first that it uses. */
export const NETWORKS: Record<string, Network> = {
  patches: patchesNetwork,
  cells: cellsNetwork,
  vector: vectorNetwork,
};

/** The name of each leaf's kind, judged from some frames. */
export function kindsOf({ leaves }: Layout, sample: Columns): string[] {
  return leaves.map((leaf, i) => Object.keys(KINDS).filter((name) => KINDS[name].recognises(leaf, sample[i]))[0]);
}

/** The kinds that occur, each with its leaves. Vectors come first, as they do in sentences and in the model. */
export function byKind(kinds: readonly string[]): { name: string; kind: Kind; leaves: number[] }[] {
  return Object.entries(KINDS)
    .reverse()
    .map(([name, kind]) => ({ name, kind, leaves: [...kinds.keys()].filter((leaf) => kinds[leaf] === name) }))
    .filter(({ leaves }) => leaves.length > 0);
}

export function libraryOf(layout: Layout, cases: Cases): Library {
  return new Library(layout, cases, KINDS);
}

/** Whether some of the positions lie in a leaf whose edits only the agent can vouch for. */
export function needsAgent({ layout, cases }: Library, positions: readonly number[]): boolean {
  return layout.leaves.some(
    ({ offset, size }, leaf) =>
      KINDS[cases.kinds[leaf]].needsAgent && positions.some((at) => at >= offset && at < offset + size),
  );
}
