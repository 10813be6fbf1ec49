// The child that works out the outcomes of newly stored steps. It loads no engine, and waits for no search or view.

import { encodeMessage, type StepsEvent, tensorBytes } from "@elsewise/client";
import { actionShapeOf } from "@elsewise/gym";
import { outcomesOf, qBounds } from "@elsewise/interestingness";
import { RunReader, type StoredSteps } from "../../run/index.ts";
import type { FeedCalls, StepRange } from "./calls.ts";
import { serveParent } from "./parent.ts";
import { Cache } from "../../library/cache.ts";

interface Tail {
  reader: RunReader;
  /** The range of Q in the steps seen so far, which riskiness is measured against. */
  low: number;
  high: number;
}

const Q_HISTORY = 65_536;
const tails = new Cache<Tail>(8);

serveParent<FeedCalls>({
  read: ({ observations, ...range }) =>
    withTail(range, async (tail) => {
      for await (const steps of tail.reader.read(range.from, range.to, { observations })) {
        const { first, count, episodes, times, policies, terminations, truncations, actions, rewards } = steps;
        const columns = { episodes, times, policies, terminations, truncations, actions, rewards };
        const event: StepsEvent = { from: first, count, ...columns, outcomes: outcomesIn(tail, steps) };
        if (observations) event.observations = steps.observations;
        return { next: first + count, event: encodeMessage(event, 1024 + tensorBytes(event)) };
      }
      return { next: range.to };
    }),

  match: ({ when, ...range }) =>
    withTail(range, async (tail) => {
      const { outcome, above = -Infinity, below = Infinity, equals } = when;
      let newest: number | undefined;
      for await (const steps of tail.reader.read(range.from, range.to, { observations: false })) {
        const values = outcomesIn(tail, steps)[outcome] ?? [];
        const row = values.findLastIndex((value) => value > above && value < below && value === (equals ?? value));
        if (row >= 0) newest = steps.first + row;
      }
      return newest;
    }),
});

function withTail<R>({ run, from, to }: StepRange, work: (tail: Tail) => Promise<R>): Promise<R> {
  const open = async (): Promise<Tail> => {
    const tail = { reader: await RunReader.open(run.folder), low: Infinity, high: -Infinity };
    for await (const steps of tail.reader.read(from - Q_HISTORY, from, { observations: false })) widen(tail, steps);
    return tail;
  };
  return tails.use(run.key, open, async (tail) => {
    if (tail.reader.count < to) await tail.reader.refresh();
    return work(tail);
  });
}

function widen(tail: Tail, { outputs }: StoredSteps): void {
  const [low, high] = qBounds(outputs);
  tail.low = Math.min(tail.low, low);
  tail.high = Math.max(tail.high, high);
}

function outcomesIn(tail: Tail, steps: StoredSteps): Record<string, Float64Array> {
  widen(tail, steps);
  const { action_space } = tail.reader.spec;
  const context = { ...(action_space && actionShapeOf(action_space)), qRange: tail.high - tail.low };
  const derived = outcomesOf(steps.outputs, steps.count, context).map(({ name, values }) => [name, values]);
  return { ...steps.custom, ...Object.fromEntries(derived) };
}
