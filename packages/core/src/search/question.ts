// What the user asked, in numbers.

import type { Frame } from "@elsewise/gym";
import type { Constraints } from "./constraints.ts";
import type { Goals } from "./goals.ts";

export interface Question {
  origin: Frame;
  /** The origin's outcomes: by the agent, else as recorded, else by the model. */
  before: Float64Array;
  goals: Goals;
  constraints: Constraints;
}
