// Changes to a vector, and their clauses.

import type { Change, FeatureChange } from "@elsewise/client";
import type { Feature, Frame, Leaf } from "@elsewise/gym";
import { definite, figure, pastOf } from "../../english/grammar.ts";
import { differ } from "../../library/odiff.ts";
import type { Clause, ClauseContext } from "../kind.ts";

export function featureChanges({ offset, features }: Leaf, before: Frame, after: Frame): FeatureChange[] {
  const changes: FeatureChange[] = [];
  features.forEach(({ name }, i) => {
    const [from, to] = [before[offset + i], after[offset + i]];
    if (differ(from, to)) changes.push({ kind: "feature", name, from, to });
  });
  return changes;
}

/** The largest change comes first. */
export function featureClauses(leaves: Leaf[], changes: readonly Change[], context: ClauseContext): Clause[] {
  const { causal, middle, spread } = context;
  const byName = new Map(changes.filter((change) => change.kind === "feature").map((change) => [change.name, change]));
  const clauses = leaves.flatMap(({ features, offset, dtype }) =>
    features.flatMap((feature, i) => {
      const change = byName.get(feature.name);
      if (!change) return [];
      const deviation = spread?.[offset + i] ?? 0;
      const excess = middle ? change.from - middle[offset + i] : 0;
      const standing = Math.abs(excess) > deviation ? Math.sign(excess) : 0;
      const size = deviation && !feature.categorical ? Math.abs(change.to - change.from) / deviation : 1;
      return { tell: () => featureClause(change, feature, dtype === "bool", causal, standing), count: 1, size };
    }),
  );
  return clauses.sort((a, b) => b.size - a.size);
}

/** `standing` says whether the real value is far above (1) or below (−1) what is usual, or neither (0). */
function featureClause(
  { name, from, to }: FeatureChange,
  { categorical, labels, words }: Feature,
  flag: boolean,
  causal: boolean,
  standing: number,
): string {
  const subject = definite(name);
  const rose = to > from;
  if (categorical) {
    const label = (id: number): string => labels?.[id] ?? (flag ? (id ? "on" : "off") : String(id));
    const own = labels ? undefined : causal ? (rose ? words?.low : words?.high) : rose ? words?.more : words?.less;
    if (own && flag) return own;
    if (causal) return `${subject} ${pastOf(name)} ${label(from)}`;
    return `${subject} had been ${label(to)}${flag && !labels ? "" : ` rather than ${label(from)}`}`;
  }
  if (!causal) return comparison(`${subject} had been`, words, to, from);
  // "Because it was low" is only told of a value that is low. Nor does it "lean far left" while it leans right,
  // however unusually little.
  const directed = words?.lessPositive ?? words?.lessNegative;
  const isExtreme = standing === (rose ? -1 : 1) && !(directed && Math.sign(from) !== standing);
  const own = rose ? words?.low : words?.high;
  if (isExtreme && own) return own;
  if (isExtreme && !(rose ? words?.less : words?.more))
    return `${subject} ${pastOf(name)} ${rose ? "low" : "high"} (${figure(from, to)})`;
  // The counterfactual clause, turned round: both styles then give words, or both give numbers.
  return comparison(`${subject} ${pastOf(name)}`, words, from, to);
}

/** How `value` differs from `other`, in the domain's own words or else after `opening`. */
function comparison(opening: string, words: Feature["words"], value: number, other: number): string {
  const higher = value > other;
  // A pole that still leans left has not "leaned further right".
  const weaker = higher ? value <= 0 && words?.lessNegative : value >= 0 && words?.lessPositive;
  const own = weaker || (higher ? words?.more : words?.less);
  return (
    own ?? `${opening} ${higher ? "higher" : "lower"} (${figure(value, other)} rather than ${figure(other, value)})`
  );
}
