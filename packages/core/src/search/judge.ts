// The last stage, shared by all methods: constrains what is proposed, and judges the very observation that results.
//
// The model screens every proposal. The witness, if there is one, is asked about the most promising few.
// Without one, a proposal passes only if it meets the goals by a margin that covers the model's error.

import type { Evidence } from "@elsewise/client";
import type { Frame } from "@elsewise/gym";
import { Canvas, distanceOf, type Edit, editBetween } from "../edits/edit.ts";
import type { Editor } from "../edits/editor.ts";
import { mix } from "../edits/board.ts";
import type { Problem } from "./problem.ts";

export interface Candidate {
  edit: Edit;
  /** odiff, and a little more for each further change. */
  cost: number;
  /** Set when it is a recorded frame. */
  row?: number;
  /** A judged edit that it was made from. The model is likely to be wrong about both in the same way. */
  parent?: Verdict;
  /** What the model expects: labels and their errors, which start at `at`, and the slack and chance that they give. */
  labels: Float64Array;
  errors: Float64Array;
  at: number;
  slack: number;
  chance: number;
  possible?: boolean;
}

export interface Verdict {
  edit: Edit;
  cost: number;
  labels: Float64Array;
  /** Zero or more if it passed. */
  slack: number;
  evidence: Evidence;
  /** The labels less the model's prediction. */
  surprise: Float64Array;
}

/** What each further changed element adds to the cost, as a share of the odiff. */
const CROWDING = 0.06;
const MOST_CROWDING = 1;
/** The witness's last digits change with the size of a batch: by less than this share of a label's magnitude. */
const ROUNDING = 1e-5;
/** Nothing is asked that has less chance than this of being the best of its round. */
const WORTH_ASKING = 0.02;
/** Edits are further from the training data than held-out frames are, and the best of many is an optimistic one. */
const EDIT_MARGIN = 1;
const CHANCE_WIDTH = 1.5;
const NONE = new Float64Array(0);

export class Judge {
  /** The cheapest that passed, in order. */
  readonly passed: Verdict[] = [];
  /** Of those that failed, the one that came nearest. */
  closest?: Verdict;
  /** Screened, and not yet judged. */
  pool: Candidate[] = [];
  readonly editors: Editor[];
  private fresh: Candidate[] = [];
  private readonly seen = new Set<number>();
  private readonly canvas: Canvas;
  private readonly problem: Problem;
  /** How many times its expected error the model has really been off in this search. */
  private distrust = 1;

  constructor(problem: Problem) {
    const { origin, random, constraints } = problem;
    this.problem = problem;
    this.canvas = new Canvas(origin);
    this.editors = problem.editors({ origin, random, isFree: constraints.isFree });
  }

  /** Only what costs less than this is of interest. */
  get bound(): number {
    return this.passed[0]?.cost ?? Infinity;
  }

  propose(given: Edit, parent?: Verdict, row?: number): void {
    const { constraints, library, origin } = this.problem;
    const constrained = constraints.apply(given);
    const edit = constrained === given ? given : this.repaired(constrained);
    const cost =
      distanceOf(library.metric, origin, edit) * (1 + Math.min(MOST_CROWDING, CROWDING * (edit.at.length - 1)));
    if (edit.at.length === 0 || !(cost < this.bound) || !constraints.holds(edit)) return;
    if (this.seen.size === this.seen.add(keyOf(edit)).size) return;
    const real = edit === given ? row : undefined;
    const possible = real === undefined ? undefined : true;
    this.fresh.push({
      edit,
      cost,
      row: real,
      parent,
      possible,
      labels: NONE,
      errors: NONE,
      at: 0,
      slack: 0,
      chance: 0,
    });
  }

  proposeRow(row: number): void {
    this.propose(editBetween(this.problem.origin, this.problem.library.frame(row)), undefined, row);
  }

