// Where each agent of a team stood at the moment of one agent's step.

import type { CheckedViewParams, TeamMoment } from "@elsewise/client";
import type { RunReader } from "../run/reader.ts";
import { movesIn, type Team, turnOf } from "../run/team.ts";

export async function teamAt(
  reader: RunReader,
  team: Team,
  { step, turn: wanted }: CheckedViewParams<"team">,
): Promise<TeamMoment | null> {
  const own = turnOf(await reader.step(step), 0);
  if (!own) return null;
  const turn = wanted ?? own.turn;
  const agents = [];
  for (const part of await team.partsIn(own.game)) {
    const moves = await movesIn(part);
    const move = moves.findLast((each) => each.turn <= turn) ?? moves[0];
    agents.push({ agent: part.agent, run: part.run, ...move });
  }
  return { agent: own.agent, turn, agents };
}
