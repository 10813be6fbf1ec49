// Chooses the model's parts and sizes from the recording, so that the user tunes nothing.

import type { PartDesign, Sizes } from "../kinds/autoencoder.ts";
import { byKind, NETWORKS } from "../kinds/index.ts";
import type { VectorDesign } from "../kinds/vector/autoencoder.ts";
import type { Library } from "../library/library.ts";
import type { OutcomeSchema } from "../library/outcomes.ts";
import { type OutcomeScales, outcomeScalesOf } from "../library/scales.ts";

export interface Design extends Sizes, OutcomeScales {
  parts: PartDesign[];
  schema: OutcomeSchema;
}

/** `scenes` is how many different frames there are, if the same few recur. A narrow network can tell those apart. */
export function designOf(library: Library, scenes = Infinity): Design {
  const varying = byKind(library.cases.kinds).flatMap(({ kind, leaves }) => kind.designs(library, leaves));
  const parts = varying.length > 0 ? varying : [placeholderFor(library)];
  const needs = parts.map((part) => NETWORKS[part.network].needs(part));
  const needed = needs.reduce((sum, need) => sum + need.shared, 0);
  const shared = 16 * Math.ceil(Math.min(192, needed, Math.max(48, 2 * Math.sqrt(scenes))) / 16);
  const hidden = Math.max(
    Math.min(128, Math.max(64, Math.min(32 + 2 * shared, 16 * Math.ceil(Math.sqrt(scenes) / 6)))),
    ...needs.map((need) => need.hidden),
  );
  return { parts, shared, hidden, schema: library.schema, ...outcomeScalesOf(library) };
}

/** Nothing has varied so far, but a network needs an input. */
function placeholderFor(library: Library): VectorDesign {
  return { network: "vector", positions: [0], codings: [{ channel: 0, base: library.frame(0)[0], scale: 1 }] };
}
