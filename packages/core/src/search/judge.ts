// The last stage, shared by all methods: constrains what is proposed, and judges the very observation that results.
//
// The model screens every proposal. The witness, if there is one, is asked about the most promising few.
// Without one, a proposal passes only if it meets the goals by a margin that covers the model's error.

import type { Frame } from "@elsewise/gym";
import { Canvas, distanceOf, type Edit, editBetween, hashOf } from "../library/edit.ts";
import type { Editor } from "../kinds/editor.ts";
import { pooled } from "./pool.ts";
import type { Problem } from "./problem.ts";
import { addToFrontier, atRandom, type Candidate, type Proposal, screen, WORTH_ASKING, worthAsking } from "./screen.ts";
import { type Verdict, verdictOn } from "./verdict.ts";

/** What each further changed element adds to the cost, as a share of the odiff, and the most that all may add. */
const CROWDING = 0.06;
const MOST_CROWDING = 1;
/** Without a witness, a round passes this many at most. */
const PASSES = 3;
/** The model misleads once it has been this many times further off than it expected. */
const MISLED = 8;

export class Judge {
  /** Cheapest first. */
  readonly passed: Verdict[] = [];
  /** Of those that failed, the one that came nearest. */
  closest?: Verdict;
  /** For each cost, the proposal that the model puts nearest to the goals. */
  readonly frontier: Candidate[] = [];
  readonly editors: Editor[];
  /** How many times its expected error the model has really been off in this search. */
  private distrust = 1;
  /** The last round did not better the answer. */
  private stalled = false;
  private fresh: Proposal[] = [];
  /** What the last round screened. */
  private screened: Candidate[] = [];
  /** Screened, with a fair chance, and not yet judged. */
  private hopeful: Candidate[] = [];
  /** Hopeful, but found not to be possible. */
  private refused: Candidate[] = [];
  private readonly seen = new Set<number>();
  private readonly canvas: Canvas;
  private readonly problem: Problem;
  private readonly isLawful: Problem["isLawful"];

  constructor(problem: Problem) {
    const { origin, random, constraints } = problem;
    this.problem = problem;
    this.canvas = new Canvas(origin);
    // A query that breaks the environment's rules cannot be held to them.
    this.isLawful = problem.isLawful?.(origin) ? problem.isLawful : undefined;
    this.editors = problem.editors({ origin, random, isFree: constraints.isFree });
  }

  /** Only what costs less than this is of interest. */
  get bound(): number {
    return this.passed.length > 0 ? this.passed[0].cost : Infinity;
  }

  /** The model's advice is switched off or has proved poor. For another policy than it learned, it must prove itself. */
  get isMisled(): boolean {
    const { weights, otherPolicy } = this.problem;
    return (
      weights.latent === 0 || this.distrust > MISLED || (otherPolicy && (this.stalled || this.passed.length === 0))
    );
  }

  propose(given: Edit, parent?: Proposal["parent"], row?: number): void {
    const { constraints, library, origin } = this.problem;
    const constrained = constraints.apply(given);
    const edit = constrained === given ? given : this.repaired(constrained);
    const cost =
      distanceOf(library.metric, origin, edit) * (1 + Math.min(MOST_CROWDING, CROWDING * (edit.at.length - 1)));
    if (edit.at.length === 0 || !(cost < this.bound) || !constraints.holds(edit)) return;
    const real = edit === given ? row : undefined;
    // Two edits with one hash cost the search a proposal, and nothing else.
    const key = real === undefined ? hashOf(edit) : real + 0.5;
    if (this.seen.size < this.seen.add(key).size) this.fresh.push({ edit, cost, row: real, parent });
  }

  proposeRow(row: number): void {
    this.propose(editBetween(this.problem.origin, this.problem.library.frame(row)), undefined, row);
  }

  /** For a frame that may hold values that no element can take, such as a decoded one. */
  proposeFrame(frame: Frame): void {
    this.propose(this.repaired(editBetween(this.problem.origin, frame)));
  }

  /** Proposes the possible edits nearest to some that were hopeful but impossible. */
  salvage(count: number): void {
    const worthy = this.problem.random.shuffle(this.refused.filter(({ cost }) => cost < this.bound));
    for (const { edit, parent } of worthy.slice(0, count)) this.propose(this.repaired(edit), parent);
    this.refused = [];
  }

  /** Proposes the best of what the last round tried on an answer, all at once. */
  pool(parent: Verdict): void {
    const children = this.screened.filter((candidate) => candidate.parent === parent);
    for (const edit of pooled(this.problem.origin, parent, children, this.keepsRules)) this.propose(edit, parent);
  }

