// The differences between two frames, as a person would name them.

import type { Change } from "@elsewise/client";
import { columnsOf, type Frame, type Layout } from "@elsewise/gym";
import { KINDS, kindsOf } from "../kinds/index.ts";

/** Empty only when the frames are equal. Without `kinds`, each leaf's is recognised from the two frames. */
export function changesBetween(
  layout: Layout,
  before: Frame,
  after: Frame,
  kinds: readonly string[] = kindsOf(layout, columnsOf(layout, [before, after])),
): Change[] {
  return layout.leaves.flatMap((leaf, i) => KINDS[kinds[i]].changes(leaf, before, after));
}
