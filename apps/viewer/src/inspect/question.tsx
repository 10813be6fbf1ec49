// The form for a question: its goals, what must not change, and how to search.

import { ALL_METHODS, type Question, type Region } from "@elsewise/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { FeatureSearch, named, NumberField, Select } from "../parts/controls.tsx";
import type { Touch } from "../parts/scene.tsx";
import { Goals } from "./goals.tsx";
import type { ModeProps } from "./mode.ts";
import { PolicyField } from "./policy.tsx";

type FormProps = Pick<ModeProps, "run" | "question" | "setQuestion">;

const MOST_CHIPS = 12;

export function QuestionForm({ run, question, setQuestion, comparing }: FormProps & { comparing?: boolean }): VNode {
  const set = (patch: Partial<Question>): void => setQuestion({ ...question, ...patch });
  return (
    <>
      <fieldset>
        <legend>Goal</legend>
        <Goals outcomes={run.outcomes} goals={question.goals} onChange={(goals) => set({ goals })} />
      </fieldset>
      <PolicyField run={run} question={question} setQuestion={setQuestion} />
      <Freeze run={run} question={question} setQuestion={setQuestion} />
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
        {!comparing && (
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
          <label class="wide" title="Judged by the model's heads alone, with no last stage">
            <input
              type="checkbox"
              checked={question.raw}
              onChange={({ currentTarget }) => set({ raw: currentTarget.checked || undefined, policy: undefined })}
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
        value={question.method ?? "auto"}
        options={named(ALL_METHODS)}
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
            {typeof item === "string" ? item : regionText(item)}
          </button>
        ))}
      </div>
      {run.layout.leaves.some((leaf) => leaf.grid) && <p class="hint">Drag on the actual scene to freeze a region.</p>}
    </fieldset>
  );
}

function regionText({ layer, rows, columns }: Region): string {
  return [layer, rows && `rows ${rows.join("–")}`, columns && `columns ${columns.join("–")}`]
    .filter(Boolean)
    .join(", ");
}

/** The regions to shade on the actual scene, and the handler that drags out another. */
export function useRegions({ question, setQuestion }: FormProps): { frozen: Region[]; onTouch(touch: Touch): void } {
  const [drag, setDrag] = useState<{ start: Touch; region: Region }>();
  const regions = question.freeze?.filter((item) => typeof item !== "string") ?? [];
  return {
    frozen: drag ? [...regions, drag.region] : regions,
    onTouch(touch) {
      const start = drag?.start ?? touch;
      const span = (a: number, b: number): [number, number] => [Math.min(a, b), Math.max(a, b)];
      const region = { rows: span(start.row, touch.row), columns: span(start.column, touch.column) };
      setDrag(touch.phase === "up" ? undefined : { start, region });
      if (touch.phase === "up") setQuestion({ ...question, freeze: [...(question.freeze ?? []), region] });
    },
  };
}
