// The recorded step from which two policies' futures part most, and both futures.

import type { Finding, PlayedFuture } from "@elsewise/client";
import { layoutOf, nest } from "@elsewise/gym";
import { counted, figure } from "../../english/grammar.ts";
import { playerOf } from "../../simulator/player.ts";
import type { Simulator } from "../../simulator/simulator.ts";
import type { Comparison } from "../examiner.ts";
import { type Described, spreadOver } from "../rules/described.ts";
import { actionAt } from "../rules/examples.ts";
import { longestPlayOf } from "../rules/playable.ts";
import type { Preferences } from "./disagreement.ts";

const TRIED = 12;

/**
 * `entries` are steps at which the two differ. `lead` is above 0 if the other policy is known to do better there, and
 * below if the first is: a split that goes the other way would mislead.
 */
export async function splitOf(
  { recording, witness, against, names, signal }: Comparison,
  simulator: Simulator,
  described: Described,
  { actions, choices }: Preferences,
  entries: readonly number[],
  lead: number,
): Promise<Finding | undefined> {
  const tried = spreadOver(described, entries, TRIED);
  const rollouts = tried.map((entry) => ({ from: described.steps[entry], agentSteps: longestPlayOf(recording) }));
  const [own, other] = await Promise.all(
    [witness, against].map((policy) => simulator.run(rollouts, { player: playerOf(policy, simulator.layout), signal })),
  );
  const gaps = tried.map((_, i) => other[i].return - own[i].return).map((gap) => Math.sign(lead || gap) * gap);
  const best = gaps.indexOf(Math.max(...gaps));
  if (!(gaps[best] > 0)) return undefined;

  const [entry, from, pair] = [tried[best], rollouts[best].from, [own[best], other[best]]];
  const layout = layoutOf(simulator.actionSpace);
  const futureOf = (i: number): PlayedFuture => ({
    title: names[i],
    path: { from, actions: pair[i].actions.map((action) => nest(layout, action)) },
    return: pair[i].return,
  });
  const told = (i: number): string =>
    `${names[i]} gets ${figure(pair[i].return, pair[1 - i].return)} in ${counted(pair[i].rewards.length, "step")}`;
  const { number, first } = recording.episodes[described.episodes[entry]];
  const [worse, better] = pair[0].return < pair[1].return ? actions : actions.toReversed();
  const example = {
    step: from,
    action: actionAt(worse, choices.size, entry),
    better: actionAt(better, choices.size, entry),
  };
  return {
    kind: "split",
    text:
      `Their futures part at step ${from}, at time ${described.rows[entry] - first} of episode ${number}. ` +
      `From there ${told(0)}, and ${told(1)}. That is the widest gap of ${tried.length} that were played.`,
    cost: 0,
    basis: "simulator",
    evidence: names.map((name, i) => ({ name: `return of ${name} from there`, value: pair[i].return })),
    steps: [from],
    futures: [futureOf(0), futureOf(1)],
    details: { examples: [example] },
  };
}
