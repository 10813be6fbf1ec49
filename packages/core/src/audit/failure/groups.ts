// Groups points that lie together, and only where the groups stand clearly apart.

const MOST_GROUPS = 3;
const FEWEST_MEMBERS = 3;
/** Points with no groups in them have a silhouette below this, however they are split. */
const CLEAR_SILHOUETTE = 0.45;
const ROUNDS = 10;

/** By k-medoids, with the k of the best silhouette. Each group lists its points' places, the most central first. */
export function groupsOf(points: readonly ArrayLike<number>[]): number[][] {
  const distances = points.map((a) => points.map((b) => distanceOf(a, b)));
  const meanTo = (point: number, group: number[]): number =>
    group.reduce((sum, other) => sum + distances[point][other], 0) / group.length;
  const centred = (group: number[]): number[] => {
    const means = new Map(group.map((point) => [point, meanTo(point, group)]));
    return group.toSorted((a, b) => (means.get(a) ?? 0) - (means.get(b) ?? 0));
  };
  const all = centred([...points.keys()]);
  const around = (centres: number[]): number[][] => {
    const nearest = (point: number): number =>
      centres.reduce((best, centre) => (distances[point][centre] < distances[point][best] ? centre : best));
    return centres.map((centre) => centred(all.filter((point) => nearest(point) === centre)));
  };
  const spreadAround = (centres: number[]): number =>
    all.reduce((sum, point) => sum + Math.min(...centres.map((centre) => distances[point][centre])), 0);

  let best = { groups: [all], silhouette: CLEAR_SILHOUETTE };
  let groups = [all];
  for (let count = 2; count <= Math.min(MOST_GROUPS, points.length / FEWEST_MEMBERS); count++) {
    const centres = groups.map(([centre]) => centre);
    const spreads = all.map((point) => spreadAround([...centres, point]));
    const added = all[spreads.indexOf(Math.min(...spreads))];
    if (centres.some((centre) => distances[centre][added] === 0)) break;
    groups = around([...centres, added]);
    for (let round = 0; round < ROUNDS; round++) groups = around(groups.map(([centre]) => centre));
    if (groups.some(({ length }) => length < FEWEST_MEMBERS)) continue;
    const scores = groups.flatMap((own) =>
      own.map((point) => {
        const within = (meanTo(point, own) * own.length) / (own.length - 1);
        const between = Math.min(...groups.filter((group) => group !== own).map((group) => meanTo(point, group)));
        return (between - within) / Math.max(between, within);
      }),
    );
    const silhouette = scores.reduce((sum, score) => sum + score, 0) / scores.length;
    if (silhouette > best.silhouette) best = { groups, silhouette };
  }
  return best.groups;
}

export function distanceOf(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) ** 2 || 0;
  return Math.sqrt(sum);
}