  /** Judges what has been proposed, asking the witness about roughly `quota` at most. Returns how many it asked about. */
  async settle(quota: number): Promise<number> {
    const { problem, canvas, fresh, bound } = this;
    this.fresh = [];
    const screened = fresh.length > 0 ? await screen(problem, canvas, fresh, this.distrust) : [];
    this.screened = screened;
    for (const candidate of screened) addToFrontier(this.frontier, candidate);
    const hopeful = this.hopeful
      .concat(screened)
      .filter(
        ({ cost, chance, possible }) =>
          cost < bound && (chance >= WORTH_ASKING || problem.otherPolicy) && possible !== false,
      );

    const chosen = new Set(await this.choose(hopeful, quota));
    if (this.passed.length === 0) {
      // A recorded frame is the last resort, whatever else looks better. Failing that, the reason needs a near miss.
      const lastResort =
        hopeful.find(({ row, slack }) => row !== undefined && slack >= 0) ?? this.nearestMiss(screened);
      if (lastResort) chosen.add(lastResort);
    }
    this.hopeful = hopeful.filter((candidate) => !chosen.has(candidate));

    const asked = [...chosen];
    const told =
      asked.length > 0
        ? await problem.witness?.({ count: asked.length, frameAt: (i) => canvas.show(asked[i].edit) })
        : undefined;
    const { width } = problem.library.schema;
    const verdicts = asked.map((candidate, i) => this.verdictOn(candidate, told?.subarray(i * width, (i + 1) * width)));
    if (told) this.learnFrom(asked, verdicts);
    for (const verdict of verdicts) {
      if (verdict.slack >= 0) this.passed.push(verdict);
      else if (verdict.slack > (this.closest?.slack ?? -Infinity)) this.closest = verdict;
    }
    this.passed.sort((a, b) => a.cost - b.cost);
    this.stalled = bound < Infinity && this.bound === bound;
    return told ? asked.length : 0;
  }

  private repaired(edit: Edit): Edit {
    return this.editors.reduce((from, editor) => editor.repair(from), edit);
  }

  private readonly keepsRules = (edit: Edit): boolean =>
    this.editors.every((editor) => editor.isPossible(edit)) && (this.isLawful?.(this.canvas.show(edit)) ?? true);

  private readonly isPossible = (candidate: Candidate): boolean => {
    if (candidate.possible !== undefined) return candidate.possible;
    candidate.possible = this.keepsRules(candidate.edit);
    if (!candidate.possible) this.refused.push(candidate);
    return candidate.possible;
  };

  /** The gap to the recording is slow to find, so it is looked up only when it could change the verdict. */
  private verdictOn(candidate: Candidate, told?: Float64Array): Verdict {
    const { problem, canvas } = this;
    const verdict = verdictOn(problem, candidate, told, 0);
    if (verdict.evidence !== "model" || verdict.slack < 0 || problem.library.vector.length === 0) return verdict;
    const [{ distance }] = problem.library.nearestByVector(canvas.show(candidate.edit), 1);
    return verdictOn(problem, candidate, told, distance);
  }

  private async choose(hopeful: Candidate[], quota: number): Promise<Candidate[]> {
    const { witness, weights, random, target, detect } = this.problem;
    const likely = hopeful.filter(({ chance, row }) => chance > 0.5 && row === undefined);
    if (detect && likely.length > 0 && (!witness || target.conditions.some(({ label }) => label.custom))) {
      const { labels } = await detect({ count: likely.length, frameAt: (i) => this.canvas.show(likely[i].edit) });
      // An edit that cannot be told from a recorded frame scores one half.
      likely.forEach((candidate, i) => (candidate.strangeness = Math.max(0, Math.min(1, 2 * labels[i] - 1))));
    }
    if (!witness) return this.sureEnough(hopeful);
    const advised = weights.latent === 0 ? [] : worthAsking(hopeful, this.bound, quota, this.isPossible);
    if (this.isMisled)
      return [...advised.slice(0, quota / 4), ...atRandom(hopeful, quota / 2, random, this.isPossible)];
    if (!this.stalled) return advised;
    // The model can be wrong about a whole family of long shots, which must not crowd out the safe steps from an answer.
    const safe = worthAsking(
      hopeful.filter(({ parent }) => parent),
      this.bound,
      quota / 2,
      this.isPossible,
    );
    return [...safe, ...advised.slice(0, quota / 4)];
  }

  private sureEnough(hopeful: Candidate[]): Candidate[] {
    const sure: Candidate[] = [];
    for (const candidate of hopeful.sort((a, b) => a.cost - b.cost || b.chance - a.chance)) {
      if (sure.length === PASSES) break;
      if (candidate.chance > 0.5 && this.isPossible(candidate) && this.verdictOn(candidate).slack >= 0)
        sure.push(candidate);
      else candidate.chance = 0;
    }
    return sure;
  }

  private nearestMiss(screened: Candidate[]): Candidate | undefined {
    const nearer = screened.filter(({ slack }) => slack > (this.closest?.slack ?? -Infinity));
    return nearer.sort((a, b) => b.slack - a.slack).find(this.isPossible);
  }

  private learnFrom(asked: Candidate[], verdicts: Verdict[]): void {
    const columns = this.problem.target.conditions.map(({ label }) => label.column);
    const ratios = asked.flatMap(({ errors, at }, i) =>
      columns.map((j) => Math.abs(verdicts[i].surprise[j]) / errors[at + j]),
    );
    const mean = ratios.reduce((a, b) => a + b) / ratios.length;
    this.distrust = Math.max(1, this.distrust / 2 + mean / 4);
  }
}
