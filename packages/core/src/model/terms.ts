// The terms of a search's objective. Each gives one number for each row, and the search lowers their weighted sum.

import { type Tensor, tf } from "@elsewise/engine";

export interface TermContext {
  /** Rows × latent: where the search is, where the query is, and a sensible point that meets the goals. */
  z: Tensor;
  origin: Tensor;
  target: Tensor;
  /** How far the goals that are not yet met fall short, up to a constant. */
  shortfall(): Tensor;
  /** A numeric outcome as the heads predict it, in its own units. */
  outcome(name: string): Tensor;
  /** A numeric feature of the decoded observation, in the user's units. */
  feature(name: string): Tensor;
}

export type Term = (context: TermContext) => Tensor;

const squaredDistance = (a: Tensor, b: Tensor): Tensor => tf.sum(tf.square(tf.sub(a, b)), 1);

/** Distances count in units of the whole way from the query to the target, so that weights mean the same in any run. */
function distanceTo(point: "origin" | "target"): Term {
  return (context) =>
    tf.div(squaredDistance(context.z, context[point]), tf.add(squaredDistance(context.origin, context.target), 1e-12));
}

export const TERMS: Record<string, Term> = {
  goal: ({ shortfall }) => shortfall(),
  proximity: distanceTo("origin"),
  gravity: distanceTo("target"),
};
