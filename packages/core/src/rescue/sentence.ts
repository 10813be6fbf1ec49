// A rescue in words. How sure it sounds follows from the test for luck.

import type { NoRescue, Rescue } from "@elsewise/client";
import { actionNamesOf, type Space } from "@elsewise/gym";
import { counted, figure, listed } from "../english/grammar.ts";

/** One step at which the agent is overruled, with flat actions. */
/** Whose episode it is, and who is overruled. */
export interface Names {
  episode: number;
  agent: string;
  actor: string;
}

export interface Overruled {
  time: number;
  action: Float64Array;
  preferred: Float64Array;
}

/** More stretches than this are summed up. */
const MOST_STRETCHES = 3;

export function rescueSentence(
  rescue: Omit<Rescue, "text">,
  overruled: Overruled[],
  space: Space,
  isDiscrete: boolean,
  { episode, agent, actor }: Names = { episode: rescue.episode, agent: "the agent", actor: "it" },
): string {
  const { before, after, luck, point_of_no_return: last } = rescue;
  const would = luck.verdict === "luck" ? "might" : "would";
  const returns = `a return of ${figure(after.return, before.return)} instead of ${figure(before.return, after.return)}`;
  const deed =
    overruled.length === 0
      ? `had taken the actions that it prefers from step ${last} on`
      : `had ${deedOf(overruled, space, isDiscrete)}`;
  const { variations, random } = luck;
  const counts =
    `it holds in ${variations.saved} of ${variations.tried} small variations, and ` +
    `${random.saved} of ${random.tried} random changes of the same size do as well`;
  const verdicts = {
    cause: "That is a cause, not luck",
    any: "Many another change would have done",
    luck: "That may be luck",
  };
  const later = rescue.timed_out
    ? "The search ran out of time, so a later or shorter rescue may exist."
    : last === before.steps - 1
      ? "That was its last step."
      : `After step ${last} nothing that was tried ${after.return > before.return ? "saves it" : "does that"}.`;
  return `In episode ${episode} ${agent} ${would} have had ${returns} if ${actor} ${deed}. ${later} ${verdicts[luck.verdict]}: ${counts}.`;
}

export function reasonFor(
  { tried, before, needed, timed_out }: Omit<NoRescue, "reason" | "text">,
  most: number,
): string {
  if (tried.rollouts === 0) return "the time ran out before anything was tried";
  const change = most === 0 ? "the agent's own actions" : `overruling the agent at up to ${counted(most, "step")}`;
  return (
    `${tried.rollouts} rollouts tried ${change}, starting from steps ${tried.earliest} to ${before.steps - 1}` +
    `${timed_out ? ", until the time ran out" : ""}. The nearest had a return of ${figure(tried.best_return, needed)}, ` +
    `and ${figure(needed, tried.best_return)} is needed`
  );
}

/** What the agent would have done otherwise, to follow "if it had". */
export function deedOf(overruled: Overruled[], space: Space, isDiscrete: boolean): string {
  return isDiscrete ? choices(overruled, space) : offsets(overruled, space);
}

/** `chosen "fire left engine" at steps 212 to 214` */
function choices(overruled: Overruled[], space: Space): string {
  const names = actionNamesOf(space);
  const nameOf = (action: Float64Array): string => {
    const parts = [...action].map((choice, i) => {
      const { title, labels } = names[i];
      return [title, labels?.[choice] === undefined ? choice : `"${labels[choice]}"`]
        .filter((part) => part !== undefined)
        .join(" ");
    });
    if (parts.length > 1) return `(${parts.join(", ")})`;
    return names[0].labels?.[action[0]] === undefined ? `action ${parts[0]}` : parts[0];
  };
  const times = new Map<string, number[]>();
  for (const { time, action } of overruled) times.set(nameOf(action), [...(times.get(nameOf(action)) ?? []), time]);
  if (times.size > MOST_STRETCHES) return `chosen otherwise at ${stepsText(overruled.map(({ time }) => time))}`;
  return `chosen ${listed([...times].map(([name, at]) => `${name} at ${stepsText(at)}`))}`;
}

/** `set thigh torque 0.4 higher at steps 212 to 214`, by the dimensions that moved most. */
function offsets(overruled: Overruled[], space: Space): string {
  const names = actionNamesOf(space);
  const dimensions = [...overruled[0].action.keys()].map((i) => {
    const moves = overruled.map(({ action, preferred }) => action[i] - preferred[i]);
    const mean = (of: (move: number) => number): number =>
      moves.reduce((sum, move) => sum + of(move), 0) / moves.length;
    const name = names[i].title ?? (names.length === 1 ? "its action" : `action[${i}]`);
    return { name, mean: mean((move) => move), size: mean(Math.abs) };
  });
  const largest = dimensions.toSorted((a, b) => b.size - a.size);
  const told = largest.filter(({ size }) => size >= largest[0].size / 2).slice(0, MOST_STRETCHES);
  const parts = told.map(({ name, mean, size }) =>
    Math.abs(mean) < size / 2
      ? `${name} otherwise by about ${Number(size.toPrecision(2))}`
      : `${name} about ${Number(Math.abs(mean).toPrecision(2))} ${mean > 0 ? "higher" : "lower"}`,
  );
  const rest = largest.some((dimension) => !told.includes(dimension) && dimension.size > 0)
    ? ", with smaller changes to the rest,"
    : "";
  return `set ${listed(parts)}${rest} at ${stepsText(overruled.map(({ time }) => time))}`;
}

/** "step 4", "steps 4 to 6 and 9", or "seven steps from 4 to 31". */
function stepsText(times: number[]): string {
  const firsts = times.filter((time) => !times.includes(time - 1));
  const lasts = times.filter((time) => !times.includes(time + 1));
  if (firsts.length > MOST_STRETCHES) return `${counted(times.length, "step")} from ${times[0]} to ${times.at(-1)}`;
  const stretches = firsts.flatMap((first, i) =>
    lasts[i] - first > 1 ? [`${first} to ${lasts[i]}`] : [...new Set([first, lasts[i]])].map(String),
  );
  return `${times.length === 1 ? "step" : "steps"} ${listed(stretches)}`;
}
