// What every view of a run is given.

import type { RecordedOutcome, RunInfo, RunSummary } from "@elsewise/client";
import type { Layout } from "@elsewise/gym";

export interface Run extends RunSummary {
  name: string;
  info: RunInfo;
  /** Much of a long run is still to be read. */
  reading: boolean;
  /** Its steps and its model, once it has stopped growing. A view that is too slow to follow a live run refreshes when this changes. */
  settled?: string;
  layout: Layout;
  outcome(name: string): RecordedOutcome | undefined;
  /** What to call an outcome or a series on the page. */
  title(name: string): string;
}
