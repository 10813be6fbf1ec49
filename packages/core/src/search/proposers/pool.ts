// Pools the savings of several proposals that were each made by undoing something in one answer.
// An answer with many needless changes would otherwise lose only one or two of them a round.

import type { Frame } from "@elsewise/gym";
import { amend, type Edit } from "../../library/edit.ts";
import type { Screened, Verdict } from "../candidate.ts";
import type { Problem } from "../problem.ts";

/** The answer with ever more of the savings: first those that the model expects to cost the least of its slack. */
export function* pooled(
  { origin, world }: Problem,
  parent: Verdict,
  children: Screened[],
  most: number,
): Generator<Edit> {
  const price = ({ slack, cost }: Screened): number => (parent.slack - slack) / (parent.cost - cost);
  const savings = children.filter(({ cost }) => cost < parent.cost).sort((a, b) => price(a) - price(b));
  const touched = new Set<number>();
  let { edit } = parent;
  let tried = 0;
  for (const child of savings) {
    if (tried === most) return;
    const { at, to } = difference(origin, parent.edit, child.edit);
    if (at.some((position) => touched.has(position))) continue;
    const smaller = amend(origin, edit, at, to);
    tried++;
    if (!world.allows(smaller)) continue;
    for (const position of at) touched.add(position);
    edit = smaller;
    yield edit;
  }
}

/** What must be written over one edit to make another. */
function difference(origin: Frame, from: Edit, to: Edit): Edit {
  const [before, after] = [from, to].map((edit) => new Map(edit.at.map((position, i) => [position, edit.to[i]])));
  const at = [...new Set([...from.at, ...to.at])].filter((position) => before.get(position) !== after.get(position));
  at.sort((a, b) => a - b);
  return { at, to: at.map((position) => after.get(position) ?? origin[position]) };
}
