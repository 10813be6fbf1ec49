// What every view of a run is given.

import type { RecordedOutcome, RunInfo, RunSummary } from "@elsewise/client";
import type { Layout, Scene } from "@elsewise/gym";

export interface Run extends RunSummary {
  name: string;
  info: RunInfo;
  /** Much of a long run is still to be read. */
  reading: boolean;
  layout: Layout;
  scene?: Scene;
  outcome(name: string): RecordedOutcome | undefined;
  /** What to call an outcome or a series on the page. */
  title(name: string): string;
}
