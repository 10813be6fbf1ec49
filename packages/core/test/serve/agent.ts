// An agent whose value is its first feature, its steps, and a question about it.

import { join } from "node:path";
import { createRandom } from "@elsewise/gym";
import { RunWriter } from "../../src/run/index.ts";
import { batch, range, spec } from "./fixture.ts";

export const goals = [{ outcome: "value", direction: "up", by: 0.5 }];
export const query = { observation: [-0.5, 0.25], goals };

export const agent = ([frames], count) => ({ value: Float32Array.from(range(count), (row) => frames[2 * row]) });

export function played(seed, count) {
  const random = createRandom(seed);
  const observations = [Float32Array.from({ length: 2 * count }, () => 2 * random.uniform() - 1)];
  const episodes = Uint32Array.from(range(count), (row) => 1000 * seed + (row >> 4));
  return batch(0, count, { observations, episodes, outputs: agent(observations, count) });
}

export async function finishedRun(runs, steps) {
  const writer = await RunWriter.open(join(runs, "run"), spec);
  await writer.append(steps);
  await writer.close();
}
