// One run: loads what its views share, and lists those views.

import type { RunInfo } from "@elsewise/client";
import { layoutOf } from "@elsewise/gym";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { RescuePage } from "./futures/rescue.tsx";
import { InspectPage } from "./inspect/inspect.tsx";
import { DriversPage } from "./pages/drivers.tsx";
import { EpisodesPage } from "./pages/episodes.tsx";
import { HighlightsPage } from "./pages/highlights.tsx";
import { LivePage } from "./pages/live.tsx";
import { MapPage } from "./pages/map.tsx";
import { ModelPage } from "./pages/model.tsx";
import { StudiesPage } from "./pages/studies.tsx";
import { Loaded, Notice } from "./parts/notice.tsx";
import { useView } from "./remote.ts";
import type { Run } from "./run.ts";

type Page = (props: { run: Run }) => VNode;

export const TABS: { name?: string; title: string; Page: Page }[] = [
  { title: "Inspect", Page: InspectPage },
  { name: "episodes", title: "Episodes", Page: EpisodesPage },
  { name: "highlights", title: "Highlights", Page: HighlightsPage },
  { name: "drivers", title: "Drivers", Page: DriversPage },
  { name: "live", title: "Live", Page: LivePage },
  { name: "map", title: "Map", Page: MapPage },
  { name: "model", title: "Model", Page: ModelPage },
  { name: "study", title: "Study", Page: StudiesPage },
  { name: "rescue", title: "Rescue", Page: RescuePage },
];

export function RunPage({ info, Page }: { info: RunInfo; Page: Page }): VNode {
  const { name, spec } = info;
  const summary = useView(name, "summary", spec && {}, { refresh: info.steps });
  const { data } = summary;
  const reading = !!data && data.indexed < 0.98 * data.steps;
  // While a long run is being read, each summary asks for the next.
  useEffect(() => void (data && data.indexed < data.steps && summary.reload()), [data]);

  const space = JSON.stringify(data?.spec.observation_space);
  const layout = useMemo(() => data && layoutOf(data.spec.observation_space), [space]);

  if (!spec)
    return (
      <Notice tone="bad" title="This run cannot be read">
        {info.problem}
      </Notice>
    );
  return (
    <Loaded remote={summary} doing="Opening the run">
      {(data) => {
        if (!layout || data.indexed === 0) {
          return <Notice busy={info.state === "live"} title="This run has no steps yet" />;
        }
        const outcome: Run["outcome"] = (wanted) => data.outcomes.find((one) => one.name === wanted);
        const title: Run["title"] = (wanted) => (outcome(wanted)?.title ? `action: ${outcome(wanted)?.title}` : wanted);
        return (
          <>
            {reading && <progress class="reading" aria-label="Reading the run" value={data.indexed} max={data.steps} />}
            <Page run={{ ...data, name, info, reading, layout, outcome, title }} />
          </>
        );
      }}
    </Loaded>
  );
}
