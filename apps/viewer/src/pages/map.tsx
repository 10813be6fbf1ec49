// A map of the latent space, coloured by an outcome, with the path that the search takes from one moment.

import { questionSchema } from "@elsewise/client";
import { frameAt } from "@elsewise/gym";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useFrame } from "../inspect/explain.tsx";
import { goalFor, Goals } from "../inspect/goals.tsx";
import { MethodField } from "../inspect/question.tsx";
import { count, Select } from "../parts/controls.tsx";
import { Loaded } from "../parts/notice.tsx";
import { EvidenceBadge } from "../parts/outcomes.tsx";
import { Scatter } from "../parts/scatter.tsx";
import { SceneView } from "../parts/scene.tsx";
import { useView } from "../remote.ts";
import { amend, linkTo, parsed, route, wholeIn } from "../route.ts";
import type { Run } from "../run.ts";

export function MapPage({ run }: { run: Run }): VNode {
  const { step: given, ask, of } = route.use();
  const step = useMemo(() => wholeIn(given) ?? run.latest, [given]);
  const question = parsed(questionSchema, ask) ?? { goals: run.outcomes.slice(0, 1).map((one) => goalFor(one)) };
  const set = (patch: object): void => amend({ ask: JSON.stringify({ ...question, ...patch }) });
  const remote = useView(run.name, "map", { query: { ...question, step } }, { delayMs: 50 });
  const answer = remote.data?.answer;
  const found = answer?.found && answer.step === step ? answer : undefined;
  const changed = useFrame(run, found);
  const observations = useView(run.name, "observation", { step }).data;
  const actual = useMemo(() => observations && frameAt(run.layout, observations, 0), [observations]);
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
          <Goals outcomes={run.outcomes} goals={question.goals} onChange={(goals) => set({ goals })} />
        </fieldset>
        <fieldset class="fields">
          <MethodField question={question} onChange={set} />
        </fieldset>
        <h3>
          Step {count(step)}
          <span class="spacer" />
          <a href={linkTo(undefined, { step, mode: "explain", ask: JSON.stringify(question) })}>Inspect</a>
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
        {!remote.stale && <p class={found ? "told" : "told muted"}>{answer?.text}</p>}
      </aside>
    </div>
  );
}
