// One variant's answers to the protocol, summed up.

import type { Answer } from "@elsewise/client";

export interface Trial {
  answer: Answer;
  /** Whether there is an answer that the agent bears out. Undefined when no agent gives this outcome. */
  confirmed?: boolean;
  /** The environment's rules that a found answer breaks. Undefined when the rules are not known. */
  broken?: string[];
}

/** Means are over the answers that were found, and `null` when there are none or the run cannot tell. */
export interface Scores {
  /** The share of queries with an answer that the method itself holds valid. */
  valid: number;
  /** The share of queries with an answer that the agent bears out. */
  agent: number | null;
  odiff: number | null;
  anomaly: number | null;
  round_trip: number | null;
  changed: number | null;
  /** How many answers break the environment's rules. */
  impossible: number | null;
  /** How many break each rule. */
  broken: Record<string, number>;
  witness_calls: number;
  /** The share of the answers that each proposer began. */
  proposers: Record<string, number>;
  /** [odiff, share of queries with such an answer at most that far], by the method's own verdict and the agent's. */
  reach: { valid: [number, number][]; agent: [number, number][] | null };
}

const POINTS = 40;

export function scoresOf(trials: readonly Trial[], rules: boolean): Scores {
  const found = trials.flatMap(({ answer, ...verdicts }) =>
    answer.found ? [{ ...answer.measures, proposer: answer.proposer, ...verdicts }] : [],
  );
  const judged = trials.filter(({ confirmed }) => confirmed !== undefined).length;
  const confirmed = found.filter((one) => one.confirmed);
  const mean = (key: "odiff" | "anomaly" | "round_trip" | "changed"): number | null =>
    found.length > 0 ? found.reduce((sum, one) => sum + (one[key] ?? NaN), 0) / found.length : null;
  const reach = (answers: typeof found, of: number): [number, number][] => {
    const distances = Float64Array.from(answers, ({ odiff }) => odiff).sort();
    const ranks = Array.from({ length: POINTS }, (_, i) => Math.ceil(((i + 1) * distances.length) / POINTS));
    return [...new Set(ranks)].flatMap((rank) => (rank > 0 ? [[distances[rank - 1], rank / of]] : []));
  };
  const winners = Object.entries(countsOf(found.map(({ proposer }) => proposer)));
  return {
    valid: found.length / trials.length,
    agent: judged > 0 ? confirmed.length / judged : null,
    odiff: mean("odiff"),
    anomaly: mean("anomaly"),
    round_trip: mean("round_trip"),
    changed: mean("changed"),
    impossible: rules ? found.filter((one) => one.broken?.length).length : null,
    broken: countsOf(found.flatMap((one) => one.broken ?? [])),
    proposers: Object.fromEntries(winners.map(([name, count]) => [name, count / found.length])),
    witness_calls: trials.reduce((sum, { answer }) => sum + answer.witness_calls, 0) / trials.length,
    reach: { valid: reach(found, trials.length), agent: judged > 0 ? reach(confirmed, judged) : null },
  };
}

function countsOf(names: string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Object.fromEntries(counts);
}
