// The heads: every outcome as a function of z, and how far off each is likely to be.

import {
  dense,
  denseParameters,
  type Parameters,
  silu,
  stopGradient,
  type Tensor,
  type Tensors,
  tf,
} from "@elsewise/engine";
import type { OutcomeSchema } from "../library/outcomes.ts";
import type { OutcomeScales } from "../library/scales.ts";

const DOUBT_WIDTH = 32;
/** The loss divides by the expected error, which for a frame far from all others could otherwise round to zero. */
const LEAST_DOUBT = -12;
/** With more factors than this, confidence and riskiness are learned directly. */
const MOST_FACTORS = 8;

export function headParameters({ width }: OutcomeSchema, inputs: number, hidden: number): Parameters {
  return {
    ...denseParameters("heads.first", inputs, hidden, 1.5),
    ...denseParameters("heads.second", hidden, hidden, 1.5),
    ...denseParameters("heads.y", hidden, width, 0.1),
    ...denseParameters("doubt.first", hidden + width, DOUBT_WIDTH),
    ...denseParameters("doubt.output", DOUBT_WIDTH, width, 0),
  };
}

/** `y` is scaled, and `doubt` is the logarithm of its expected absolute error. */
export function heads(
  weights: Tensors,
  seen: Tensor,
  schema: OutcomeSchema,
  scales: OutcomeScales,
): { y: Tensor; doubt: Tensor } {
  const first = silu(dense(weights, "heads.first", seen));
  const hidden = tf.add(first, silu(dense(weights, "heads.second", first)));
  const y = withPolicyReadings(dense(weights, "heads.y", hidden), schema, scales);
  const given = stopGradient(tf.concat([hidden, y], 1));
  const doubt = tf.sub(dense(weights, "doubt.output", silu(dense(weights, "doubt.first", given))), 2);
  return { y, doubt: tf.maximum(doubt, LEAST_DOUBT) };
}

/**
 * An agent's action scores are smooth in its observation, while confidence and riskiness are sharp functions of
 * those scores. So these two are worked out from the predicted scores, and their own columns learn only the rest.
 * Under a mask they count the legal actions alone, which the scores do not tell, so they are learned directly.
 */
function withPolicyReadings(y: Tensor, schema: OutcomeSchema, { centres, scales }: OutcomeScales): Tensor {
  const agents = schema.outcomes.filter(({ custom }) => !custom);
  const factors = agents.flatMap(({ column, classes }) =>
    classes && classes.length > 1 ? [{ column, n: classes.length }] : [],
  );
  if (factors.length === 0 || factors.length > MOST_FACTORS || schema.illegalGap) return y;

  const spread = (x: Tensor): Tensor => tf.sub(tf.max(x, 1, true), tf.min(x, 1, true));
  const readings = factors.map(({ column, n }): Tensors => {
    const scores = tf.mul(tf.slice(y, [0, column], [-1, n]), scales[column]);
    const p = tf.softmax(scores);
    const entropy = tf.neg(tf.sum(tf.mul(p, tf.log(tf.add(p, 1e-20))), 1, true));
    const { qRange } = schema.context;
    return {
      confidence: tf.sub(1, tf.mul(entropy, 2 / Math.log(n))),
      riskiness: tf.sub(schema.scores === "q" ? tf.mul(spread(scores), 2 / (qRange || 1)) : tf.mul(spread(p), 2), 1),
    };
  });
  return agents.reduce((sum, { name, column, low, high, proxy }) => {
    const fromScores = name === "confidence" || (name === "riskiness" && (proxy || schema.scores === "q"));
    if (!fromScores || low === high) return sum;
    const mean = tf.mul(
      readings.map((reading) => reading[name]).reduce((a, b) => tf.add(a, b)),
      1 / factors.length,
    );
    const place = tf.tensor2d([scales.map((scale, i) => (i === column ? 1 / scale : 0))]);
    return tf.add(sum, tf.matMul(tf.sub(mean, centres[column]), place));
  }, y);
}
