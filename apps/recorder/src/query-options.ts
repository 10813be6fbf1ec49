// A query from command-line options.

import { ElsewiseError, type Goal, isRescueQuery, type Query, type RescueQuery } from "@elsewise/client";

export interface QueryOptions extends Pick<
  Query,
  "step" | "method" | "raw" | "count" | "policy" | "seed" | "style" | "consequences"
> {
  episode?: number;
  queries?: string;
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

export function queryOf(options: QueryOptions): Query | RescueQuery {
  const { step, episode, outcome, down, past, change, to, steady = [] } = options;
  // An episode is to go better, unless the options say otherwise.
  const up = options.up ?? (episode !== undefined && (down ?? change ?? to) === undefined ? true : undefined);
  if ((step ?? episode) === undefined || (up ?? down ?? change ?? to) === undefined) {
    throw new ElsewiseError(
      "bad_input",
      "ask with --step N --outcome NAME and one of --up, --down, --change or --to, with --episode N, or with --queries FILE",
    );
  }
  const by = up ?? down;
  const goal: Goal = {
    outcome: outcome ?? (episode !== undefined ? "return" : by === undefined ? "action" : "value"),
    direction: up ? "up" : down ? "down" : "change",
    by: by === true ? undefined : by,
    past,
    to,
  };
  const goals = [goal, ...steady.map((name): Goal => ({ outcome: name, direction: "steady" }))];
  return episode === undefined ? { step, goals } : { episode, goals };
}

export function withSettings(query: Query | RescueQuery, options: QueryOptions): Query | RescueQuery {
  const settings = settingsOf(options);
  if (!isRescueQuery(query)) return { ...settings, ...query };
  const { max_changes, policy, seed, ...others } = settings;
  // In a file, the others are for its queries about steps.
  const stray = options.queries === undefined && Object.entries(others).find(([, value]) => value !== undefined);
  if (stray)
    throw new ElsewiseError("bad_input", `a rescue changes actions, not observations, so it takes no "${stray[0]}"`);
  return { max_changes, policy, seed, ...query };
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
    consequences: options.consequences,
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
