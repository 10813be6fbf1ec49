// The differences between two frames, as a person would name them.

import type { Change } from "@elsewise/client";
import { columnsOf, type Frame, type Layout, locate } from "@elsewise/gym";
import { KINDS, kindsOf } from "../kinds/index.ts";
import type { Rules } from "../world/recording.ts";

/**
 * Empty only when the frames are equal. Without `kinds`, each leaf's is recognised from the two frames. Without the
 * recording's `rules`, a screen has no known things, and its changes are patches.
 */
export function changesBetween(
  layout: Layout,
  before: Frame,
  after: Frame,
  kinds: readonly string[] = kindsOf(layout, columnsOf(layout, [before, after])),
  rules: Rules = {},
): Change[] {
  return layout.leaves.flatMap((leaf, i) => KINDS[kinds[i]].changes(leaf, before, after, rules[kinds[i]]));
}

/** The changes, reasons first, with its leader's name on each that follows. `leaders` maps position to position. */
export function withLeaders(layout: Layout, changes: Change[], leaders: Map<number, number>): Change[] {
  const nameOf = (position: number): string => {
    const { leaf, feature } = locate(layout, position);
    return leaf.features[feature].name;
  };
  const names = new Map([...leaders].map(([follower, leader]) => [nameOf(follower), nameOf(leader)]));
  const named = changes.map((change) =>
    change.kind === "feature" && names.has(change.name) ? { ...change, follows: names.get(change.name) } : change,
  );
  return [...named.filter(isReason), ...named.filter((change) => !isReason(change))];
}

/** Whether a change is told and credited: the goals need it, and it does not just follow from another. */
export function isReason(change: Change): boolean {
  return !change.incidental && !(change.kind === "feature" && change.follows !== undefined);
}
