// A query from command-line options.

import { ElsewiseError, type Goal, type Query } from "@elsewise/client";

export interface QueryOptions extends Pick<Query, "step" | "method" | "raw" | "count" | "policy" | "seed" | "style"> {
  outcome?: string;
  up?: number | true;
  down?: number | true;
  past?: number;
  change?: true;
  to?: string;
  steady?: string[];
  freeze?: string[];
  range?: string[];
  onlyUp?: string[];
  onlyDown?: string[];
  maxChanges?: number;
}

export function queryOf({ step, outcome, up, down, past, change, to, steady = [] }: QueryOptions): Query {
  if (step === undefined || (up ?? down ?? change ?? to) === undefined) {
    throw new ElsewiseError(
      "bad_input",
      "ask with --step N --outcome NAME and one of --up, --down, --change or --to, or with --queries FILE",
    );
  }
  const by = up ?? down;
  const goal: Goal = {
    outcome: outcome ?? (by === undefined ? "action" : "value"),
    direction: up ? "up" : down ? "down" : "change",
    by: by === true ? undefined : by,
    past,
    to,
  };
  return { step, goals: [goal, ...steady.map((name): Goal => ({ outcome: name, direction: "steady" }))] };
}

/** What applies to every query that does not say otherwise. */
export function settingsOf(options: QueryOptions): Partial<Query> {
  const { method, raw, count, policy, seed, style, freeze, range, onlyUp = [], onlyDown = [], maxChanges } = options;
  const ways = [...onlyUp.map((name) => [name, "up"]), ...onlyDown.map((name) => [name, "down"])];
  const both = onlyUp.find((name) => onlyDown.includes(name));
  if (both)
    throw new ElsewiseError(
      "bad_input",
      `"${both}" is given to both --only-up and --only-down; --freeze keeps it as it is`,
    );
  const ranges = range && Object.fromEntries(range.map(rangeOf));
  return {
    method,
    raw,
    count,
    policy,
    seed,
    style,
    freeze,
    ranges,
    one_way: ways.length > 0 ? Object.fromEntries(ways) : undefined,
    max_changes: maxChanges,
  };
}

function rangeOf(text: string): [string, [number | null, number | null]] {
  const [, name, ...sides] = /^(.+)=([^=:]*):([^=:]*)$/.exec(text) ?? [];
  const bounds = sides.map((side) => (side.trim() === "" ? null : Number(side)));
  if (!name || bounds.some(Number.isNaN))
    throw new ElsewiseError("bad_input", `--range takes NAME=LOW:HIGH, such as "pole angle=-0.1:0.1" (got "${text}")`);
  return [name.trim(), [bounds[0], bounds[1]]];
}