  /** For a frame that may hold values that no element can take, such as a decoded one. */
  proposeFrame(frame: Frame): void {
    this.propose(this.repaired(editBetween(this.problem.origin, frame)));
  }

  /** Judges what has been proposed, asking the witness about `quota` of them at most. Returns how many it asked about. */
  async settle(quota: number): Promise<number> {
    await this.screen();
    const { witness } = this.problem;
    const { bound } = this;
    this.pool = this.pool.filter(({ cost, possible }) => cost < bound && possible !== false);
    const chosen = witness ? this.worthAsking(quota) : this.sureEnough();
    if (this.passed.length === 0) chosen.push(...this.nearestMiss().filter((candidate) => !chosen.includes(candidate)));
    this.pool = this.pool.filter((candidate) => !chosen.includes(candidate));
    const told =
      witness && chosen.length > 0
        ? await witness({ count: chosen.length, frameAt: (i) => this.canvas.show(chosen[i].edit) })
        : NONE;
    const { width } = this.problem.library.schema;
    const verdicts = chosen.map((candidate, i) => this.verdictOn(candidate, told.subarray(i * width, (i + 1) * width)));
    if (told.length > 0) this.learnFrom(chosen, verdicts);
    for (const verdict of verdicts) {
      if (verdict.slack >= 0) this.passed.push(verdict);
      else if (verdict.slack > (this.closest?.slack ?? -Infinity)) this.closest = verdict;
    }
    this.passed.sort((a, b) => a.cost - b.cost);
    return told.length / width;
  }

  private repaired(edit: Edit): Edit {
    return this.editors.reduce((from, editor) => editor.repair(from), edit);
  }

  private isPossible(candidate: Candidate): boolean {
    return (candidate.possible ??= this.editors.every((editor) => editor.isPossible(candidate.edit)));
  }

  private async screen(): Promise<void> {
    const { fresh, canvas } = this;
    if (fresh.length === 0) return;
    this.fresh = [];
    const { latent, library, target, weights } = this.problem;
    const { width } = library.schema;
    const { labels, errors } = await latent.encode({ count: fresh.length, frameAt: (i) => canvas.show(fresh[i].edit) });
    const [likely, low, high] = [new Float64Array(width), new Float64Array(width), new Float64Array(width)];
    fresh.forEach((candidate, i) => {
      const { row, parent, cost } = candidate;
      const recorded = row === undefined ? undefined : library.labels(row);
      const kinship = parent ? 1 / (1 + Math.abs(parent.cost - cost)) : 0;
      for (let j = 0, at = i * width; j < width; j++, at++) {
        likely[j] =
          recorded && !Number.isNaN(recorded[j])
            ? recorded[j]
            : labels[at] + (parent ? kinship * parent.surprise[j] : 0);
        low[j] = likely[j] - errors[at];
        high[j] = likely[j] + errors[at];
      }
      const blind = weights.latent === 0 && !recorded;
      const slack = blind ? -Infinity : target.slack(likely);
      const doubt = CHANCE_WIDTH * this.distrust * (slack - target.slack(low, high)) + 1e-9;
      Object.assign(candidate, { labels, errors, at: i * width, slack });
      candidate.chance = blind ? 0.1 : recorded && slack >= 0 ? 1 : 1 / (1 + Math.exp(-slack / doubt)) || 0;
      this.pool.push(candidate);
    });
  }

