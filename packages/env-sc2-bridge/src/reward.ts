// What a step earned, and how a game ended.

import type { Observed, Result } from "./protocol/api.ts";

/** The change in the game's score, or 1 for a victory and −1 for a defeat. */
export type RewardKind = "score" | "outcome";

/** A player's id need not be 1 on a custom map. */
export function resultFor(player: number | undefined, { player_result }: Observed): Result | undefined {
  return player_result && (player_result.find(({ player_id }) => player_id === player)?.result ?? "Undecided");
}

export function rewardOf(kind: RewardKind, scoreBefore: number, after: Observed, result: Result | undefined): number {
  if (kind === "score") return (after.observation?.score?.score ?? scoreBefore) - scoreBefore;
  return Number(result === "Victory") - Number(result === "Defeat");
}
