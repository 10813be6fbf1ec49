// The methods. Each is a list of proposers and a record of settings, for the one loop in search.ts.

import type { MethodName } from "@elsewise/client";
import type { Layout } from "@elsewise/gym";
import type { Method, Proposer } from "./proposer.ts";
import { exchange } from "./proposers/exchange.ts";
import { grow } from "./proposers/grow.ts";
import { historyProposer } from "./proposers/history.ts";
import { latentProposer, POINTS_AT_ONCE, sceneProposer, walkProposer } from "./proposers/latent.ts";
import { moments } from "./proposers/moments.ts";
import { neighbours, nun, NUN_TRIES } from "./proposers/neighbours.ts";
import { repair } from "./proposers/repair.ts";
import { rewindProposer } from "./proposers/simulated/rewind.ts";
import { stateProposer } from "./proposers/simulated/state.ts";
import { shrink } from "./proposers/shrink.ts";
import type { Walk } from "./proposers/walk.ts";
import type { Settings } from "./settings.ts";

export const WALKS = {
  interpolation: {
    neighbours: 1,
    start: "line",
    weights: { plausibility: 1 },
    steps: 0,
    stride: { share: 0.05, of: "radius", decay: 1 },
    until: "valid",
  },
  gradient: {
    neighbours: 0,
    start: "query",
    weights: { goal: 1, plausibility: 0.2 },
    steps: 1000,
    stride: { share: 0.1, of: "radius", decay: 1 },
    until: "valid",
  },
  gravitational: {
    neighbours: 8,
    start: "query",
    weights: { goal: 1, proximity: 0.1, gravity: 0.5, plausibility: 0.2 },
    steps: 24,
    stride: { share: 0.25, of: "distance", decay: 0.88 },
    until: "settled",
  },
  /** What `auto` proposes with: a few long steps, since its last stage does the fine work. */
  auto: {
    neighbours: 1,
    start: "query",
    weights: { goal: 1, gravity: 0.1, plausibility: 0.2 },
    steps: 4,
    stride: { share: 0.3, of: "distance", decay: 1 },
    until: "valid",
  },
} satisfies Record<string, Walk>;

/**
 * Weights of `auto` that are no terms: 0 turns off the latent proposals, the screening, or, with `latent`, both.
 * `simulator` does the same for the rewinds and the simulator's check of edits.
 */
export const SWITCHES = ["latent", "latent_proposals", "screening", "simulator"];

/** What a query may choose of a walk. */
export type WalkOptions = Partial<Pick<Walk, "weights" | "toward" | "visited">>;

export function walkOf(name: keyof typeof WALKS, { weights = {}, ...options }: WalkOptions): Walk {
  const terms = Object.entries(weights).filter(([term]) => !SWITCHES.includes(term));
  return { ...WALKS[name], ...options, weights: { ...WALKS[name].weights, ...Object.fromEntries(terms) } };
}

/** For an agent with memory. The proposers that change the present alone would have it jump from what came before. */
export function methodWithMemory(
  name: "auto" | "rewind" | "nun",
  settings: Settings,
  others: readonly Proposer[],
): Method {
  if (name === "nun")
    return { proposers: [moments], settings: { ...settings, refines: false, rounds: NUN_TRIES.length } };
  const proposers = name === "rewind" ? [rewindProposer(0)] : [historyProposer(rewindProposer(0)), ...others];
  return { proposers, settings: { ...settings, refines: false, crowding: 0 } };
}

/** `others` are the user's own proposers, which `auto` runs beside its own. */
export function methodOf(
  name: MethodName,
  layout: Layout,
  settings: Settings,
  options: WalkOptions,
  others: readonly Proposer[],
): Method {
  if (name === "nun") {
    const roundQuota = Math.max(...NUN_TRIES);
    return { proposers: [nun], settings: { ...settings, refines: false, rounds: NUN_TRIES.length, roundQuota } };
  }
  if (name === "rewind") {
    // A path changes whatever follows from it, so there is no gain in changing few elements.
    return { proposers: [rewindProposer(0)], settings: { ...settings, refines: false, crowding: 0 } };
  }
  const way = walkOf(name, options);
  if (name !== "auto" && layout.leaves.some(({ grid }) => grid)) {
    // A walk through scenes picks up things on its way that the goals do not need.
    return { proposers: [shrink, sceneProposer(way)], settings: { ...settings, rivals: 0 } };
  }
  if (name !== "auto") {
    return {
      proposers: [walkProposer(way)],
      settings: { ...settings, refines: false, rounds: 8, roundQuota: POINTS_AT_ONCE },
    };
  }
  const isOn = (key: string): boolean => options.weights?.latent !== 0 && options.weights?.[key] !== 0;
  const latent = isOn("latent_proposals") ? [latentProposer(way)] : [];
  return {
    proposers: [shrink, repair, neighbours, exchange, ...latent, grow, stateProposer, rewindProposer(1), ...others],
    settings: { ...settings, screening: settings.screening && isOn("screening"), rewindNeighbours: 0 },
  };
}
