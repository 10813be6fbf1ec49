// What is known of a recording's arrays before they are lined up.

import type { Role } from "./roles.ts";
import type { Source } from "./source.ts";

/** A recording's arrays by what they are. */
export interface Sorted {
  observations: Map<string, Source>;
  next: Map<string, Source>;
  roles: Map<Role, Source>;
  /** The user's own outcomes. */
  own: Source[];
  ignored: string[];
  notes: string[];
}

/** Where the steps lie in a file's arrays. */
export interface Arrangement {
  /** An array with a row for each step, such as the actions. The observations may have more. */
  lead: Source;
  /** How many of an array's axes come before a step's own. */
  axes: 1 | 2;
  environments: number;
  /** Each step's row in `lead` and in the observations, with those axes as one. Absent where it is every row in turn. */
  steps?: Uint32Array;
  observed?: Uint32Array;
  /** Whether the observation that follows an episode's last step is its final one. */
  hasFinals?: boolean;
  /** The episodes' lengths, where the layout shows them. */
  lengths?: number[];
}
