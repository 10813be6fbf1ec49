// How spread out one predicted distribution is, from −1 (certain) to 1.

/** From probabilities over ordered atoms, through Leik's ordinal dispersion L. */
export function stochasticityOfAtoms(probabilities: ArrayLike<number>): number {
  let [total, below, sum] = [0, 0, 0];
  for (let k = 0; k < probabilities.length; k++) total += probabilities[k];
  if (!(total > 0 && total < Infinity)) return NaN;
  for (let k = 0; k < probabilities.length; k++) {
    below += probabilities[k] / total;
    sum += Math.max(0, Math.min(below, 1 - below));
  }
  const dispersion = (2 * sum) / Math.max(1, probabilities.length - 1);
  // 1 − 4·|L − ½| alone falls back to −1 for a coin flip between the extremes, so 2·L − 1 is its floor.
  return Math.max(1 - 4 * Math.abs(dispersion - 0.5), 2 * dispersion - 1);
}

/** 2·min(1, σ/‖μ‖) − 1, where σ is the geometric mean of the deviations. */
export function stochasticityOfGaussian(mean: readonly number[], deviation: readonly number[]): number {
  const sigma = Math.exp(deviation.reduce((sum, value) => sum + Math.log(value), 0) / deviation.length);
  return sigma === 0 ? -1 : 2 * Math.min(1, sigma / Math.hypot(...mean)) - 1;
}
