// The run's episodes, sorted on the server and shown a page at a time.

import type { Episode } from "@elsewise/client";
import { formatNumber, formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { rescueLink } from "../futures/rescue.tsx";
import { count } from "../parts/controls.tsx";
import { Loaded } from "../parts/notice.tsx";
import { useView } from "../remote.ts";
import { amend, linkTo, route, wholeIn } from "../route.ts";
import type { Run } from "../run.ts";

const PAGE = 100;

type Column = [sort: string, title: string, cell: (episode: Episode) => string];

export function EpisodesPage({ run }: { run: Run }): VNode {
  const { sort = "episode", order, page: given } = route.use();
  const page = wholeIn(given) ?? 0;
  const descending = order !== "up";
  const remote = useView(
    run.name,
    "episodes",
    { sort, descending, offset: page * PAGE, limit: PAGE },
    { refresh: run.indexed },
  );
  const columns: Column[] = [
    ["return", "Return", (episode) => formatNumber(episode.return)],
    ["length", "Length", (episode) => count(episode.length)],
    ["ending", "Ending", ({ ending }) => (ending === "open" ? "unfinished" : ending)],
    ...run.outcomes.flatMap(({ name, categorical }): Column[] =>
      categorical
        ? []
        : [[`mean ${name}`, `Mean ${run.title(name)}`, ({ means }) => formatValue(means[name], run.outcome(name))]],
    ),
    ["policy", "Policy", ({ policy }) => count(policy)],
    ["first", "First step", ({ first }) => count(first)],
  ];
  const heading = (key: string, title: string): VNode => (
    <th
      key={key}
      class={key === "episode" ? "" : "number"}
      aria-sort={key !== sort ? undefined : descending ? "descending" : "ascending"}
    >
      <button
        onClick={() => amend({ sort: key, order: key === sort && descending ? "up" : undefined, page: undefined })}
      >
        {title}
      </button>
    </th>
  );
  return (
    <Loaded remote={remote} doing="Listing the episodes">
      {({ total, episodes }) => (
        <div class="page">
          <div class="row heading">
            <h1>Episodes</h1>
            <span class="spacer" />
            <span class="muted">
              {count(Math.min(total, page * PAGE + 1))}–{count(Math.min(total, (page + 1) * PAGE))} of {count(total)}
            </span>
            <button disabled={page === 0} onClick={() => amend({ page: page - 1 })}>
              Previous
            </button>
            <button disabled={(page + 1) * PAGE >= total} onClick={() => amend({ page: page + 1 })}>
              Next
            </button>
          </div>
          <table class="rows" aria-busy={remote.stale}>
            <thead>
              <tr>
                {heading("episode", "Episode")}
                {columns.map(([key, title]) => heading(key, title))}
                <th aria-label="What would have saved it" />
              </tr>
            </thead>
            <tbody>
              {episodes.map((episode) => (
                <tr key={episode.episode}>
                  <td>
                    <a class="cover" href={linkTo(undefined, { step: episode.first })}>
                      {count(episode.episode)}
                    </a>
                  </td>
                  {columns.map(([key, , cell]) => (
                    <td key={key} class="number">
                      {cell(episode)}
                    </td>
                  ))}
                  <td class="number">
                    {episode.ending !== "open" && (
                      <a class="over-cover" title="What would have saved it?" href={rescueLink(episode.episode)}>
                        Rescue
                      </a>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Loaded>
  );
}
