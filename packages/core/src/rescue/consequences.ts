// Consequences: lets the agent play on from a counterfactual, and sets what it gets beside what its critic expected.

import type { Consequences, Future } from "@elsewise/client";
import { type Frame, frameAt } from "@elsewise/gym";
import { counted, figure } from "../english/grammar.ts";
import { isClose } from "../simulator/matching.ts";
import type { Player } from "../simulator/player.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { Action, Rollout } from "../simulator/types.ts";

export interface Subject {
  /** The step that was asked about. */
  step?: number;
  /** The counterfactual. */
  frame: Frame;
  /** How to get there. Without it, the simulator's state is set, where that can be done. */
  path?: { from: number; actions: Action[] };
  /** The agent's value at the step and at the counterfactual. */
  values?: [before: number, after: number];
}

/** An environment with no time limit may never end. */
const MOST_STEPS = 10_000;
/** A value that moved by less than this share of its size makes no claim about the return. */
const SLIGHT = 0.02;

export async function consequencesOf(
  simulator: Simulator,
  player: Player,
  subject: Subject,
  signal?: AbortSignal,
): Promise<Consequences> {
  const { gamma } = simulator.episodes.reader.spec;
  const arrival = subject.path ?? (await stateOf(simulator, subject, signal));
  if (typeof arrival === "string") return { text: `The simulator cannot play on from there: ${arrival}.` };
  const starts: Rollout[] = subject.step === undefined ? [arrival] : [arrival, { from: subject.step }];
  const rollouts = await Promise.all(starts.map((start) => playingOn(simulator, start)));
  const played = (await simulator.run(rollouts, { player, signal })).map(({ rewards, terminated }, i) => ({
    rewards: rewards.subarray(starts[i].actions?.length ?? 0),
    terminated,
  }));
  // The two may begin at different times of their episodes, and a time limit must not decide between them.
  const horizon = Math.min(...played.map(({ rewards, terminated }) => (terminated ? Infinity : rewards.length)));
  const isCut = played.some(({ rewards }) => rewards.length > horizon);
  const [after, before]: [Future, Future?] = [
    futureOf(played[0].rewards.subarray(0, horizon), gamma),
    played[1] && futureOf(played[1].rewards.subarray(0, horizon), gamma),
  ];
  const from = `In the simulator the agent goes on from there to a return of ${figure(after.return, before?.return)}`;
  if (!before) return { after, text: `${from}.` };
  const critic = verdictOf(subject.values, (after.discounted ?? after.return) - (before.discounted ?? before.return));
  const discounted =
    after.discounted === undefined || before.discounted === undefined
      ? ""
      : ` Discounted, that is ${figure(after.discounted, before.discounted)} and ${figure(before.discounted, after.discounted)}.`;
  const expected = subject.values && subject.values[1] > subject.values[0] ? "more" : "less";
  const verdict = critic ? ` Its critic expected ${expected} from the change, and is ${critic} here.` : "";
  const cut = isCut ? ` Both count ${counted(horizon, "step")}, after which one meets the time limit.` : "";
  const text = `${from}, and from the actual moment to ${figure(before.return, after.return)}.${cut}${discounted}${verdict}`;
  return { before, after, ...(critic && { critic }), text };
}

/** The rollout, and then the agent for as long as the run's episodes could last. */
async function playingOn({ episodes }: Simulator, start: Rollout): Promise<Rollout> {
  const { time } = await episodes.locate(start.from);
  const left = (await episodes.timeLimit()) - time - (start.actions?.length ?? 0);
  return { ...start, agentSteps: Math.min(MOST_STEPS, Math.max(0, left)) };
}

function futureOf(rewards: Float64Array, gamma?: number): Future {
  const sum = (discount: number): number => rewards.reduceRight((later, reward) => reward + discount * later, 0);
  return { return: sum(1), ...(gamma !== undefined && { discounted: sum(gamma) }), steps: rewards.length };
}

/** The rollout that sets the simulator's state, or why there is none. */
async function stateOf(
  simulator: Simulator,
  { step, frame }: Subject,
  signal?: AbortSignal,
): Promise<Rollout | string> {
  if (!simulator.canSetState)
    return "its state cannot be set from an observation, and the method rewind finds scenes that it can reach";
  if (step === undefined) return "a query about a step is needed, for the part of the state that an observation hides";
  const arrival = { from: step, observation: frame };
  const [{ observations, standing }] = await simulator.run([{ ...arrival, observe: "last" }], { signal });
  if (standing?.ended) return "an episode that came to that state would be over";
  const shown = frameAt(simulator.layout, observations, 0);
  return shown.every((value, i) => isClose(value, frame[i])) ? arrival : "in that state it shows another observation";
}

function verdictOf(values: Subject["values"], gain: number): Consequences["critic"] {
  if (!values) return undefined;
  const expected = values[1] - values[0];
  if (!(Math.abs(expected) > SLIGHT * Math.max(...values.map(Math.abs)))) return undefined;
  return Math.sign(gain) === Math.sign(expected) ? "right" : "wrong";
}
