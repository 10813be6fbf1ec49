// Every outcome at every step of a run, whole or a batch at a time.

import type { RunSpec, Steps } from "@elsewise/client";
import { actionShapeOf } from "@elsewise/gym";
import { boundsOf, FurtherOutcomes, type Outcome, outcomesOf, qBounds } from "@elsewise/interestingness";
import type { RunReader, StoredSteps } from "../run/index.ts";

export interface Series {
  /** Each row's number in the run. They skip only where a segment is damaged. */
  steps: Uint32Array;
  episodes: Uint32Array;
  /** The agent's, the further ones and the user's own. */
  outcomes: Outcome[];
}

export type SeriesBatch = StoredSteps & Pick<Series, "outcomes">;

type Bounds = [low: number, high: number];

/** The whole run's least and greatest, by which some outcomes are scaled. */
export type RunBounds = Record<"q" | "value" | "reward", Bounds>;

const NO_BOUNDS: Bounds = [Infinity, -Infinity];

/** `gamma` defaults to the run's, or else to 0.99. */
export async function seriesOf(reader: RunReader, gamma?: number): Promise<Series> {
  const [steps, episodes] = [new Uint32Array(reader.count), new Uint32Array(reader.count)];
  const outcomes = new Map<string, Outcome>();
  let count = 0;
  for await (const batch of batchesOf(reader, gamma)) {
    for (const outcome of batch.outcomes) {
      const whole = outcomes.get(outcome.name) ?? { ...outcome, values: new Float64Array(steps.length).fill(NaN) };
      outcomes.set(outcome.name, whole);
      whole.values.set(outcome.values, count);
    }
    episodes.set(batch.episodes, count);
    for (let row = 0; row < batch.count; row++) steps[count++] = batch.first + row;
  }
  return {
    steps: steps.subarray(0, count),
    episodes: episodes.subarray(0, count),
    outcomes: [...outcomes.values()].map((outcome) => ({ ...outcome, values: outcome.values.subarray(0, count) })),
  };
}

/** The same in little memory. The run is read twice, first for its bounds. */
export async function* batchesOf(reader: RunReader, gamma = reader.spec.gamma): AsyncGenerator<SeriesBatch> {
  const { spec, count } = reader;
  const read = (): AsyncGenerator<StoredSteps> => reader.read(0, count, { observations: false });
  yield* withOutcomes(read(), { ...spec, gamma }, await boundsIn(read(), spec));
}

export async function* withOutcomes(
  batches: AsyncIterable<StoredSteps>,
  spec: RunSpec,
  bounds: RunBounds,
): AsyncGenerator<SeriesBatch> {
  const [further, widths] = [new FurtherOutcomes(), widthsOf(bounds)];
  for await (const steps of batches) {
    const outcomes = outcomesIn(steps, spec, bounds.q[1] - bounds.q[0]);
    const value = outcomes.find(({ name }) => name === "value")?.values;
    const derived = further.next({ ...steps, ...steps.outputs, value, gamma: spec.gamma, widths });
    const isOwn = ({ name }: Outcome): boolean => Object.hasOwn(steps.custom, name);
    const agents = [...outcomes, ...derived].filter((outcome) => !isOwn(outcome));
    yield { ...steps, outcomes: [...agents, ...outcomes.filter(isOwn)] };
  }
}

/** The agent's outcomes and the user's own. One of those takes the place of one of the same name, as for the model. */
export function outcomesIn({ outputs, count, custom }: Steps, spec: RunSpec, qRange: number): Outcome[] {
  const agents = outcomesOf(outputs, count, { ...(spec.action_space && actionShapeOf(spec.action_space)), qRange });
  const own = Object.entries(custom).map(([name, values]) => {
    return { name, values, categorical: spec.outcomes?.find((one) => one.name === name)?.categorical ?? false };
  });
  return [...agents.filter(({ name }) => !Object.hasOwn(custom, name)), ...own];
}

/** The scales of the further outcomes. Constant rewards are scaled by their size. */
export function widthsOf({ value, reward }: Omit<RunBounds, "q">): { value: number; rewards: number } {
  const width = ([low, high]: Bounds): number => (high > low ? high - low : 0);
  return { value: width(value), rewards: width(reward) || (reward[0] === reward[1] && Math.abs(reward[1])) || 1 };
}

async function boundsIn(batches: AsyncIterable<Steps>, spec: RunSpec): Promise<RunBounds> {
  const bounds = { q: NO_BOUNDS, value: NO_BOUNDS, reward: NO_BOUNDS };
  const widen = (name: keyof RunBounds, [low, high]: Bounds): void => {
    bounds[name] = [Math.min(bounds[name][0], low), Math.max(bounds[name][1], high)];
  };
  for await (const steps of batches) {
    const { outputs, custom, rewards = [] } = steps;
    const value =
      custom.value ?? outputs.value ?? outcomesIn(steps, spec, 1).find(({ name }) => name === "value")?.values;
    widen("q", qBounds(outputs));
    widen("value", boundsOf(value ?? outputs.ensemble ?? []));
    widen("reward", boundsOf(rewards));
  }
  return bounds;
}
