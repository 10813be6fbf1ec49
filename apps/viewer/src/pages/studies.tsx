// The researcher's side of the study: building one, its link, and its results.

import type { Estimate, StudyDesign, StudyInfo } from "@elsewise/client";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { CopyButton, download, named, Select } from "../parts/controls.tsx";
import { Problem } from "../parts/notice.tsx";
import { useView } from "../remote.ts";
import type { Run } from "../run.ts";
import { view } from "../server.ts";
import { useOrder } from "./study-orders.ts";

const FACTORS = [
  ["wording", "Wording", ["counterfactual", "causal"]],
  ["names", "Names", ["familiar", "neutral"]],
  ["decisions", "Decisions", ["true", "inverted"]],
] as const;

export function StudiesPage({ run }: { run: Run }): VNode {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((n) => n + 1), 3000);
    return () => clearInterval(timer);
  }, []);
  const studies = useView(run.name, "studies", {}, { refresh: tick });
  return (
    <div class="page">
      <div class="row heading">
        <h1>Study</h1>
        <p class="muted">
          Do the explanations help a person? Participants rate 16 explained cases, then face 16 new ones unaided.
        </p>
      </div>
      <DesignForm run={run} onBuilt={studies.reload} />
      {studies.error && <Problem error={studies.error} />}
      {studies.data?.map((study) => (
        <StudyCard key={study.id} run={run} study={study} onChange={studies.reload} />
      ))}
    </div>
  );
}

function DesignForm({ run, onBuilt }: { run: Run; onBuilt(): void }): VNode {
  const [design, setDesign] = useState<Omit<StudyDesign, "seed">>({
    outcome: (run.outcomes.find(({ categorical }) => categorical) ?? run.outcomes[0]).name,
    task: "predict",
    wording: ["counterfactual", "causal"],
    names: ["familiar"],
    decisions: ["true"],
  });
  const { building, error, order } = useOrder(run.name);
  useEffect(() => (building ? onBuilt : undefined), [building]);
  return (
    <section class="card">
      <div class="design">
        <label>
          Decision
          <Select
            label="Decision"
            value={design.outcome}
            options={run.outcomes.map(({ name }) => [name, run.title(name)] as const)}
            onChange={(outcome) => setDesign({ ...design, outcome })}
          />
        </label>
        <label>
          Task
          <Select
            label="Task"
            value={design.task}
            options={[
              ["predict", "predict the agent"],
              ["decide", "decide for oneself"],
            ]}
            onChange={(task) => setDesign({ ...design, task })}
          />
        </label>
        {FACTORS.map(([key, title, levels]) => (
          <label key={key}>
            {title}
            <Select
              label={title}
              value={design[key].join()}
              options={[...named(levels), [levels.join(), "compare both"]]}
              onChange={(chosen) => setDesign({ ...design, [key]: chosen.split(",") })}
            />
          </label>
        ))}
        <button class="primary" disabled={building} onClick={() => order(design)}>
          {building ? "Building…" : "Build a study"}
        </button>
      </div>
      {error && <Problem error={error} />}
    </section>
  );
}

function StudyCard({ run, study, onChange }: { run: Run; study: StudyInfo; onChange(): void }): VNode {
  const { id, created, closed, design, results } = study;
  const [problem, setProblem] = useState<string>();
  const attempt = (action: () => Promise<unknown>) => () =>
    action().then(
      () => setProblem(undefined),
      (error: Error) => setProblem(error.message),
    );
  const link = new URL(`study.html#study=${id}`, location.href).href;
  const save = (part: "responses" | "summary"): (() => void) =>
    attempt(async () => {
      // The byte-order mark tells Excel that the text is UTF-8.
      const text = ["\ufeff", (await view(run.name, "study_csv", { id }))[part]];
      download(`${run.name}-study-${part}.csv`, new Blob(text, { type: "text/csv" }));
    });
  return (
    <section class="card study" aria-label="A study">
      <div class="row">
        <h2>
          {design.task === "predict" ? "Predicting" : "Deciding"} {run.title(design.outcome)}{" "}
          <small>{new Date(created).toLocaleString()}</small>
        </h2>
        <span class={`state ${closed ? "finished" : "live"}`}>{closed ? "closed" : "open"}</span>
        <span class="spacer" />
        {problem && (
          <span class="bad" role="alert">
            {problem}
          </span>
        )}
        <button onClick={save("responses")}>Responses CSV</button>
        <button onClick={save("summary")}>Summary CSV</button>
        <button onClick={attempt(() => view(run.name, "close_study", { id, closed: !closed }).then(onChange))}>
          {closed ? "Reopen" : "Close"}
        </button>
      </div>
      <div class="row">
        <span class="muted">Participants open</span>
        <a href={link} target="_blank" rel="noreferrer">
          {link}
        </a>
        <CopyButton text={() => link} />
      </div>
      <p class="hint">In this browser, opening it locks the viewer until you enter the token again.</p>
      <table class="rows">
        <thead>
          <tr>
            {FACTORS.map(([key, title]) => (
              <th key={key}>{title}</th>
            ))}
            {["Started", "Finished", "Passed checks", "Accuracy", "Helpfulness", "Confidence"].map((title) => (
              <th key={title} class="number">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {results.map((result, i) => (
            <tr key={i}>
              {FACTORS.map(([key]) => (
                <td key={key}>{result[key]}</td>
              ))}
              {[
                result.started,
                result.finished,
                result.included,
                ...[result.accuracy, result.helpfulness, result.confidence].map(estimateText),
              ].map((cell) => (
                <td class="number">{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="hint">
        Means over those who passed the checks, ± standard error. The link admits to this study and to nothing else.
        Opening it in this browser locks the viewer here, until you give the token again.
      </p>
    </section>
  );
}

function estimateText({ mean, error }: Estimate): string {
  return (
    [mean, error]
      .filter(Number.isFinite)
      .map((value) => value.toFixed(2))
      .join(" ± ") || "–"
  );
}
