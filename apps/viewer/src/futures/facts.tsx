// A rescue in figures: what it gains, whether it is a cause or luck, and who played.

import type { Luck, Rescue } from "@elsewise/client";
import { formatNumber, policyName } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { count } from "../parts/controls.tsx";
import { linkTo } from "../route.ts";

const VERDICTS = { cause: "A cause", any: "Many a change would do", luck: "May be luck" };

export function Facts({ answer }: { answer: Rescue }): VNode {
  const { before, after, luck, tried, path } = answer;
  const holds = (title: string, { saved, tried }: Luck["random"]): VNode => (
    <div>
      <dt>{title}</dt>
      <dd>
        {saved} of {tried} save it
      </dd>
    </div>
  );
  return (
    <footer>
      <dl class="figures">
        <div>
          <dt>Return</dt>
          <dd>
            {formatNumber(before.return)} → {formatNumber(after.return)}
          </dd>
        </div>
        <div>
          <dt>Cause or luck</dt>
          <dd class={luck.verdict}>{VERDICTS[luck.verdict]}</dd>
        </div>
        {holds("Small variations", luck.variations)}
        {holds("Random changes", luck.random)}
      </dl>
      <p class="provenance">
        {policyName(answer.policy_version)} · {count(tried.rollouts)} rollouts
        {answer.timed_out && " · cut short by the deadline"}
        <br />
        <a href={linkTo(undefined, { step: path.from, ...(answer.team && { run: answer.team.run }) })}>
          Inspect the point of no return
        </a>
      </p>
    </footer>
  );
}
