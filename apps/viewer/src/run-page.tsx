// One run: loads what its views share, and lists those views.

import type { RunInfo } from "@elsewise/client";
import { layoutOf } from "@elsewise/gym";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { AuditPage } from "./audit/audit.tsx";
import { RescuePage } from "./futures/rescue.tsx";
import { InspectPage } from "./inspect/inspect.tsx";
import { DriversPage } from "./pages/drivers.tsx";
import { EpisodesPage } from "./pages/episodes.tsx";
import { HighlightsPage } from "./pages/highlights.tsx";
import { LivePage } from "./pages/live.tsx";
import { MapPage } from "./pages/map.tsx";
import { ModelPage } from "./pages/model.tsx";
import { StudiesPage } from "./pages/studies.tsx";
import { Loaded, NoOutcomes, Notice } from "./parts/notice.tsx";
import { useView } from "./remote.ts";
import type { Run } from "./run.ts";

interface Tab {
  name?: string;
  title: string;
  Page(props: { run: Run }): VNode;
  /** It has nothing to show of a run without outcomes. */
  needsOutcomes?: true;
}

/** What a link without a view opens. Not the audit, which starts work by being opened. */
export const INSPECT: Tab = { title: "Inspect", Page: InspectPage };

/** A tab's key is its place here. */
export const TABS: Tab[] = [
  { name: "audit", title: "Audit", Page: AuditPage },
  INSPECT,
  { name: "episodes", title: "Episodes", Page: EpisodesPage },
  { name: "highlights", title: "Highlights", Page: HighlightsPage },
  { name: "drivers", title: "Drivers", Page: DriversPage, needsOutcomes: true },
  { name: "live", title: "Live", Page: LivePage, needsOutcomes: true },
  { name: "map", title: "Map", Page: MapPage, needsOutcomes: true },
  { name: "model", title: "Model", Page: ModelPage, needsOutcomes: true },
  { name: "study", title: "Study", Page: StudiesPage, needsOutcomes: true },
  { name: "rescue", title: "Rescue", Page: RescuePage },
];

export function RunPage({ info, tab: { Page, needsOutcomes } }: { info: RunInfo; tab: Tab }): VNode {
  const { name, spec } = info;
  const summary = useView(name, "summary", spec && {}, { refresh: info.steps });
  const { data } = summary;
  const reading = !!data && data.indexed < 0.98 * data.steps;
  const settled = info.state === "live" ? undefined : `${info.steps} ${info.model?.model_version}`;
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
        if (needsOutcomes && data.outcomes.length === 0)
          return reading ? <Notice busy title="Reading the run" /> : <NoOutcomes />;
        const outcome: Run["outcome"] = (wanted) => data.outcomes.find((one) => one.name === wanted);
        const title: Run["title"] = (wanted) => (outcome(wanted)?.title ? `action: ${outcome(wanted)?.title}` : wanted);
        return (
          <>
            {reading && <progress class="reading" aria-label="Reading the run" value={data.indexed} max={data.steps} />}
            <Page run={{ ...data, name, info, reading, settled, layout, outcome, title }} />
          </>
        );
      }}
    </Loaded>
  );
}
