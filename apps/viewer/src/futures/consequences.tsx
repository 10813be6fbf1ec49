// What the agent really gets from a counterfactual: the switch that asks for it, and the answer with its futures.

import type { Answer, Counterfactual } from "@elsewise/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ModeProps } from "../inspect/mode.ts";
import { PolicyTag } from "../inspect/policy.tsx";
import { Modal } from "../parts/modal.tsx";
import type { Run } from "../run.ts";
import { FuturesPlayer } from "./player.tsx";
import { VideoButtons } from "./save.tsx";
import { NoSimulator, useSimulator } from "./simulator.tsx";

export function ConsequencesField({
  run,
  question,
  setQuestion,
}: Pick<ModeProps, "run" | "question" | "setQuestion">): VNode {
  const lacking = useSimulator(run).data?.name === null;
  const [helping, setHelping] = useState(false);
  return (
    <fieldset>
      <legend>Consequences</legend>
      <label title="The agent plays on from the counterfactual, and from the actual moment">
        <input
          type="checkbox"
          checked={question.consequences ?? false}
          disabled={lacking && !question.consequences}
          onChange={({ currentTarget }) =>
            setQuestion({ ...question, consequences: currentTarget.checked || undefined })
          }
        />
        Play on in the simulator
      </label>
      {lacking && (
        <button class="link" onClick={() => setHelping(true)}>
          How to get a simulator
        </button>
      )}
      {lacking && helping && (
        <Modal label="Simulator" onClose={() => setHelping(false)}>
          <NoSimulator run={run} />
        </Modal>
      )}
    </fieldset>
  );
}

export function ConsequencesLine({
  run,
  answer,
  found,
}: {
  run: Run;
  answer: Answer;
  found: Counterfactual;
}): VNode | null {
  const [watching, setWatching] = useState(false);
  const { consequences } = found;
  if (!consequences) return null;
  const { step, policy_version } = answer;
  const playable = { ...found, step, policy_version };
  return (
    <div class={`consequences ${consequences.critic ?? ""}`} role="note" aria-label="Consequences">
      <p>{consequences.text}</p>
      {consequences.after && <button onClick={() => setWatching(true)}>Watch both futures</button>}
      {watching && (
        <Modal label="Both futures" wide onClose={() => setWatching(false)}>
          <section class="stage">
            <header>
              <p class="sentence long">
                {found.text} {consequences.text}
              </p>
              <div class="actions">
                <PolicyTag of={answer} />
                <VideoButtons run={run} answer={playable} stem={`${run.name}-step-${step}`} />
                <button onClick={() => setWatching(false)}>Close</button>
              </div>
            </header>
            <FuturesPlayer run={run} answer={playable} />
          </section>
        </Modal>
      )}
    </div>
  );
}
