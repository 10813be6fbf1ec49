// Adds the simulator's consequences to each counterfactual of an answer.

import { type Answer, type Counterfactual, ElsewiseError } from "@elsewise/client";
import { flatten, layoutOf } from "@elsewise/gym";
import type { Agent } from "../agent/agent.ts";
import { consequencesOf } from "../rescue/consequences.ts";
import { playerOf } from "../simulator/player.ts";
import type { LoadedSnapshot } from "./loaded.ts";

export async function withConsequences(
  loaded: LoadedSnapshot,
  answer: Answer,
  agent: Agent | undefined,
  signal?: AbortSignal,
): Promise<Answer> {
  const simulator = await loaded.simulator();
  if (!simulator) {
    throw new ElsewiseError("bad_input", "consequences need the simulator: name it with --env ID, or env= in Python");
  }
  if (!answer.found) return answer;
  const { layout, library } = loaded;
  const actions = layoutOf(simulator.actionSpace);
  const complete = async <T extends Counterfactual>(one: T): Promise<T> => {
    if (!agent)
      return { ...one, consequences: { text: "The simulator cannot play on from there: there is no agent to ask." } };
    const frame = flatten(layout, one.observation);
    const [twin] = one.path ? [] : library.nearest(frame, 1).filter(({ distance }) => distance === 0);
    const path = one.path
      ? { from: one.path.from, actions: one.path.actions.map((action) => flatten(actions, action)) }
      : twin && { from: library.steps[twin.row], actions: [] };
    const values: [number, number] = [answer.before.value, one.after.value];
    const subject = { step: answer.step, frame, path, values };
    const consequences = await consequencesOf(simulator, playerOf(agent.witness, layout), subject, signal);
    return { ...one, consequences: twin ? { ...consequences, recorded_at: library.steps[twin.row] } : consequences };
  };
  const [first, alternatives] = await Promise.all([
    complete(answer),
    Promise.all(answer.alternatives?.map(complete) ?? []),
  ]);
  return answer.alternatives ? { ...first, alternatives } : first;
}
