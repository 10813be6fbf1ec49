// Says so when the policy that answers about a step would not have acted as the one that took it.

import type { ActedBy, OutcomeInfo, OutcomeValues } from "@elsewise/client";
import { formatValue } from "@elsewise/gym/picture";
import { actionName } from "@elsewise/interestingness";
import type { Moment } from "./moment.ts";

/** A continuous action is another one if it is this many of its deviations away. */
const APART = 0.5;
const MOST_NAMED = 3;

/** `before` is what policy `asked` makes of the step. */
export function actedBy(
  { policy, choices }: NonNullable<Moment["acted"]>,
  asked: number | null,
  before: OutcomeValues,
  outcomes: readonly OutcomeInfo[],
): ActedBy {
  const differences = Array.from(asked === policy ? [] : choices).flatMap((choice, i) => {
    const outcome = outcomes.find(({ name }) => name === actionName(i, choices.length));
    const gap = outcome ? Math.abs(before[outcome.name] - choice) : NaN;
    if (!outcome || !(gap > (outcome.categorical ? 0 : APART * outcome.deviation))) return [];
    const [would, did] = [before[outcome.name], choice].map((value) => {
      const text = formatValue(value, outcome);
      return outcome.labels?.[value] ? `"${text}"` : choices.length === 1 ? `action ${text}` : text;
    });
    return [`${would} rather than ${did}${choices.length > 1 ? ` for ${outcome.title ?? outcome.name}` : ""}`];
  });
  if (differences.length === 0) return { policy };
  const who = asked === null ? "The agent that was given" : `Policy ${asked}`;
  const how = new Intl.ListFormat("en").format(differences.slice(0, MOST_NAMED));
  return { policy, note: `${who} would not have acted as policy ${policy} did at this step: it prefers ${how}.` };
}
