// Every outcome at every step of a run.

import type { Steps } from "@elsewise/client";
import { actionShapeOf } from "@elsewise/gym";
import { furtherOutcomesOf, type Outcome, outcomesOf } from "@elsewise/interestingness";
import { joinSteps, type RunReader } from "../run/index.ts";

export interface Series {
  /** Each row's number in the run. They skip only where a segment is damaged. */
  steps: Uint32Array;
  episodes: Uint32Array;
  /** The agent's, the further ones and the user's own. */
  outcomes: Outcome[];
}

/** `gamma` defaults to the run's, or else to 0.99. */
export async function seriesOf(reader: RunReader, gamma = reader.spec.gamma): Promise<Series> {
  const { action_space, outcomes: declared } = reader.spec;
  const batches: Steps[] = [];
  const steps = new Uint32Array(reader.count);
  let count = 0;
  for await (const batch of reader.read(0, steps.length, { observations: false })) {
    batches.push(batch);
    for (let row = 0; row < batch.count; row++) steps[count++] = batch.first + row;
  }
  if (count === 0) return { steps: new Uint32Array(), episodes: new Uint32Array(), outcomes: [] };

  const { episodes, times, rewards, outputs, custom } = joinSteps(batches);
  const own = outcomesOf(outputs, count, action_space && actionShapeOf(action_space));
  const users = Object.entries(custom).map(([name, values]) => {
    return { name, values, categorical: declared?.find((outcome) => outcome.name === name)?.categorical ?? false };
  });
  // An outcome of the user's own takes the place of one of the same name, as it does for the model.
  const kept = (derived: Outcome[]): Outcome[] => derived.filter(({ name }) => !Object.hasOwn(custom, name));
  const value = [...users, ...own].find(({ name }) => name === "value")?.values;
  const further = furtherOutcomesOf({ ...outputs, episodes, times, value, rewards, gamma });
  return { steps: steps.subarray(0, count), episodes, outcomes: [...kept([...own, ...further]), ...users] };
}
