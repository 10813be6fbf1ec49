// What the search needs from each kind of observation: ways to change it, and a sense of what is possible.

import type { Frame, Random } from "@elsewise/gym";
import type { Library } from "../library/library.ts";
import type { Edit } from "../library/edit.ts";

export type Emit = (edit: Edit) => void;

/** Edits one leaf of one origin, or all its vectors. Changes to other leaves pass through untouched. */
export interface Editor {
  /** If what is possible lies within some odiff of a recorded frame: that odiff. */
  reach?: number;
  /** Adds one more change to `base`, of odiff at most `room`, in up to about `limit` ways. It may keep to the `leads`. */
  grow(base: Edit, room: number, limit: number, emit: Emit, leads?: Lead[]): void;
  /** Undoes, shrinks or trades the changes of an edit that works, and has about `spare` of its effect to spare. */
  shrink(edit: Edit, spare: number, emit: Emit): void;
  /** Takes some of what another frame has, whether that is recorded or decoded. */
  borrow(source: Frame, emit: Emit): void;
  /**
   * Takes parts, of odiff under `room`, from whichever recorded rows meet the goals (their slack is zero or more) and
   * are most like the origin otherwise. Each call gives the next best.
   */
  exchange?(slackOf: (row: number) => number, room: number, emit: Emit): void;
  /**
   * For an agent with memory, where this kind knows how things move: other ways in which the last `frames` could have
   * gone, towards recorded rows with slack. Each group is of one family, likeliest first.
   */
  histories?(frames: Frame[], slackOf: (row: number) => number): History[][];
  /** Where this kind knows what the agent steers: rows with slack that steering would bring near, likeliest first. */
  steerable?(slackOf: (row: number) => number): Steerable[];
  /** Moves the edit to values that its elements can take. */
  repair(edit: Edit): Edit;
  isPossible(edit: Edit): boolean;
  /** The positions of each change that can be undone, and put into words, by itself. */
  pieces(edit: Edit): number[][];
  /** For each changed position that only follows from others: the position that has moved it most. */
  leaders?(edit: Edit): Map<number, number>;
}

/** A change of the origin that has done well: its first position, and whether it raised that. */
export interface Lead {
  position: number;
  isUp: boolean;
}

/** Another end to an episode. */
export interface History {
  /** About how far it is from the recorded one. */
  cost: number;
  /** What replaces the last observations, the present one included, oldest first. Nothing if it could not occur. */
  frames(): Frame[] | undefined;
  /** The same with one of its changes undone at every step, in each way. */
  smaller?(): History[];
}

export interface Steerable {
  row: number;
  /** About the odiff to the origin that no steering removes. */
  left: number;
}

export interface EditorContext {
  library: Library;
  origin: Frame;
  random: Random;
  /** Whether a position may change at all. Only saves work: constraints are enforced elsewhere. */
  isFree(position: number): boolean;
}
