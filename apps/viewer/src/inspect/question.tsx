// The form for a question: its goals, what must not change, and how to search.

import { ALL_METHODS, frozenText, type Question, type Region } from "@elsewise/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { FeatureSearch, named, NumberField, Select } from "../parts/controls.tsx";
import { methodOf, PUBLISHED_METHODS } from "../query.ts";
import { Goals } from "./goals.tsx";
import type { ModeProps } from "./mode.ts";
import { PolicyField } from "./policy.tsx";

type FormProps = Pick<ModeProps, "run" | "moment" | "question" | "setQuestion">;

const MOST_CHIPS = 12;

export function QuestionForm({ comparing, ...props }: FormProps & { comparing?: boolean }): VNode {
  const { run, moment, question, setQuestion } = props;
  const set = (patch: Partial<Question>): void => setQuestion({ ...question, ...patch });
  return (
    <>
      <fieldset>
        <legend>Goal</legend>
        <Goals
          outcomes={run.outcomes}
          values={moment.outcomes}
          goals={question.goals}
          onChange={(goals) => set({ goals })}
        />
      </fieldset>
      <PolicyField run={run} question={question} setQuestion={setQuestion} />
      {!question.raw && <Freeze {...props} />}
      <fieldset class="fields">
        <legend>Search</legend>
        {!comparing && <MethodField question={question} onChange={set} />}
        <label>
          Wording
          <Select
            label="Wording"
            value={question.style ?? "counterfactual"}
            options={named(["counterfactual", "causal", "adaptive"] as const)}
            onChange={(style) => set({ style })}
          />
        </label>
        {!question.raw && (
          <label>
            Most changes
            <NumberField
              label="Most changes"
              whole
              min={0}
              placeholder="any"
              value={question.max_changes}
              onChange={(max_changes) => set({ max_changes })}
            />
          </label>
        )}
        {!comparing && !question.raw && (
          <label>
            Answers
            <NumberField
              label="Answers"
              whole
              min={1}
              max={16}
              placeholder="1"
              value={question.count}
              onChange={(count) => set({ count })}
            />
          </label>
        )}
        {(comparing || question.raw) && (
          <label class="wide" title="Judged by the model's heads alone, with no constraints and no word from the agent">
            <input
              type="checkbox"
              checked={question.raw}
              onChange={({ currentTarget }) => set({ raw: currentTarget.checked || undefined })}
            />
            Methods as published
          </label>
        )}
      </fieldset>
    </>
  );
}

export function MethodField({
  question,
  onChange,
}: {
  question: Question;
  onChange(patch: Partial<Question>): void;
}): VNode {
  return (
    <label>
      Method
      <Select
        label="Method"
        value={methodOf(question)}
        options={named(question.raw ? PUBLISHED_METHODS : ALL_METHODS)}
        onChange={(method) => onChange({ method })}
      />
    </label>
  );
}

function Freeze({ run, question, setQuestion }: FormProps): VNode {
  const [filter, setFilter] = useState("");
  const frozen = question.freeze ?? [];
  const names = run.layout.leaves.flatMap((leaf) => leaf.features.map(({ name }) => name));
  const matching = names.filter((name) => name.toLowerCase().includes(filter.toLowerCase())).slice(0, MOST_CHIPS);
  const toggle = (item: string | Region): void => {
    const freeze = frozen.includes(item) ? frozen.filter((other) => other !== item) : [...frozen, item];
    setQuestion({ ...question, freeze: freeze.length > 0 ? freeze : undefined });
  };
  return (
    <fieldset>
      <legend>Freeze</legend>
      {names.length > MOST_CHIPS && <FeatureSearch among={names.length} value={filter} onChange={setFilter} />}
      <div class="chips">
        {[...new Set([...matching, ...frozen])].map((item) => (
          <button aria-pressed={frozen.includes(item)} onClick={() => toggle(item)}>
            {frozenText(item)}
          </button>
        ))}
      </div>
      {run.layout.leaves.some((leaf) => leaf.grid) && (
        <p class="hint">Drag on the actual scene to freeze a region, and click one to free it.</p>
      )}
    </fieldset>
  );
}
