// How far each outcome moves when an input is taken from another recorded step.
//
//   effect = mean d(y, y′) / mean d(y, y″)
//
// y′ is the outcome with the input replaced, and y″ that of an unrelated step. d is the squared difference of numbers,
// which makes this Sobol's total index, and 1 for categories that differ. So 0 is no effect, and 1 is as much as
// replacing the whole observation.

import type { Columns, Layout, Random } from "@elsewise/gym";
import type { Outcome } from "@elsewise/interestingness";
import { type Driver, sharesOf } from "../../analysis/drivers.ts";
import { type Input, replacerOf } from "../../kinds/inputs.ts";
import { grouped } from "../../library/grouped.ts";
import { spreadOf } from "../../library/outcomes.ts";
import { isAction } from "../../words/verdicts.ts";
import { type Clip, outcomesFor, partOf, rowsIn, type Sample, type Subject } from "../sample.ts";

export interface Effect {
  /** Over the rows that the replacement changes. A rare thing may matter a great deal when it is there. */
  size: number;
  /** As a driver's. */
  sign: number;
}

export interface Effects {
  /** The share of the sample's rows that the replacement changes, and how many of those the agent was asked about. */
  changed: number;
  asked: number;
  /** For each outcome that varies. All the parts of an action count together as "action", and each by its own name. */
  outcomes: Map<string, Effect>;
  /** The rows of the sample that the agent was asked about. */
  tried: number[];
  /** Those, by how far the action moved in them. Only those in which it did. */
  rows: number[];
}

/** Gives a row of some observations the inputs of a row of others. The result is as a `Replace`'s. */
export type Withhold = (observations: Columns, row: number, standIns: Columns, from: number) => number | undefined;

export function withholderOf({ leaves }: Layout, inputs: readonly Input[]): Withhold {
  const replacers = inputs.map((input) => replacerOf(leaves[input.leaf], input));
  return (observations, row, standIns, from) => {
    let growth: number | undefined;
    inputs.forEach(({ leaf }, i) => {
      const { size } = leaves[leaf];
      const values = observations[leaf].subarray(row * size, (row + 1) * size);
      growth = replacers[i](values, standIns[leaf].subarray(from * size, (from + 1) * size)) ?? growth;
    });
    return growth;
  };
}

/** One agent's answers about one sample. Every input is taken from the same other rows, so that effects compare. */
export class Sensitivity {
  readonly subject: Subject;
  readonly sample: Sample;
  /** Those that vary, each with the mean d of two unrelated rows. */
  readonly outcomes: (Outcome & { spread: number })[];
  private readonly standIns: number[];

  static async of(subject: Subject, sample: Sample, random: Random): Promise<Sensitivity> {
    return new Sensitivity(subject, sample, await outcomesFor(subject, sample), random);
  }

  private constructor(subject: Subject, sample: Sample, outcomes: Outcome[], random: Random) {
    [this.subject, this.sample] = [subject, sample];
    this.outcomes = outcomes.map((one) => ({ ...one, spread: spreadIn(one) })).filter(({ spread }) => spread > 0);
    // Successive rows stand in for a clip's, so that what an agent with memory sees still hangs together.
    this.standIns = sample.clips.flatMap((clip) => {
      const shift = 1 + random.integer(Math.max(1, sample.count - 1));
      return rowsIn([clip]).map((row) => (row + shift) % sample.count);
    });
  }

  /** Of replacing all these inputs at once. The agent is asked about `most` rows, or a clip more. */
  async effectsOf(inputs: readonly Input[], most: number): Promise<Effects> {
    const { subject, sample, standIns } = this;
    const withhold = withholderOf(subject.layout, inputs);
    const scratch = subject.layout.leaves.map(({ size }, leaf) => sample.observations[leaf].slice(0, size));
    const leaves = new Set(inputs.map(({ leaf }) => leaf));
    const changes = (row: number): boolean => {
      for (const leaf of leaves) {
        const { length } = scratch[leaf];
        scratch[leaf].set(sample.observations[leaf].subarray(row * length, (row + 1) * length));
      }
      return withhold(scratch, 0, sample.observations, standIns[row]) !== undefined;
    };
    const clips: Clip[] = [];
    let [seen, taken, asked] = [0, 0, 0];
    for (const clip of sample.clips) {
      if (taken >= most) break;
      const changed = rowsIn([clip]).filter(changes).length;
      seen += clip.end - clip.first;
      if (changed === 0) continue;
      clips.push(clip);
      taken += clip.end - clip.first;
      asked += changed;
    }
    if (asked === 0) return { changed: 0, asked, outcomes: new Map(), tried: [], rows: [] };

    const [part, rows] = [partOf(sample, clips), rowsIn(clips)];
    const growths = rows.map((row, i) => withhold(part.observations, i, sample.observations, standIns[row]) ?? 0);
    const after = new Map((await outcomesFor(subject, part)).map(({ name, values }) => [name, values]));
    const outcomes = new Map<string, Effect>();
    const action = { moves: new Float64Array(rows.length), spread: 0 };
    for (const { name, categorical, values, spread } of this.outcomes) {
      let [sum, signed] = [0, 0];
      rows.forEach((row, i) => {
        const change = (after.get(name)?.[i] ?? NaN) - values[row] || 0;
        const move = categorical ? Number(change !== 0) : change ** 2;
        sum += move;
        signed += categorical ? 0 : move * growths[i] * Math.sign(change);
        if (isAction(name)) action.moves[i] += move;
      });
      outcomes.set(name, { size: sum / asked / spread, sign: signed / sum || 0 });
      if (isAction(name)) action.spread += spread;
    }
    const moved = action.moves.reduce((sum, move) => sum + move, 0);
    if (action.spread > 0 && !outcomes.has("action"))
      outcomes.set("action", { size: moved / asked / action.spread, sign: 0 });
    const order = [...rows.keys()].filter((i) => action.moves[i] > 0).sort((a, b) => action.moves[b] - action.moves[a]);
    return { changed: asked / seen, asked, outcomes, tried: rows, rows: order.map((i) => rows[i]) };
  }
}

export function effectOn(outcome: string, { outcomes }: Effects): number {
  return outcomes.get(outcome)?.size ?? 0;
}

/** Each input's share of the effects on one outcome, over all rows. */
export function driversFrom(outcome: string, inputs: readonly Input[], effects: readonly Effects[]): Driver[] {
  return sharesOf(
    inputs.map(({ name }, i) => ({
      name,
      credit: effects[i].changed * effectOn(outcome, effects[i]),
      sign: effects[i].outcomes.get(outcome)?.sign ?? 0,
    })),
  );
}

/** Float32 outputs vary by about this share with the batch that they are in. */
const ROUNDING = 1e-5;

function spreadIn({ categorical, values }: Outcome): number {
  const known = values.filter(Number.isFinite);
  const { low = 0, high = 0, deviation = 0 } = spreadOf(known) ?? {};
  if (high - low <= ROUNDING * Math.max(-low, high)) return 0;
  if (!categorical) return 2 * deviation ** 2;
  const classes = [...grouped(known, (value) => value).values()];
  return 1 - classes.reduce((sum, { length }) => sum + (length / known.length) ** 2, 0);
}
