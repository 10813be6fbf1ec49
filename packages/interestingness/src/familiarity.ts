// How far the members of an ensemble agree: 1 − 2·d for a disagreement d in [0, 1]. NaN for fewer than two members.

type Vectors = readonly (readonly number[])[];

/** d is the mean cosine distance between pairs of predictions. */
export function familiarityOfPoints(points: Vectors): number {
  const distances = points.flatMap((a, i) =>
    points.slice(0, i).map((b) => {
      const lengths = [Math.hypot(...a), Math.hypot(...b)];
      if (lengths.includes(0)) return lengths[0] === lengths[1] ? 0 : 1;
      return 1 - sum(a, (value, k) => (value / lengths[0]) * (b[k] / lengths[1]));
    }),
  );
  return agreement(points, sum(distances, (distance) => distance) / distances.length);
}

/** d is the Jensen-Shannon divergence of the members' probabilities, over its bound log K. */
export function familiarityOfCategoricals(members: Vectors): number {
  const mixture = (k: number): number => sum(members, (member) => member[k]) / members.length;
  const divergence = sum(members, (member) => sum(member, (p, k) => (p === 0 ? 0 : p * Math.log(p / mixture(k)))));
  return agreement(members, divergence / members.length / Math.log(members.length));
}

/** d is the Jensen-Rényi divergence of diagonal Gaussians, whose variances are first drawn toward 1/e. */
export function familiarityOfGaussians(means: Vectors, variances: Vectors): number {
  const s = variances.map((member) => member.map((variance) => 0.9 / Math.E + 0.1 * variance));
  const overlap = (i: number, j: number): number => {
    const term = (mean: number, k: number): number =>
      (mean - means[j][k]) ** 2 / (s[i][k] + s[j][k]) + Math.log(s[i][k] + s[j][k]);
    return Math.exp(-0.5 * sum(means[i], term));
  };
  const mixed = -Math.log(sum(means, (_, i) => sum(means, (_, j) => overlap(i, j))) / means.length ** 2);
  const apart = sum(s, (member) => sum(member, (variance) => 0.5 * Math.log(2 * variance))) / means.length;
  return agreement(means, mixed - apart);
}

function agreement(members: Vectors, disagreement: number): number {
  return members.length < 2 ? NaN : 1 - 2 * Math.max(0, Math.min(1, disagreement));
}

function sum<T>(items: readonly T[], term: (item: T, index: number) => number): number {
  return items.reduce((total, item, index) => total + term(item, index), 0);
}
