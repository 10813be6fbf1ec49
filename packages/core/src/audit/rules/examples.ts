// Recorded steps that show a finding, with the action that is at fault and the one that is better.

import type { Outputs } from "@elsewise/client";
import type { Choices } from "../../simulator/actions.ts";
import { corrected, type Correction } from "../../simulator/override.ts";
import { type Described, spreadOver } from "./described.ts";

export interface Case {
  /** Of the described steps. */
  entry: number;
  /** Flat. */
  action: number[];
  better?: number[];
}

export type Example = Omit<Case, "entry"> & { step: number };

/** So many of a finding's examples are its steps to open. */
export const MOST_STEPS = 5;
const MOST_EXAMPLES = 64;

/** One row of a table of flat actions. */
export function actionAt(actions: ArrayLike<number>, size: number, row: number): number[] {
  return Array.from({ length: size }, (_, i) => actions[row * size + i]);
}

/** The action as the correction leaves it, in that row of outputs which may have masks. */
export function correctedAt(
  action: number[],
  correction: Correction,
  choices: Choices,
  { mask }: Outputs,
  row: number,
): number[] {
  const width = choices.factors?.reduce((sum, size) => sum + size) ?? 0;
  const legal = mask?.subarray(row * width, (row + 1) * width);
  return action.with(correction.dimension, corrected(action[correction.dimension], correction, choices, legal));
}

/** Those in which the better action is furthest off come first, and among equals the earliest of each episode. */
export function examplesOf(described: Described, cases: readonly Case[]): Example[] {
  const isWhole = cases.every(({ action }) => action.every(Number.isInteger));
  const gap = ({ action, better }: Case): number => {
    const sum = better ? action.reduce((total, value, i) => total + Math.abs(value - better[i]), 0) : 1;
    return isWhole ? Math.sign(sum) : sum;
  };
  const telling = cases.filter((one) => gap(one) > 0).sort((a, b) => gap(b) - gap(a));
  const byEntry = new Map(telling.map((one) => [one.entry, one]));
  return spreadOver(described, [...byEntry.keys()], MOST_EXAMPLES).map((entry) => {
    const { action, better } = byEntry.get(entry) as Case;
    return { step: described.steps[entry], action, ...(better && { better }) };
  });
}
