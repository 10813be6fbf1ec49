// A map of the latent space, coloured by an outcome, with the path that the search takes from one moment.

import { questionSchema } from "@elsewise/client";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useFrame } from "../inspect/explain.tsx";
import { goalFor, Goals } from "../inspect/goals.tsx";
import { useMoment } from "../inspect/moments.ts";
import { MethodField } from "../inspect/question.tsx";
import { AnswerLink } from "../kept.tsx";
import { count, Select } from "../parts/controls.tsx";
import { Loaded } from "../parts/notice.tsx";
import { EvidenceBadge } from "../parts/outcomes.tsx";
import { Scatter } from "../parts/scatter.tsx";
import { SceneView } from "../parts/scene.tsx";
import { queryOf } from "../query.ts";
import { useView } from "../remote.ts";
import { amend, parsed, route, wholeIn } from "../route.ts";
import type { Run } from "../run.ts";

export function MapPage({ run }: { run: Run }): VNode {
  const { step: given, ask, of } = route.use();
  const step = useMemo(() => wholeIn(given) ?? run.latest, [given]);
  const latest = useMoment(run, step).moment;
  const moment = latest?.step === step ? latest : undefined;
  const [first] = run.outcomes;
  const question = parsed(questionSchema, ask) ?? { goals: [goalFor(first, moment?.outcomes[first.name])] };
  const set = (patch: object): void => amend({ ask: JSON.stringify({ ...question, ...patch }) });
  const params = ask || moment ? { query: queryOf(question, step) } : undefined;
  const remote = useView(run.name, "map", params, { delayMs: 50, refresh: run.settled });
  const answer = remote.stale ? undefined : remote.data?.answer;
  const found = answer?.found ? answer : undefined;
  const changed = useFrame(run, found);
  const actual = moment?.frame;
  const outcome = run.outcome(of ?? question.goals.at(0)?.outcome ?? "");

  return (
    <div class="map">
      <Loaded remote={remote} doing="Mapping the latent space">
        {(map) => (
          <section aria-busy={remote.stale}>
            <div class="row heading">
              <h1>Latent space</h1>
              <p class="muted">
                {count(map.steps.length)} recent steps on two axes that hold{" "}
                {Math.round(100 * (map.shares[0] + map.shares[1]))}% of the variance. Click one to search from it.
              </p>
              <span class="spacer" />
              <label>
                Colour
                <Select
                  label="Colour"
                  value={outcome?.name}
                  options={Object.keys(map.outcomes).map((name) => [name, run.title(name)] as const)}
                  onChange={(name) => amend({ of: name })}
                />
              </label>
            </div>
            <Scatter map={map} outcome={outcome} onPick={(row) => amend({ step: map.steps[row] })} />
          </section>
        )}
      </Loaded>
      <aside>
        <fieldset>
          <legend>Goal</legend>
          <Goals
            outcomes={run.outcomes}
            values={moment?.outcomes}
            goals={question.goals}
            onChange={(goals) => set({ goals })}
          />
        </fieldset>
        <fieldset class="fields">
          <MethodField question={question} onChange={set} />
        </fieldset>
        <h3>
          Step {count(step)}
          <span class="spacer" />
          <AnswerLink run={run} step={step} question={question} answer={answer}>
            Inspect
          </AnswerLink>
        </h3>
        {actual && <SceneView run={run} frame={actual} against={changed} small="exact" />}
        {found && (
          <h3>
            Counterfactual <EvidenceBadge evidence={found.evidence} />
          </h3>
        )}
        {actual && changed && (
          <SceneView run={run} frame={changed} against={actual} changes={found?.changes} small="exact" />
        )}
        {answer && <p class={found ? "told" : "told muted"}>{answer.text}</p>}
      </aside>
    </div>
  );
}
