// Standing questions: the form that adds one, and the list that the browser keeps for each run.

import { formatNumber, formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import * as z from "zod";
import { GoalFields, goalFor } from "../inspect/goals.tsx";
import { MOST_WATCHES, type Watch, watchesSchema } from "../links.ts";
import { NumberField, Select } from "../parts/controls.tsx";
import { amend, parsed, route } from "../route.ts";
import type { Run } from "../run.ts";
import { storedCell } from "../storage.ts";

const PACES = [1, 3, 10, 60].map((seconds) => [seconds, `every ${seconds} s at most`] as const);

/** Each run's name, and its questions as a link has them. */
const stored = storedCell("watches", z.array(z.tuple([z.string(), z.string()])), []);

/** The link's, or else those that were last set for this run. */
export function useWatches({ name }: Run): [Watch[], (watches: Watch[]) => void] {
  const text = route.use().watch ?? new Map(stored.get()).get(name);
  const keep = (watch: string | undefined): void => {
    const others = stored.get().filter(([run]) => run !== name);
    stored.set(watch ? [...others, [name, watch]] : others);
    amend({ watch });
  };
  useLayoutEffect(() => keep(text), [text]);
  const watches = useMemo(() => parsed(watchesSchema, text) ?? [], [text]);
  return [watches, (next) => keep(next.length > 0 ? JSON.stringify(next) : undefined)];
}

export function WatchForm({ run, watches, onAdd }: { run: Run; watches: Watch[]; onAdd(watch: Watch): void }): VNode {
  const [watch, setWatch] = useState<Watch>({ goal: goalFor(run.outcomes[0]), seconds: 3 });
  const { goal, when, seconds } = watch;
  const isFull = watches.length >= MOST_WATCHES;
  const numeric = run.outcomes.filter(({ categorical }) => !categorical);
  const choose = (outcome: string | undefined): void => {
    const { low = 0, high = 0 } = run.outcome(outcome ?? "") ?? {};
    const level = +((low + high) / 2).toPrecision(2);
    setWatch({ ...watch, when: outcome === undefined ? undefined : { outcome, side: "above", level } });
  };
  return (
    <div class="card row watch">
      Whenever
      <Select
        label="Condition"
        value={when?.outcome}
        options={[[undefined, "there is a new step"], ...numeric.map(({ name }) => [name, name] as const)]}
        onChange={choose}
      />
      {when && (
        <>
          <Select
            label="Side"
            value={when.side}
            options={[
              ["above", "is above"],
              ["below", "is below"],
            ]}
            onChange={(side) => setWatch({ ...watch, when: { ...when, side } })}
          />
          <NumberField
            label="Level"
            value={when.level}
            onChange={(level = 0) => setWatch({ ...watch, when: { ...when, level } })}
          />
        </>
      )}
      ask for
      <GoalFields outcomes={run.outcomes} goal={goal} onChange={(next) => setWatch({ ...watch, goal: next })} />
      <Select label="Pace" value={seconds} options={PACES} onChange={(next) => setWatch({ ...watch, seconds: next })} />
      <button class="primary" disabled={isFull} onClick={() => onAdd(watch)}>
        Add
      </button>
      {isFull && <span class="muted">There is room for {MOST_WATCHES}. Remove one to add another.</span>}
    </div>
  );
}

export function watchText(run: Run, { goal: { outcome, direction, by, to }, when }: Watch): string {
  const target = typeof to === "number" ? formatValue(to, run.outcome(outcome)) : to;
  const wish = [run.title(outcome), target === undefined ? direction : `to ${target}`, by && `by ${formatNumber(by)}`];
  return [...wish, when && `when ${when.outcome} is ${when.side} ${formatNumber(when.level)}`]
    .filter(Boolean)
    .join(" ");
}
