// One goal as what the agent did, or would have done.

import type { Goal, OutcomeInfo, OutcomeValues } from "@elsewise/client";
import { definite, figure, indefinite, spaced } from "../english/grammar.ts";

interface Verbs {
  /** After "would have". */
  would: Record<"up" | "down" | "steady", string>;
  /** What it did, when the outcome is low or high. */
  low: string;
  high: string;
  /** What it did not do, when the outcome is neither. */
  notUp: string;
  notDown: string;
  /** The direction that is bad for the agent. */
  bad?: "up" | "down";
}

const VERBS = new Map<string, Verbs>([
  [
    "value",
    {
      would: {
        up: "rated this state higher",
        down: "rated this state lower",
        steady: "rated this state about the same",
      },
      low: "rated this state low",
      high: "rated this state high",
      notUp: "did not rate this state higher",
      notDown: "did not rate this state lower",
      bad: "down",
    },
  ],
  [
    "confidence",
    {
      would: { up: "been more confident", down: "been less confident", steady: "been about as confident" },
      low: "was unsure",
      high: "was confident",
      notUp: "was not more confident",
      notDown: "was not less confident",
      bad: "down",
    },
  ],
  [
    "riskiness",
    {
      would: { up: "seen more risk", down: "seen less risk", steady: "seen about as much risk" },
      low: "saw little risk",
      high: "saw high risk",
      notUp: "did not see more risk",
      notDown: "did not see less risk",
      bad: "up",
    },
  ],
]);

function verbsFor(outcome: string, title = outcome): Verbs {
  const noun = spaced(title);
  const [done, did, doing] = isAction(outcome) ? ["chosen", "chose", "choose"] : ["had", "had", "have"];
  return (
    VERBS.get(outcome) ?? {
      would: {
        up: `${done} a higher ${noun}`,
        down: `${done} a lower ${noun}`,
        steady: `${done} about the same ${noun}`,
      },
      low: `${did} ${indefinite(`low ${noun}`)}`,
      high: `${did} ${indefinite(`high ${noun}`)}`,
      notUp: `did not ${doing} a higher ${noun}`,
      notDown: `did not ${doing} a lower ${noun}`,
    }
  );
}

export function isAction(outcome: string): boolean {
  return /^action(\[\d+\])?$/.test(outcome);
}

/** `"left"` where the class has a label, and `action 2` where it has none. */
export function className({ name, labels }: Pick<OutcomeInfo, "name" | "labels">, id: number): string {
  const label = labels?.[id];
  return label !== undefined ? `"${label}"` : name === "action" ? `action ${id}` : String(id);
}

/** " for the marine", where the action has several factors. */
export function forFactor(outcome: string, title: string | undefined): string {
  if (outcome === "action") return "";
  return ` for ${title === undefined ? outcome : /^[A-Z][a-z]+([A-Z][a-z]+)*$/.test(title) ? `the ${spaced(title)}` : definite(title)}`;
}

/** Whether the goal leads away from the outcome's bad side. Undefined where it has none. */
export function improves({ outcome, direction }: Goal): boolean | undefined {
  const bad = VERBS.get(outcome)?.bad;
  return bad && direction !== "steady" ? direction !== bad : undefined;
}

/** The words after "would have" or, when causal, after "The agent". */
export function verdict(
  { outcome, direction, past, to }: Goal,
  info: OutcomeInfo | undefined,
  before: OutcomeValues,
  after: OutcomeValues,
  causal: boolean,
): string {
  const [was, would] = [before[outcome], after[outcome]];
  if (info?.categorical || direction === undefined || direction === "change") {
    const name = (id: number): string => className(info ?? { name: outcome }, id);
    const [old, fresh] = [name(was), would === undefined && typeof to === "string" ? `"${to}"` : name(would)];
    const choice = old === fresh ? old : causal ? `${old} rather than ${fresh}` : `${fresh} rather than ${old}`;
    const still = old === fresh && !causal ? "still " : "";
    if (!isAction(outcome)) {
      const [held, other] = causal ? [old, fresh] : [fresh, old];
      return `${still}had ${held} as its ${spaced(outcome)}${old === fresh ? "" : ` rather than ${other}`}`;
    }
    return `${still}${causal ? "chose" : "chosen"} ${choice}${forFactor(outcome, info?.title)}`;
  }
  const verbs = verbsFor(outcome, info?.title);
  if (!causal || direction === "steady") {
    const level = past === undefined ? "" : ` (${direction === "up" ? "above" : "below"} ${figure(past)})`;
    return verbs.would[direction] + level;
  }
  // "Rated this state low" is only told of a value in the lower half of those recorded.
  const side = info ? Math.sign(was - (info.low + info.high) / 2) : 0;
  if (direction === "up") return side < 0 ? verbs.low : verbs.notUp;
  return side > 0 ? verbs.high : verbs.notDown;
}
