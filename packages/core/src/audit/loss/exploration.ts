// What other actions would gain, from the recorded steps at which the agent did not do what it prefers.
//
//   discrete:    gain of b = δ·( [took b] / p(b) − [took the preferred] / p(preferred) )
//   continuous:  gain of a small move d = δ·(taken − preferred)·d / σ²
//
// Chance alone decided what it took, so the mean of either over a region is that action's advantage there.

import type { Outputs } from "@elsewise/client";
import { actionShapeOf } from "@elsewise/gym";
import { actionName } from "@elsewise/interestingness";
import { copyRow } from "../../agent/memory.ts";
import { bounded, type Choices, choicesOf } from "../../simulator/actions.ts";
import type { Correction } from "../../simulator/override.ts";
import type { Examination } from "../examiner.ts";
import { type Described, outputsAt } from "../rules/described.ts";
import { actionAt, type Case, correctedAt } from "../rules/examples.ts";
import type { Gains } from "../rules/fit.ts";
import { outcomesIn } from "../sample.ts";
import { type Alternatives, alternativesOf } from "./alternatives.ts";

export interface Exploration {
  /** For each described step, whether it took another action than it prefers. */
  explored: boolean[];
  /** For each dimension of the action. */
  gains: Gains[];
  changeOf(dimension: number, best: number[], entries: number[]): { correction: Correction; cases: Case[] };
}

/** What the agent gave, preferred and took at each described step. */
interface Acts {
  choices: Choices;
  outputs: Outputs;
  preferred: number[][];
  taken: number[][];
  surprises: Float64Array;
}

/** Of what is tried more seldom than this, nothing can be said. */
const RAREST = 0.01;

/** Undefined if the agent hardly explored, or if what it preferred is not known. */
export async function explorationOf(
  examination: Examination,
  described: Described,
  surprises: Float64Array,
): Promise<Exploration | undefined> {
  const acts = await actsOf(examination, described, surprises);
  if (!acts) return undefined;
  const { choices, outputs, preferred, taken } = acts;
  const explored = taken.map((action, entry) =>
    action.some((value, i) => Math.abs(value - preferred[entry][i]) > 1e-3),
  );
  if (explored.filter(Boolean).length < RAREST * explored.length) return undefined;
  const alternatives = choices.factors
    ? alternativesOf(choices, Float64Array.from(taken.flat()))
    : Array.from({ length: choices.size }, (_, dimension) => movesIn(acts, dimension));
  return {
    explored,
    gains: alternatives.map((one) => gainsOf(acts, one)),
    changeOf(dimension, best, entries) {
      const correction = alternatives[dimension].correctionOf(best);
      const cases = entries.map((entry) => ({
        ...{ entry, action: preferred[entry] },
        better: correctedAt(preferred[entry], correction, choices, outputs, entry),
      }));
      return { correction, cases };
    },
  };
}

async function actsOf(
  examination: Examination,
  described: Described,
  surprises: Float64Array,
): Promise<Acts | undefined> {
  const { spec, recording, witness } = examination;
  const { rows } = described;
  const { factors, ranges } = spec.action_space ? actionShapeOf(spec.action_space) : {};
  if (!spec.action_space || !(factors ?? ranges)) return undefined;
  const choices = choicesOf(spec.action_space);
  let outputs: Outputs = {};
  rows.forEach((row, entry) => copyRow(recording.outputs, [row, recording.count], outputs, [entry, rows.length]));
  const preferredIn = (given: Outputs): Float64Array[] => {
    const outcomes = outcomesIn(spec, given, rows.length);
    const names = Array.from({ length: choices.size }, (_, i) => actionName(i, choices.size));
    return names.flatMap((wanted) => outcomes.find(({ name }) => name === wanted)?.values ?? []);
  };
  // In a run of several versions, one policy cannot say what the others preferred.
  const isOnePolicy = recording.episodes.every(({ policy }) => policy === recording.episodes[0].policy);
  if (preferredIn(outputs).length === 0 && witness && isOnePolicy)
    outputs = await outputsAt(examination, witness, described);
  const columns = preferredIn(outputs);
  if (columns.length < choices.size) return undefined;
  const within = (action: number[]): number[] => [...bounded(Float64Array.from(action), choices)];
  const preferred = rows.map((_, entry) => within(columns.map((column) => column[entry])));
  const taken = rows.map((row) => within(actionAt(recording.actions ?? [], choices.size, row)));
  return { choices, outputs, preferred, taken, surprises };
}

