// What would have saved an episode: the run's worst episodes, the rescue of one, and both its futures.

import { type Episode, type Rescue, type RescueAnswer, type RescueQuery, rescueQuerySchema } from "@elsewise/client";
import { formatNumber } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { PolicyField } from "../inspect/policy.tsx";
import { CopyLink, type Kept, KeptNote, useKept } from "../kept.tsx";
import { count, download, NumberField } from "../parts/controls.tsx";
import { Loaded, Notice } from "../parts/notice.tsx";
import { useView } from "../remote.ts";
import { amend, linkTo, parsed, route } from "../route.ts";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";
import { Facts } from "./facts.tsx";
import { FuturesPlayer } from "./player.tsx";
import { VideoButtons } from "./save.tsx";
import { NoSimulator, useSimulator } from "./simulator.tsx";

const LISTED = 40;

function queryFor(episode: number): RescueQuery {
  return { episode, goals: [{ outcome: "return", direction: "up" }] };
}

export function rescueLink(episode: number): string {
  return linkTo("rescue", { rescue: JSON.stringify(queryFor(episode)) });
}

export function RescuePage({ run }: { run: Run }): VNode {
  const { rescue: given } = route.use();
  const query = useMemo(() => parsed(rescueQuerySchema, given), [given]);
  const simulator = useSimulator(run);
  const name = simulator.data?.name;
  const remote = useKept(run, name ? query : undefined, (signal) =>
    observer.explain(run.name, query as RescueQuery, { signal }),
  );
  const answer = remote.stale ? undefined : remote.data;

  const stage = (): VNode => {
    if (!name)
      return <Loaded remote={simulator} doing="Looking for the simulator" children={() => <NoSimulator run={run} />} />;
    if (!query) return <Notice title="What would have saved it?">Pick an episode on the right.</Notice>;
    return (
      <Loaded remote={{ ...remote, data: answer }} doing={`Looking for what would have saved episode ${query.episode}`}>
        {(found) => <Outcome run={run} answer={found} kept={remote} />}
      </Loaded>
    );
  };
  return (
    <div class="inspect rescue">
      <section class="stage" aria-label="Rescue">
        {stage()}
        <KeptNote kept={remote} />
      </section>
      <aside>
        {query && <RescueForm run={run} query={query} answer={answer} />}
        <WorstEpisodes run={run} chosen={query?.episode} />
      </aside>
    </div>
  );
}

function Outcome({ run, answer, kept }: { run: Run; answer: RescueAnswer; kept: Kept<RescueAnswer> }): VNode {
  if (!answer.found) {
    return (
      <Notice title={`No rescue of episode ${answer.episode} was found`}>
        <p>{answer.reason}</p>
        <p class="hint">Try a smaller gain, or more overruled steps.</p>
      </Notice>
    );
  }
  return (
    <>
      <header>
        <p class="sentence long" aria-live="polite">
          {answer.text}
        </p>
        <SaveRescue run={run} answer={answer} kept={kept} />
      </header>
      <FuturesPlayer run={run} answer={answer} />
      <Facts answer={answer} />
    </>
  );
}

function SaveRescue({ run, answer, kept }: { run: Run; answer: Rescue; kept: Kept<RescueAnswer> }): VNode {
  const stem = `${run.name}-episode-${answer.episode}`;
  const json = (): Blob => new Blob([`${JSON.stringify(answer)}\n`], { type: "application/json" });
  return (
    <div class="actions">
      <CopyLink kept={kept} />
      <button title="Save as JSON" onClick={() => download(`${stem}.json`, json())}>
        JSON
      </button>
      <VideoButtons run={run} answer={answer} stem={stem} />
    </div>
  );
}

function RescueForm({ run, query, answer }: { run: Run; query: RescueQuery; answer?: RescueAnswer }): VNode {
  const set = (patch: Partial<RescueQuery>): void => amend({ rescue: JSON.stringify({ ...query, ...patch }) });
  const [goal] = query.goals;
  return (
    <>
      <fieldset class="fields">
        <legend>Episode {count(query.episode)}</legend>
        <label>
          Gain in return
          <NumberField
            label="Gain in return"
            min={0}
            value={goal.by}
            placeholder={answer ? formatNumber(Math.abs(answer.needed - answer.before.return)) : "auto"}
            onChange={(by) => set({ goals: [{ outcome: "return", direction: goal.direction, by: by || undefined }] })}
          />
        </label>
        <label>
          Most overruled steps
          <NumberField
            label="Most overruled steps"
            whole
            min={0}
            max={1000}
            placeholder="10"
            value={query.max_changes}
            onChange={(max_changes) => set({ max_changes })}
          />
        </label>
      </fieldset>
      <PolicyField run={run} question={query} setQuestion={({ policy }) => set({ policy })} />
    </>
  );
}

function WorstEpisodes({ run, chosen }: { run: Run; chosen?: number }): VNode {
  const params = { sort: "return", descending: false, limit: LISTED };
  const listed = useView(run.name, "episodes", params, { refresh: run.indexed }).data?.episodes ?? [];
  const row = ({ episode, return: total, length, policy }: Episode): VNode => (
    <tr key={episode} aria-current={episode === chosen}>
      <td>
        <a class="cover" aria-label={`Rescue episode ${episode}`} href={rescueLink(episode)}>
          {count(episode)}
        </a>
      </td>
      <td class="number">{formatNumber(total)}</td>
      <td class="number">{count(length)}</td>
      <td class="number">{count(policy)}</td>
    </tr>
  );
  return (
    <fieldset>
      <legend>Lowest returns</legend>
      <table class="rows">
        <thead>
          <tr>
            <th>Episode</th>
            <th class="number">Return</th>
            <th class="number">Length</th>
            <th class="number">Policy</th>
          </tr>
        </thead>
        <tbody>{listed.filter(({ ending }) => ending !== "open").map(row)}</tbody>
      </table>
    </fieldset>
  );
}
