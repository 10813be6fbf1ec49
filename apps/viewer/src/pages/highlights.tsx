// The moments most worth a look, for one outcome at a time.

import type { Highlights } from "@elsewise/client";
import { frameAt } from "@elsewise/gym";
import { formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { count, named, Segments, Select } from "../parts/controls.tsx";
import { Loaded, Notice } from "../parts/notice.tsx";
import { SceneView } from "../parts/scene.tsx";
import { useView } from "../remote.ts";
import { amend, linkTo, route } from "../route.ts";
import type { Run } from "../run.ts";

const SPANS = [1_000_000, 250_000, 50_000, 10_000];

export function HighlightsPage({ run }: { run: Run }): VNode {
  const { of: outcome, scope } = route.use();
  const last = SPANS.find((span) => String(span) === scope);
  const remote = useView(run.name, "highlights", { outcome, last }, { refresh: run.settled });
  const refresh = run.info.state === "live" && <button onClick={remote.reload}>Refresh</button>;
  const spans = SPANS.filter((span) => span === last || span < run.steps);
  return (
    <Loaded remote={remote} doing="Finding the highlights">
      {(data) =>
        data.outcome === undefined ? (
          <Notice title="No highlights">
            <p>No numeric outcome varies in this run.</p>
            {refresh}
          </Notice>
        ) : (
          <div class="page wide" aria-busy={remote.stale}>
            <div class="row heading">
              <h1>Highlights</h1>
              <Segments
                label="Outcome"
                value={outcome ?? data.outcome}
                options={named(data.outcomes)}
                onChange={(of) => amend({ of })}
              />
              <span class="spacer" />
              {data.steps < run.info.steps && <span class="muted">as of step {count(data.steps)}</span>}
              {refresh}
              <Select<number | undefined>
                label="Among"
                value={last}
                options={[
                  [undefined, "Whole run"],
                  ...spans.map((span) => [span, `Last ${count(span)} steps`] as const),
                ]}
                onChange={(span) => amend({ scope: span })}
              />
            </div>
            <Side run={run} data={data} side="high" />
            <Side run={run} data={data} side="low" />
          </div>
        )
      }
    </Loaded>
  );
}

function Side({ run, data, side }: { run: Run; data: Highlights; side: "high" | "low" }): VNode | null {
  const { outcome = "", moments, observations } = data;
  const frames = useMemo(() => moments.map((_, row) => frameAt(run.layout, observations, row)), [data]);
  if (!moments.some((moment) => moment.side === side)) return null;
  // An outcome that can be a goal opens with the question of what would have brought it back.
  const goals = [{ outcome, direction: side === "high" ? "down" : "up" }];
  const question = run.outcome(outcome) ? { mode: "explain", ask: JSON.stringify({ goals }) } : { further: 1 };
  return (
    <section>
      <h2>
        {side === "high" ? "Highest" : "Lowest"} {outcome}
      </h2>
      <div class="gallery">
        {moments.map(({ step, episode, value, outlier, ...moment }, row) =>
          moment.side !== side ? null : (
            <a key={step} class="card" href={linkTo(undefined, { step, ...question })}>
              <SceneView run={run} frame={frames[row]} small />
              <span class="row">
                <b>{formatValue(value, run.outcome(outcome))}</b>
                {outlier && (
                  <span class="badge model" title="Far beyond the quartiles">
                    outlier
                  </span>
                )}
                <span class="spacer" />
                <small>
                  episode {count(episode)} · step {count(step)}
                </small>
              </span>
            </a>
          ),
        )}
      </div>
    </section>
  );
}
