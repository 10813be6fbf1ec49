// Which policy is asked: the menu that offers the others, and its name on each card.

import type { ActedBy, PolicyInfo, Provenance } from "@elsewise/client";
import { formatNumber, policyName } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { count, Select } from "../parts/controls.tsx";
import { useView } from "../remote.ts";
import type { Run } from "../run.ts";
import type { Moment } from "./moments.ts";

export function PolicyField<Q extends { policy?: number; raw?: boolean }>({
  run,
  question,
  setQuestion,
}: {
  run: Run;
  question: Q;
  setQuestion(question: Q): void;
}): VNode | null {
  const { policies, witness } = run.info;
  const listed = useView(run.name, "policies", {}, { refresh: `${policies} ${witness} ${run.indexed}` }).data ?? [];
  const { policy, raw } = question;
  if (raw || (listed.length < 2 && policy === undefined)) return null;
  const options = listed.map((one): [number, string] => [one.version, optionText(one)]);
  // A link may name a policy that has been thinned out since.
  if (policy !== undefined && !options.some(([version]) => version === policy)) options.push([policy, `${policy}`]);
  return (
    <fieldset>
      <legend>Policy</legend>
      <Select<number | undefined>
        label="Policy"
        value={policy}
        options={[[undefined, "Nearest to the one that acted"], ...options]}
        onChange={(chosen) => setQuestion({ ...question, policy: chosen })}
      />
    </fieldset>
  );
}

export function optionText({ version, step, return: mean, estimated }: PolicyInfo): string {
  const score = mean === null ? "" : ` · return ${estimated ? "≈ " : ""}${formatNumber(mean)}`;
  return `${version} · from step ${count(step)}${score}`;
}

/** Whose outcomes a card shows. */
export function PolicyTag({ of }: { of: Pick<Provenance, "policy_version"> }): VNode {
  return <small class="policy">{policyName(of.policy_version)}</small>;
}

export function ActedTag({ moment: { policy, derivedBy } }: { moment: Moment }): VNode {
  const derived = derivedBy !== null && derivedBy !== policy;
  return (
    <small class="policy" title={derived ? "This step was stored without the agent's outputs" : undefined}>
      taken by policy {policy}
      {derived && `, outputs from policy ${derivedBy}`}
    </small>
  );
}

export function Disagreement({ acted }: { acted?: ActedBy }): VNode | null {
  return acted?.note ? (
    <p class="disagreement" role="note">
      {acted.note}
    </p>
  ) : null;
}
