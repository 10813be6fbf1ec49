// A range of steps as named columns, without its observations.

import { furtherOutcomesOf } from "@elsewise/interestingness";
import { widthsOf } from "../analysis/series.ts";
import type { RunIndex } from "./run-index.ts";

const RAW = ["steps", "times", "episodes", "atoms", "value_std", "ensemble"] as const;

export interface Table {
  count: number;
  raw: Partial<Record<(typeof RAW)[number], Float64Array>> & Record<"steps" | "times" | "episodes", Float64Array>;
  series: Map<string, Float64Array>;
}

/** One table for each batch from `from` up to `to`, of all its steps or of one episode's. */
export async function* scan(index: RunIndex, from: number, to: number, episode?: number): AsyncGenerator<Table> {
  for await (const steps of index.derived.read(from, Math.min(to, index.count), episode)) {
    const rows: number[] = [];
    for (let i = 0; i < steps.count; i++) if (episode === undefined || steps.episodes[i] === episode) rows.push(i);
    if (rows.length === 0) continue;
    const pick = (column: ArrayLike<number>): Float64Array => {
      if (rows.length === steps.count) return new Float64Array(column);
      const width = column.length / steps.count;
      return new Float64Array(rows.length * width).map(
        (_, i) => column[rows[Math.floor(i / width)] * width + (i % width)],
      );
    };
    const { atoms, value_std, ensemble } = steps.outputs;
    const series = new Map([...index.seriesIn(steps)].map(([name, values]) => [name, pick(values)]));
    series.get("riskiness")?.forEach((value, i, values) => (values[i] = index.rescale("riskiness", value)));
    const raw = {
      steps: new Float64Array(rows).map((row) => steps.first + row),
      times: pick(steps.times),
      episodes: pick(steps.episodes),
      atoms: atoms && pick(atoms),
      value_std: value_std && pick(value_std),
      ensemble: ensemble && pick(ensemble),
    };
    yield { count: rows.length, raw, series };
  }
}

/** The same as one table, with the outcomes that need several steps at once. */
export async function gather(index: RunIndex, from: number, to: number, episode?: number): Promise<Table> {
  const parts: Table[] = [];
  for await (const part of scan(index, from, to, episode)) parts.push(part);
  const count = parts.reduce((sum, part) => sum + part.count, 0);
  const join = (columnOf: (part: Table) => Float64Array | undefined): Float64Array | undefined => {
    const holder = parts.find(columnOf);
    if (!holder) return undefined;
    const width = (columnOf(holder)?.length ?? 0) / holder.count;
    const joined = new Float64Array(count * width).fill(NaN);
    let at = 0;
    for (const part of parts) {
      const column = columnOf(part);
      if (column?.length === part.count * width) joined.set(column, at);
      at += part.count * width;
    }
    return joined;
  };
  const none = new Float64Array();
  const given = RAW.map((name) => [name, join((part) => part.raw[name])]).filter(([, column]) => column);
  const raw: Table["raw"] = { steps: none, times: none, episodes: none, ...Object.fromEntries(given) };
  const names = new Set(parts.flatMap((part) => [...part.series.keys()]));
  const series = new Map([...names].map((name) => [name, join((part) => part.series.get(name)) ?? none]));

  const recording = {
    ...raw,
    value: series.get("value"),
    rewards: series.get("reward"),
    gamma: index.spec.gamma,
    widths: widthsOf(index.runBounds()),
  };
  for (const { name, values } of furtherOutcomesOf(recording)) if (!series.has(name)) series.set(name, values);
  return { count, raw, series };
}
