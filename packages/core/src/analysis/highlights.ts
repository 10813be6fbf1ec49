// The highlights of a run's numeric outcomes, from one pass over its steps.

import { type Highlight, Highlighter } from "@elsewise/interestingness";
import type { SeriesBatch } from "./series.ts";

/** By outcome, with up to `count` on each side. One that never varies has none. */
export async function highlightsIn(
  batches: AsyncIterable<SeriesBatch>,
  count: number,
): Promise<Map<string, Highlight[]>> {
  const highlighters = new Map<string, Highlighter>();
  for await (const batch of batches) {
    for (const { name, values } of batch.outcomes.filter(({ categorical }) => !categorical)) {
      const highlighter = highlighters.get(name) ?? new Highlighter(count);
      highlighters.set(name, highlighter);
      highlighter.add(values, batch);
    }
  }
  return new Map([...highlighters].map(([name, highlighter]) => [name, highlighter.highlights()]));
}
