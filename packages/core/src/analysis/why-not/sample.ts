// The frames that "why not?" learns from: a sample of a run's recent steps, with the action preferred at each.

import { ElsewiseError, type RunSpec, type Steps } from "@elsewise/client";
import { actionShapeOf, createRandom, type Frame, frameAt } from "@elsewise/gym";
import { outcomesOf } from "@elsewise/interestingness";
import type { RunReader } from "../../run/index.ts";

export interface Example {
  frame: Frame;
  /** One class for each factor of the action. */
  actions: number[];
  episode: number;
  caption?: string;
}

const MOST_EXAMPLES = 6000;
const MOST_BYTES = 2 ** 26;
/** Older steps come from an older policy. */
const RECENT_STEPS = 100_000;

/** `captioned` comes from the whole run, because captions are scarce and do not age. */
export async function sampleOf(reader: RunReader, seed: number): Promise<{ recent: Example[]; captioned: Example[] }> {
  const { layout, spec, count } = reader;
  const most = Math.max(200, Math.min(MOST_EXAMPLES, Math.floor(MOST_BYTES / 8 / layout.size)));
  const random = createRandom(seed, 7);
  const pools = [0, 1].map(() => ({ seen: 0, kept: [] as number[] }));
  const offer = (pool: (typeof pools)[number], step: number): void => {
    const slot = pool.seen < most ? pool.seen : random.integer(pool.seen + 1);
    if (slot < most) pool.kept[slot] = step;
    pool.seen++;
  };
  for await (const { first, count: rows, captions } of reader.read(0, count, { observations: false })) {
    for (let row = 0; row < rows; row++) {
      if (first + row >= count - RECENT_STEPS) offer(pools[0], first + row);
      if (captions?.[row]?.trim()) offer(pools[1], first + row);
    }
  }

  const wanted = pools.map(({ kept }) => new Set(kept));
  const [recent, captioned]: Example[][] = [[], []];
  for await (const steps of reader.read(Math.min(...pools.flatMap(({ kept }) => kept)), count)) {
    const actionsAt = preferredActions(steps, spec);
    for (let row = 0; row < steps.count; row++) {
      const [isRecent, isCaptioned] = wanted.map((set) => set.has(steps.first + row));
      if (!isRecent && !isCaptioned) continue;
      const [frame, actions] = [frameAt(layout, steps.observations, row), actionsAt(row)];
      if (!frame.every(Number.isFinite) || actions.some(Number.isNaN)) continue;
      const example = { frame, actions, episode: steps.episodes[row], caption: steps.captions?.[row] ?? undefined };
      if (isRecent) recent.push(example);
      if (isCaptioned) captioned.push(example);
    }
  }
  if (recent.length === 0) throw new ElsewiseError("not_ready", "the run has no steps with finite values yet");
  return { recent, captioned };
}

/** What the agent preferred at each row or, where its outputs do not say, what it did. */
export function preferredActions(steps: Steps, { action_space }: RunSpec): (row: number) => number[] {
  const shape = action_space ? actionShapeOf(action_space) : {};
  const preferred = outcomesOf(steps.outputs, steps.count, shape).filter(({ categorical }) => categorical);
  if (preferred.length > 0) return (row) => preferred.map(({ values }) => values[row]);
  const { actions } = steps;
  const width = shape.factors?.length;
  if (actions && width) return (row) => [...actions.subarray(row * width, (row + 1) * width)];
  throw new ElsewiseError("bad_input", "asking why not an action needs discrete actions, and this run has none");
}
