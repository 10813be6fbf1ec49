// One screen of the study: a case, and the questions about it.

import type { StudyProgress, StudyResponse, StudyScreen } from "@elsewise/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

interface ScreenProps extends Pick<StudyProgress, "task" | "screens"> {
  screen: StudyScreen;
  busy: boolean;
  onRespond(response: StudyResponse): void;
}

const PARTS = { rate: "Part 1", test: "Part 2", memory: "Last question" };
const SCALE = ["1", "2", "3", "4", "5"];

export function ScreenView({ task, screens, screen, busy, onRespond }: ScreenProps): VNode {
  const { index, part, practice, svg, decision, text, choices } = screen;
  const [shownAt] = useState(() => performance.now());
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const given = (name: string, first: number): number | undefined =>
      form.has(name) ? first + Number(form.get(name)) : undefined;
    onRespond({
      screen: index,
      choice: given("choice", 0),
      rating: given("rating", 1),
      ms: Math.round(performance.now() - shownAt),
    });
  };
  const question =
    part === "memory"
      ? "Between which two options did the agent choose?"
      : task === "predict"
        ? "What did the agent choose?"
        : "What would you choose?";
  return (
    <main class="case">
      <header>
        <h1>{practice ? `Practice for ${PARTS[part].toLowerCase()}` : PARTS[part]}</h1>
        <progress value={index} max={screens} aria-label="Progress" />
        <span class="muted">
          {index + 1} of {screens}
        </span>
      </header>
      {svg && <img src={`data:image/svg+xml,${encodeURIComponent(svg)}`} alt="The situation" />}
      <form onSubmit={submit}>
        {decision && <p class="decision">{decision}</p>}
        {text && <p class="explanation">{text}</p>}
        {choices && <Options name="choice" legend={question} options={choices} />}
        {part === "rate" && (
          <Options
            name="rating"
            legend="How helpful is this explanation?"
            options={SCALE}
            ends={["Not at all", "Very helpful"]}
          />
        )}
        {part === "test" && (
          <Options
            name="rating"
            legend="How confident are you?"
            options={SCALE}
            ends={["Not at all", "Very confident"]}
          />
        )}
        <button class="primary" disabled={busy}>
          Next
        </button>
      </form>
    </main>
  );
}

function Options({
  name,
  legend,
  options,
  ends,
}: {
  name: string;
  legend: string;
  options: string[];
  ends?: string[];
}): VNode {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="options">
        {options.map((option, i) => (
          <label key={i}>
            <input type="radio" name={name} value={i} required />
            {option}
          </label>
        ))}
      </div>
      {ends && (
        <div class="ends">
          {ends.map((end) => (
            <span key={end}>{end}</span>
          ))}
        </div>
      )}
    </fieldset>
  );
}
