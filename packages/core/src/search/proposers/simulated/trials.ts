// What one proposer has had the simulator show, and what the agent makes of it.

import type { Edit } from "../../../library/edit.ts";
import { costOf } from "../../admit.ts";
import type { Candidate, Occurrence, Screened } from "../../candidate.ts";
import { judge, ROUNDING, slackWithin } from "../../judge.ts";
import type { Problem } from "../../problem.ts";
import { screen } from "../../screen.ts";
import type { Settings } from "../../settings.ts";

/** An observation that the simulator has shown. */
export interface Trial<Real extends Occurrence = Occurrence> {
  edit: Edit;
  real: Real;
  cost: number;
  /** Zero or more if it meets the goals. Minus infinity until it is judged. */
  slack: number;
}

export class Trials<Real extends Occurrence = Occurrence> {
  readonly problem: Problem;
  readonly settings: Settings;
  /** Those that meet the goals and keep the constraints, cheapest first. */
  readonly answers: Trial<Real>[] = [];
  /** Of those that keep the constraints and miss the goals, the one that came nearest. */
  closest?: Trial<Real>;
  /** Only what costs less than this is an answer. */
  bound: number;

  constructor(problem: Problem, settings: Settings, bound: number) {
    this.problem = problem;
    this.settings = settings;
    this.bound = bound;
  }

  trialOf(edit: Edit, real: Real): Trial<Real> {
    return { edit, real, cost: costOf(this.problem, this.settings, edit), slack: -Infinity };
  }

  /** Judges the trials or, of more than `most`, those that the model favours. */
  async judge(trials: Trial<Real>[], most = Infinity): Promise<void> {
    let chosen = trials;
    if (trials.length > most) {
      const screened = await this.screened(trials);
      const order = [...trials.keys()].sort((a, b) => screened[b].chance - screened[a].chance);
      chosen = order.slice(0, most).map((i) => trials[i]);
    }
    const slacks = await this.slacksOf(chosen);
    chosen.forEach((trial, i) => this.keep(Object.assign(trial, { slack: slacks[i] })));
  }

  /** By the agent alone where it gives every outcome of the goals, which saves a pass through the model. */
  async slacksOf(trials: Pick<Trial, "edit" | "real">[]): Promise<number[]> {
    const { agent, goals, library, scales } = this.problem;
    if (trials.length === 0) return [];
    if (agent && !goals.conditions.some(({ outcome }) => outcome.custom)) {
      const { width } = library.schema;
      const told = await agent(trials.map(({ edit }) => edit));
      const slacks = trials.map((_, i) => {
        const y = told.subarray(i * width, (i + 1) * width);
        return slackWithin(goals, { y, margins: y.map((value, j) => ROUNDING * (Math.abs(value) + scales[j])) });
      });
      if (slacks.some(Number.isFinite)) return slacks;
    }
    return (await judge(this.problem, this.settings, await this.screened(trials))).map(({ slack }) => slack);
  }

  private screened(trials: Pick<Trial, "edit" | "real">[]): Promise<Screened[]> {
    const candidates = trials.map(({ edit, real }): Candidate => {
      return { edit, real, cost: 0, proposer: "", parent: undefined, chance: undefined };
    });
    return screen(this.problem, this.settings, candidates, 1);
  }

  private keep(trial: Trial<Real>): void {
    const { edit, cost, slack } = trial;
    if (edit.at.length === 0 || !this.problem.constraints.holds(edit)) return;
    if (slack >= 0 && cost < this.bound) {
      this.answers.unshift(trial);
      this.bound = cost;
    }
    if (slack < 0 && slack > (this.closest?.slack ?? -Infinity)) this.closest = trial;
  }
}
