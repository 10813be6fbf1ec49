// A proposer reads the search's state and yields candidates. A method is a list of proposers and its settings.

import type { Frame } from "@elsewise/gym";
import type { Edit } from "../library/edit.ts";
import type { Occurrence, Verdict } from "./candidate.ts";
import type { Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";
import type { State } from "./state.ts";

export interface Method {
  proposers: readonly Proposer[];
  settings: Settings;
}

export interface Proposer {
  /** An answer gives this as its `proposer`. */
  name: string;
  /** Called once for each search. The function that it returns is called once in each round. */
  start(problem: Problem, settings: Settings): (state: State) => Proposal[] | Promise<Proposal[]>;
}

/** An edit is taken as it is. A frame is first repaired by the world, unless it is real. */
export type Proposal = ({ edit: Edit } | { frame: Frame }) & {
  real?: Occurrence;
  /** The answer that it was made from. The model is likely to be wrong about both in the same way. */
  parent?: Verdict;
  /** Its chance of meeting the goals, from a proposer that knows better than the model. */
  chance?: number;
  /** Who gets the credit, if it only refines what another proposer began. */
  proposer?: string;
};
