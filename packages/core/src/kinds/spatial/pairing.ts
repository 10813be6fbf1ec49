// Joins things that vanished to things that appeared: one took another's place, or one moved.

import type { GridChange } from "@elsewise/client";
import type { Cell } from "./cells.ts";

/** With more pairs than this to choose from, the scene was redrawn, and nothing in it can be said to have moved. */
const MOST_PAIRS = 4096;

export function paired(changes: GridChange[]): GridChange[] {
  const gone = changes.filter(({ kind }) => kind === "vanish");
  const come = changes.filter(({ kind }) => kind === "appear");
  if (gone.length * come.length > MOST_PAIRS) return changes;

  const pairs: { old: GridChange; fresh: GridChange; cost: number }[] = [];
  for (const old of gone) {
    for (const fresh of come) {
      if (old.player !== fresh.player) continue;
      const gap = distance(old.from, fresh.to);
      const alike = Math.max(old.cells, fresh.cells) <= 1.5 * Math.min(old.cells, fresh.cells);
      if (alike && (old.name === fresh.name ? gap > 0 : gap === 0)) pairs.push({ old, fresh, cost: gap });
    }
  }
  const fates = new Map<GridChange, GridChange | undefined>();
  for (const { old, fresh, cost } of pairs.sort((a, b) => a.cost - b.cost)) {
    if (fates.has(old) || fates.has(fresh)) continue;
    const joined = { ...old, to: fresh.to };
    fates.set(old, cost > 0 ? { ...joined, kind: "move" } : { ...joined, kind: "alter", becomes: fresh.name });
    fates.set(fresh, undefined);
  }
  return changes.flatMap((change) => (fates.has(change) ? (fates.get(change) ?? []) : change));
}

function distance(a: Cell | undefined, b: Cell | undefined): number {
  return a && b ? Math.hypot(a[0] - b[0], a[1] - b[1]) : NaN;
}
