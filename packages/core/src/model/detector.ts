// A small network that tells edited grids from recorded ones.
//
// An edit can keep every rule and still be unlike anything that the agent has met, such as a ball that has left its
// trail behind. There the model's held-out error says nothing. An edit that this network cannot pick out is as good as
// a held-out frame; one that it can pick out needs the agent's own word.

import { initialWeights } from "@elsewise/engine";
import type { Random } from "@elsewise/gym";
import type { Library } from "../library/library.ts";
import type { Design } from "./design.ts";
import { type Examples, fit, type FitOptions, type Schedule } from "./fit.ts";
import { vaeOf } from "./vae.ts";
import { frameOf, type Variation } from "./variations.ts";

/** A model whose one outcome runs from 0 for a recorded frame to 1 for an edited one. */
export interface Detector {
  design: Design;
  weights: Float32Array;
}

const SIZES = { shared: 16, hidden: 48 };
/** Its share of the model's updates. */
const EFFORT = 0.3;

export async function trainDetector(
  library: Library,
  { parts }: Design,
  real: Examples,
  edited: Variation[],
  plan: Schedule,
  random: Random,
  options: Omit<FitOptions, "onProgress">,
): Promise<Detector> {
  const outcomes = [{ name: "edited", categorical: false, custom: true, low: 0, high: 1, deviation: 0.5, column: 0 }];
  const design = { ...SIZES, parts, schema: { outcomes, width: 1, context: {} }, centres: [0.5], scales: [0.5] };
  const vae = vaeOf(library.layout, design);
  const [frame, y] = [library.frame(0), [Float64Array.of(0), Float64Array.of(1)]];
  const examples: Examples = {
    count: 2 * real.count,
    frame: (i) => (i % 2 === 0 ? real.frame(i >> 1) : frameOf(library, edited[(i >> 1) % edited.length], frame)),
    yOf: (i) => y[i % 2],
  };
  const brief = { ...plan, updates: Math.ceil(Math.max(100, EFFORT * plan.updates)) };
  const start = initialWeights(vae.parameters, random.normal);
  return {
    design,
    weights: await fit(vae, start, examples, brief, random, {
      ...options,
      onProgress: undefined,
      objective: "outcomes",
    }),
  };
}
