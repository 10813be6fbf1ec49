// What each mode of the main view is given.

import type { Question } from "@elsewise/client";
import type { VNode } from "preact";
import type { Run } from "../run.ts";
import type { Moment } from "./moments.ts";

export interface ModeProps {
  run: Run;
  moment: Moment;
  question: Question;
  setQuestion(question: Question): void;
  /** Whether the playhead is at rest on this moment, so that it is worth asking about. */
  resting: boolean;
  /** The switch between modes, for the top of the side panel. */
  modes: VNode;
}
