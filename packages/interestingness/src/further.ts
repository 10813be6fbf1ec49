// The four outcomes that describe a recording but have no counterfactuals, from whichever columns it has.

import { familiarityOfGaussians } from "./familiarity.ts";
import { goalConduciveness, incongruity, previousRows, widthOf } from "./history.ts";
import type { Outcome } from "./outputs.ts";
import { stochasticityOfAtoms, stochasticityOfGaussian } from "./stochasticity.ts";

type Column = ArrayLike<number>;

/** A whole recording, since scales come from all of it. Each array holds its rows one after another. */
export interface Recording {
  episodes: Column;
  times?: Column;
  /** The value outcome: V, or max Q. */
  value?: Column;
  rewards?: Column;
  /** The discount that the agent was trained with. Defaults to 0.99. */
  gamma?: number;
  /** The probabilities of the return over ordered atoms. */
  atoms?: Column;
  /** The deviation of a Gaussian return around `value`. */
  value_std?: Column;
  /** Each critic's estimate of the value. */
  ensemble?: Column;
  /** For a part of a recording: the whole one's range of values, and the scale of its rewards. */
  widths?: { value: number; rewards: number };
}

/** Goal conduciveness, incongruity, stochasticity and familiarity. One that the columns do not allow is absent. */
export function furtherOutcomesOf(recording: Recording): Outcome[] {
  const { episodes, times, value, rewards, gamma = 0.99, atoms, value_std, ensemble, widths } = recording;
  const rows = episodes.length;
  const outcomes: Outcome[] = [];
  const add = (name: string, values: Float64Array): void => void outcomes.push({ name, categorical: false, values });
  const byRow = (column: Column, score: (row: number[], index: number) => number): Float64Array => {
    const row = Array<number>(column.length / rows || 0);
    return Float64Array.from({ length: rows }, (_, index) => {
      for (let i = 0; i < row.length; i++) row[i] = column[index * row.length + i];
      return row.every(Number.isFinite) ? score(row, index) : NaN;
    });
  };

  if (value) {
    const previous = previousRows(episodes, times);
    add("goal conduciveness", goalConduciveness(value, previous, widths?.value));
    if (rewards) add("incongruity", incongruity(value, rewards, previous, gamma, widths?.rewards));
  }
  if (atoms) add("stochasticity", byRow(atoms, stochasticityOfAtoms));
  else if (value && value_std) {
    const score = (deviation: number[], index: number): number => stochasticityOfGaussian([value[index]], deviation);
    add("stochasticity", byRow(value_std, score));
  }
  if (ensemble && ensemble.length >= 2 * rows) {
    // Two numbers have no angle between them, so critics count as sharp Gaussians, in tenths of the values' range.
    const unit = (widths?.value || widthOf(ensemble)) / 10 || 1;
    const score = (members: number[]): number =>
      familiarityOfGaussians(
        members.map((member) => [member / unit]),
        members.map(() => [0]),
      );
    add("familiarity", byRow(ensemble, score));
  }
  return outcomes;
}