  /** By expected gain, leaving out whatever a cheaper one that is already chosen would probably make needless. */
  private worthAsking(quota: number): Candidate[] {
    const hopeful = this.pool.filter(({ chance }) => chance >= WORTH_ASKING);
    const ceiling = Math.min(this.bound, 1.05 * hopeful.reduce((most, { cost }) => Math.max(most, cost), 0));
    const gain = ({ chance, cost }: Candidate): number => chance * (ceiling - cost);
    const chosen: Candidate[] = [];
    for (const candidate of hopeful.sort((a, b) => gain(b) - gain(a))) {
      if (chosen.length >= quota) break;
      let needed = candidate.chance;
      for (const { cost, chance } of chosen) if (cost <= candidate.cost) needed *= 1 - Math.min(0.8, chance);
      if (needed >= WORTH_ASKING && this.isPossible(candidate)) chosen.push(candidate);
    }
    // A recorded frame is the last resort, whatever else looks better.
    const lastResort = this.passed.length === 0 && hopeful.find(({ row }) => row !== undefined);
    return lastResort && !chosen.includes(lastResort) ? [...chosen, lastResort] : chosen;
  }

  /** The cheapest two that pass without a witness. */
  private sureEnough(): Candidate[] {
    const chosen: Candidate[] = [];
    for (const candidate of this.pool
      .filter(({ slack }) => slack >= 0)
      .sort((a, b) => a.cost - b.cost || b.chance - a.chance)) {
      if (this.verdictOn(candidate, NONE).slack >= 0 && this.isPossible(candidate) && chosen.push(candidate) === 2)
        break;
    }
    return chosen;
  }

  private nearestMiss(): Candidate[] {
    const nearer = this.pool
      .filter(({ slack }) => slack > (this.closest?.slack ?? -Infinity))
      .sort((a, b) => b.slack - a.slack);
    const nearest = nearer.slice(0, 16).find((candidate) => this.isPossible(candidate));
    return nearest ? [nearest] : [];
  }

  /** Each label comes from the best source that has it: the witness, the recording, or the model with its margin. */
  private verdictOn({ edit, cost, row, labels: predicted, errors, at }: Candidate, told: Float64Array): Verdict {
    const { library, target, calibration, scales } = this.problem;
    const { width } = library.schema;
    const recorded = row === undefined ? NONE : library.labels(row);
    const all = new Float64Array(4 * width);
    const [labels, surprise, low, high] = [0, 1, 2, 3].map((i) => all.subarray(i * width, (i + 1) * width));
    const sourceOf = (j: number): Evidence =>
      Number.isFinite(told[j]) ? "agent" : Number.isFinite(recorded[j]) ? "recorded" : "model";
    for (let j = 0; j < width; j++) {
      const source = sourceOf(j);
      labels[j] = source === "agent" ? told[j] : source === "recorded" ? recorded[j] : predicted[at + j];
      surprise[j] = labels[j] - predicted[at + j];
      const rounding = row === undefined ? ROUNDING * (Math.abs(labels[j]) + scales[j]) : 0;
      const margin = source === "model" ? EDIT_MARGIN * calibration.margins[j] * errors[at + j] : rounding;
      [low[j], high[j]] = [labels[j] - margin, labels[j] + margin];
    }
    const sources = target.conditions.map(({ label }) => sourceOf(label.column));
    const evidence = sources.includes("model") ? "model" : sources.includes("recorded") ? "recorded" : "agent";
    return { edit, cost, labels, surprise, evidence, slack: target.slack(low, high) };
  }

  private learnFrom(chosen: Candidate[], verdicts: Verdict[]): void {
    const columns = this.problem.target.conditions.map(({ label }) => label.column);
    const ratios = chosen.flatMap(({ errors, at }, i) =>
      columns.map((j) => Math.abs(verdicts[i].surprise[j]) / errors[at + j]),
    );
    this.distrust = Math.max(1, (this.distrust + ratios.reduce((a, b) => a + b) / ratios.length / 2) / 2);
  }
}

const BITS = new Float32Array(1);
const WORD = new Int32Array(BITS.buffer);

/** A hash. Two edits that collide cost a search one proposal, and nothing else. */
function keyOf({ at, to }: Edit): number {
  let hash = 0;
  for (let i = 0; i < at.length; i++) {
    BITS[0] = to[i];
    hash = mix(mix(hash, at[i]), WORD[0]);
  }
  return hash >> 1;
}
