// One finding: its sentence and evidence, the steps that show it, and its futures.

import {
  type AuditViewReplies,
  canBeChecked,
  type Finding,
  type Measure,
  type Playable,
  playableOf,
} from "@elsewise/client";
import { BASIS_TITLES, costWords, KIND_TITLES, measureWords, splitEvidence } from "@elsewise/client/finding-words";
import { frameAt } from "@elsewise/gym";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { FuturesPlayer } from "../futures/player.tsx";
import { VideoButtons } from "../futures/save.tsx";
import { useSimulator } from "../futures/simulator.tsx";
import { count } from "../parts/controls.tsx";
import { Modal } from "../parts/modal.tsx";
import { SceneView } from "../parts/scene.tsx";
import { SaveButton, type SavedFile } from "../parts/save-button.tsx";
import { useRemote, useView } from "../remote.ts";
import { linkTo } from "../route.ts";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";

const BADGES: Record<Finding["basis"], string> = { simulator: "agent", recording: "recorded", estimate: "model" };

interface FindingProps {
  run: Run;
  finding: Finding;
  rank: number;
}

export function FindingCard({ run, finding, rank }: FindingProps): VNode {
  const { kind, basis, text, evidence, steps } = finding;
  const playable = useMemo(() => playableOf(finding), [finding]);
  return (
    <article class={`card finding ${finding.cost > 0 ? "costly" : ""}`} aria-label={`${rank}. ${KIND_TITLES[kind]}`}>
      <div>
        <div class="row">
          <h2>
            {rank}. {KIND_TITLES[kind]}
          </h2>
          <span class={`badge ${BADGES[basis]}`}>{BASIS_TITLES[basis]}</span>
          <small>{costWords(finding)}</small>
        </div>
        <p class="sentence">{text}</p>
        <Evidence measures={evidence} />
        <div class="row">
          {steps.length > 0 && <span class="muted">Open step</span>}
          {steps.map((step) => (
            <a key={step} class="step" aria-label={`Open step ${step}`} href={linkTo(undefined, { step })}>
              {count(step)}
            </a>
          ))}
          <span class="spacer" />
          {playable && <FuturesButton run={run} playable={playable} kind={kind} stem={`${run.name}-finding-${rank}`} />}
          {canBeChecked(finding) && <CheckButton run={run} finding={finding} rank={rank} />}
        </div>
      </div>
      {steps.length > 0 && <Telling run={run} step={steps[0]} />}
    </article>
  );
}

function Evidence({ measures }: { measures: Measure[] }): VNode {
  const [isWhole, setWhole] = useState(false);
  const [shown, further] = splitEvidence(measures);
  return (
    <div class="evidence">
      <table aria-label="Evidence">
        <tbody>
          {(isWhole ? measures : shown).map((measure, i) => (
            <tr key={i}>
              <th>{measure.name}</th>
              <td class="number">{measureWords(measure).value}</td>
              <td class="muted">{measureWords(measure).doubt}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {!isWhole && further.length > 0 && (
        <button class="link" onClick={() => setWhole(true)}>
          {further.length} more
        </button>
      )}
    </div>
  );
}

/** The step that shows the finding best. Where the agent sees only numbers, a simulator's rendering says more. */
function Telling({ run, step }: { run: Run; step: number }): VNode {
  const { data } = useView(run.name, "observation", { step });
  const frame = useMemo(() => data && frameAt(run.layout, data, 0), [data]);
  const isRendered = useSimulator(run).data?.name && run.layout.leaves.every(({ grid }) => !grid);
  const address = useRemote(isRendered ? [run.name, step] : undefined, (signal) =>
    observer.view<AuditViewReplies["scene"]>(run.name, "scene", { step }, { signal }),
  ).data?.address;
  return (
    <a class="telling" aria-label={`The scene at step ${step}`} href={linkTo(undefined, { step })}>
      {address ? <img alt="" src={address} /> : frame && <SceneView run={run} frame={frame} small />}
    </a>
  );
}

function CheckButton({ run, finding, rank }: FindingProps): VNode {
  const make = async (): Promise<SavedFile> => {
    const { name, text } = await observer.view<AuditViewReplies["check"]>(run.name, "check", { finding });
    return { name, content: text, type: "application/json" };
  };
  return (
    <SaveButton
      label="Save as a check"
      of={`finding ${rank}`}
      title="A file for `elsewise check` to test a new policy by"
      make={make}
    />
  );
}

function FuturesButton(props: { run: Run; playable: Playable; kind: Finding["kind"]; stem: string }): VNode {
  const { run, playable, kind, stem } = props;
  const [watching, setWatching] = useState(false);
  return (
    <>
      <button onClick={() => setWatching(true)}>
        {kind === "failure" ? "Watch the rescue" : "Watch both futures"}
      </button>
      {watching && (
        <Modal label="Both futures" wide onClose={() => setWatching(false)}>
          <section class="stage">
            <header>
              <p class="sentence long">{playable.text}</p>
              <div class="actions">
                <VideoButtons run={run} answer={playable} stem={stem} />
                <button onClick={() => setWatching(false)}>Close</button>
              </div>
            </header>
            <FuturesPlayer run={run} answer={playable} />
          </section>
        </Modal>
      )}
    </>
  );
}
