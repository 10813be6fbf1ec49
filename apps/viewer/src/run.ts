// What every view of a run is given.

import type { RecordedOutcome, RunInfo, RunSummary } from "@elsewise/client";
import type { Layout } from "@elsewise/gym";

export interface Run extends RunSummary {
  name: string;
  info: RunInfo;
  /** Much of a long run is still to be read. */
  reading: boolean;
  layout: Layout;
  outcome(name: string): RecordedOutcome | undefined;
  /** What to call an outcome or a series on the page. */
  title(name: string): string;
}
