// The goals of a question, as rows of a form.

import type { Goal, OutcomeValues, RecordedOutcome } from "@elsewise/client";
import { formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { named, NumberField, Select } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";

const MOST_GOALS = 32;

/** A goal that leads to the side where the outcome has room. */
export function goalFor({ name, categorical, low, high }: RecordedOutcome, value = low): Goal {
  return { outcome: name, direction: categorical ? "change" : value > (low + high) / 2 ? "down" : "up" };
}

interface GoalsProps {
  outcomes: RecordedOutcome[];
  /** At the moment that is asked about. */
  values?: OutcomeValues;
  goals: Goal[];
  onChange(goals: Goal[]): void;
}

export function Goals({ outcomes, values, goals, onChange }: GoalsProps): VNode {
  const unused = outcomes.find(({ name }) => goals.every((goal) => goal.outcome !== name));
  return (
    <>
      {goals.map((goal, i) => (
        <div class="goal-row" key={i}>
          <GoalFields
            outcomes={outcomes}
            values={values}
            goal={goal}
            onChange={(next) => onChange(goals.with(i, next))}
          />
          {goals.length > 1 && (
            <button class="quiet" aria-label="Remove this goal" onClick={() => onChange(goals.toSpliced(i, 1))}>
              <Icon name="close" />
            </button>
          )}
        </div>
      ))}
      {unused && goals.length < MOST_GOALS && (
        <button class="link" onClick={() => onChange([...goals, { outcome: unused.name, direction: "steady" }])}>
          Add a goal
        </button>
      )}
    </>
  );
}

export function GoalFields({
  outcomes,
  values,
  goal,
  onChange,
}: Pick<GoalsProps, "outcomes" | "values"> & { goal: Goal; onChange(goal: Goal): void }): VNode {
  const { outcome, direction } = goal;
  const info = outcomes.find(({ name }) => name === outcome);
  const amount = direction === "steady" ? "within" : goal.past === undefined ? "by" : "past";
  return (
    <>
      <Select
        label="Outcome"
        value={info}
        options={outcomes.map((one) => [one, one.title ? `action: ${one.title}` : one.name])}
        onChange={(one) => one && onChange(goalFor(one, values?.[one.name]))}
      />
      {info?.categorical ? (
        <Select<string | number | undefined>
          label="Direction"
          value={goal.to ?? direction}
          options={[
            ["change", "changes"],
            ["steady", "stays"],
            ...(info.classes ?? [])
              .filter((id) => id !== values?.[outcome] || id === goal.to)
              .map((id) => [id, `becomes ${formatValue(id, info)}`] as const),
          ]}
          onChange={(next) =>
            onChange(next === "change" || next === "steady" ? { outcome, direction: next } : { outcome, to: next })
          }
        />
      ) : (
        <>
          <Select<Goal["direction"]>
            label="Direction"
            value={direction}
            options={named(["up", "down", "steady"] as const)}
            onChange={(next) => onChange({ outcome, direction: next, by: next === "steady" ? undefined : goal.by })}
          />
          <NumberField
            label={`Amount (${amount})`}
            placeholder={`${amount}…`}
            min={amount === "past" ? undefined : 0}
            value={goal[amount]}
            onChange={(value) =>
              onChange({ outcome, direction, [amount]: amount === "past" ? value : value || undefined })
            }
          />
        </>
      )}
    </>
  );
}
