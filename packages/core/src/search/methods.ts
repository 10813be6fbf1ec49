// The latent methods, as data for the one loop in walk.ts.

export interface Method {
  /** The recorded frames whose centre is the target: how many of the nearest that meet the goals. */
  neighbours: number;
  /** From the query, or from the first point on the line to the target where the heads say valid. */
  start: "query" | "line";
  /** By term. `plausibility` is the length of the adjustment after each step, as a share of that step. */
  weights: Record<string, number>;
  steps: number;
  /** The first step's length, as a share of the latent space's radius or of the way to the target. */
  stride: { share: number; of: "radius" | "way"; decay: number };
  /** The walk ends when the heads say valid, or goes on until it has settled. */
  until: "valid" | "settled";
}

export const LATENT_METHODS = {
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
    stride: { share: 0.25, of: "way", decay: 0.88 },
    until: "settled",
  },
  /** What `auto` proposes with: a few long steps, since its last stage does the fine work. */
  auto: {
    neighbours: 1,
    start: "query",
    weights: { goal: 1, gravity: 0.1, plausibility: 0.2, latent: 1 },
    steps: 4,
    stride: { share: 0.3, of: "way", decay: 1 },
    until: "valid",
  },
} satisfies Record<string, Method>;
