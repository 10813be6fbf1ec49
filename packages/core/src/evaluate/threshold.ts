// How well a threshold on the anomaly score tells scenes that break the environment's rules from those that keep them.

export interface LabelledScene {
  anomaly: number;
  impossible: boolean;
}

export interface Threshold {
  /** A scene that scores above this is called anomalous. */
  threshold: number;
  /** The number of test scenes, and how many of them break a rule. */
  scenes: number;
  impossible: number;
  accuracy: number;
  /** The mean of the accuracy on each of the two kinds. Guessing gives 0.5. */
  balanced_accuracy: number;
  /** The accuracy of always naming the commoner kind. */
  majority: number;
  /** [share of possible scenes called anomalous, share of impossible ones], as the threshold falls. */
  roc: [number, number][];
}

/** Tuned for balanced accuracy on one set, and tested on the other. Undefined unless each set has both kinds. */
export function thresholdOf(tuning: readonly LabelledScene[], test: readonly LabelledScene[]): Threshold | undefined {
  const [tuned, tested] = [sweep(tuning), sweep(test)];
  if (!tuned || !tested) return undefined;
  const { threshold } = tuned.reduce((best, cut) => (cut.hits - cut.alarms > best.hits - best.alarms ? cut : best));
  const share = (scenes: readonly LabelledScene[]): number =>
    scenes.filter(({ anomaly, impossible }) => anomaly > threshold === impossible).length / scenes.length;
  const [bad, good] = [true, false].map((kind) => test.filter(({ impossible }) => impossible === kind));
  return {
    threshold,
    scenes: test.length,
    impossible: bad.length,
    accuracy: share(test),
    balanced_accuracy: (share(bad) + share(good)) / 2,
    majority: Math.max(bad.length, good.length) / test.length,
    roc: [...tested.filter((_, i) => i % Math.ceil(tested.length / 100) === 0), { alarms: 1, hits: 1 }].map(
      ({ alarms, hits }) => [alarms, hits],
    ),
  };
}

/** Each distinct score as the threshold, from the highest down. */
function sweep(scenes: readonly LabelledScene[]): { threshold: number; hits: number; alarms: number }[] | undefined {
  const bad = scenes.filter(({ impossible }) => impossible).length;
  if (bad === 0 || bad === scenes.length) return undefined;
  const sorted = scenes.toSorted((a, b) => b.anomaly - a.anomaly);
  let hits = 0;
  return sorted.flatMap(({ anomaly, impossible }, above) => {
    const cut = { threshold: anomaly, hits: hits / bad, alarms: (above - hits) / (scenes.length - bad) };
    hits += Number(impossible);
    return anomaly === sorted[above - 1]?.anomaly ? [] : [cut];
  });
}