/** The recording tells only of moves that are as small as its own. */
function movesIn(acts: Acts, dimension: number): Alternatives {
  const size = Number(Math.sqrt(varianceOf(acts, dimension)).toPrecision(2));
  const options = [size, -size].map((offset) => ({ dimension, scale: 1, offset }));
  return { dimension, options, classOf: () => 0, correctionOf: ([best]) => options[best], near: () => [] };
}

function varianceOf({ taken, preferred }: Acts, dimension: number): number {
  return (
    taken.reduce((sum, action, i) => sum + ((action[dimension] - preferred[i][dimension]) ** 2 || 0), 0) / taken.length
  );
}

function gainsOf(acts: Acts, { dimension, options, classOf }: Alternatives): Gains {
  const { choices, outputs, preferred, taken, surprises } = acts;
  const [chanceOf, variance] = [chancesOf(acts, dimension), varianceOf(acts, dimension)];
  const values = new Float64Array(taken.length * options.length).map((_, at) => {
    const entry = Math.floor(at / options.length);
    const [own, took] = [preferred[entry][dimension], taken[entry][dimension]];
    const other = correctedAt(preferred[entry], options[at % options.length], choices, outputs, entry)[dimension];
    if (!choices.factors) return (surprises[entry] * (took - own) * (other - own)) / variance || 0;
    if (other === own || chanceOf(entry, other) < RAREST) return 0;
    return (
      surprises[entry] *
        (Number(took === other) / chanceOf(entry, other) - Number(took === own) / chanceOf(entry, own)) || 0
    );
  });
  return {
    options: options.length,
    values,
    classes: Uint8Array.from(preferred, (action) => classOf(action[dimension])),
  };
}

/** By the policy's own probabilities if it drew from those, and else as ε-greedy would, at the rate that it explored. */
function chancesOf(
  { choices, outputs, preferred, taken }: Acts,
  dimension: number,
): (entry: number, choice: number) => number {
  if (!choices.factors) return () => NaN;
  const { probs, logits, mask } = outputs;
  const [size, start] = [choices.factors[dimension], choices.starts[dimension]];
  const [first, width] = [dimension, choices.size].map((end) =>
    choices.factors.slice(0, end).reduce((a, b) => a + b, 0),
  );
  const rate = taken.filter((action, entry) => action[dimension] !== preferred[entry][dimension]).length / taken.length;
  const tableOf = (weightsAt: (at: number, entry: number) => number[]): number[][] =>
    taken.map((_, entry) => {
      const at = entry * width + first;
      const weights = weightsAt(at, entry).map((weight, i) => (mask?.[at + i] === 0 ? 0 : weight));
      const total = weights.reduce((sum, weight) => sum + weight);
      return weights.map((weight) => weight / total);
    });
  const drawn =
    (probs ?? logits) &&
    tableOf((at, entry) => {
      const best = logits?.[at + preferred[entry][dimension] - start] ?? 0;
      return Array.from({ length: size }, (_, i) => probs?.[at + i] ?? Math.exp((logits?.[at + i] ?? NaN) - best));
    });
  const greedy = tableOf((_, entry) =>
    Array.from({ length: size }, (_, i) => (start + i === preferred[entry][dimension] ? 1 - rate : rate / (size - 1))),
  );
  const likelihood = (table: number[][]): number =>
    table.reduce((sum, chances, entry) => sum + (Math.log(chances[taken[entry][dimension] - start]) || 0), 0);
  const table = drawn && likelihood(drawn) >= likelihood(greedy) ? drawn : greedy;
  return (entry, choice) => table[entry][choice - start];
}
