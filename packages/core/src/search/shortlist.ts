// The candidates that still have a fair chance, kept from round to round until they are judged or outdone.

import { framesOf } from "../library/edit.ts";
import type { Admit } from "./admit.ts";
import type { Screened } from "./candidate.ts";
import { sureEnough, worthAsking } from "./choices.ts";
import type { Problem } from "./problem.ts";
import { screen } from "./screen.ts";
import type { Settings } from "./settings.ts";
import { slackOf, type State } from "./state.ts";

/** How often a round chooses again because the world's review turned some of its choice down. */
const MOST_REVIEWS = 6;

export class Shortlist {
  private hopeful: Screened[] = [];
  private refused: Screened[] = [];
  private readonly problem: Problem;
  private readonly settings: Settings;
  private readonly admit: Admit;

  constructor(problem: Problem, settings: Settings, admit: Admit) {
    this.problem = problem;
    this.settings = settings;
    this.admit = admit;
  }

  /** About `quota` at most to judge now, all of which could occur, and those that were passed over because they could not. */
  async choose(screened: Screened[], state: State, quota: number): Promise<Record<"chosen" | "refused", Screened[]>> {
    this.refused = [];
    await this.add(screened, state);
    let chosen = this.pick(screened, state, quota);
    for (let reviews = 1; !(await this.review(chosen, state)) && reviews < MOST_REVIEWS; reviews++) {
      chosen = this.pick(screened, state, quota);
    }
    await this.detect(chosen.filter(({ chance }) => chance <= 0.5));
    const leaving = new Set(chosen);
    this.hopeful = this.hopeful.filter((candidate) => !leaving.has(candidate));
    return { chosen: chosen.filter(({ possible }) => possible), refused: this.refused };
  }

  private async add(screened: Screened[], { bound }: State): Promise<void> {
    const leastChance = this.problem.otherPolicy ? 0 : this.settings.worthAsking;
    const isHopeful = ({ cost, chance, possible }: Screened): boolean =>
      cost < bound && chance >= leastChance && possible !== false;
    const fresh = screened.filter(isHopeful);
    this.hopeful = this.hopeful.filter(isHopeful).concat(fresh);

    await this.detect(fresh.filter(({ chance }) => chance > 0.5));
  }

  private async detect(candidates: Screened[]): Promise<void> {
    const { origin, agent, model, goals } = this.problem;
    const restsOnModel = !agent || goals.conditions.some(({ outcome }) => outcome.custom);
    const edited = candidates.filter(({ real }) => !real);
    if (!model?.detect || !restsOnModel || edited.length === 0) return;
    const { y } = await model.detect(
      framesOf(
        origin,
        edited.map(({ edit }) => edit),
      ),
    );
    // An edit that cannot be told from a recorded frame scores one half.
    edited.forEach((candidate, i) => (candidate.strangeness = Math.max(0, Math.min(1, 2 * y[i] - 1))));
  }

  private pick(screened: Screened[], state: State, quota: number): Screened[] {
    const { problem, settings, hopeful, isPossible } = this;
    const agentHasSay = problem.agent && problem.goals.conditions.some(({ outcome }) => !outcome.custom);
    const chosen = agentHasSay
      ? worthAsking(problem, settings, state, hopeful, quota, isPossible)
      : sureEnough(problem, settings, hopeful, isPossible);
    if (state.passed.length === 0) {
      // A recorded frame is the last resort, whatever else looks better. Failing that, the reason needs a near miss.
      const recorded = hopeful.find(({ real, slack, possible }) => real?.row !== undefined && slack >= 0 && possible);
      chosen.push(...(recorded ? [recorded] : this.nearestMisses(screened, state)));
    }
    return [...new Set(chosen)];
  }

  /** The likeliest edit and the likeliest real frame, since the model's margin for the first may be wide. */
  private nearestMisses(screened: Screened[], { closest }: State): Screened[] {
    const nearer = screened.filter(({ slack }) => slack > slackOf(closest)).sort((a, b) => b.slack - a.slack);
    return [nearer, nearer.filter(({ real }) => real)].flatMap((among) => among.find(this.isPossible) ?? []);
  }

  private readonly isPossible = (candidate: Screened): boolean => {
    if (candidate.possible !== undefined) return candidate.possible;
    candidate.possible = this.problem.world.allows(candidate.edit);
    if (!candidate.possible) this.refused.push(candidate);
    return candidate.possible;
  };

  /** Whether the world's slow sources accept the whole choice. What they complete joins the list as a new candidate. */
  private async review(chosen: Screened[], state: State): Promise<boolean> {
    const { problem, settings } = this;
    const open = chosen.filter(({ reviewed }) => !reviewed);
    if (!problem.world.review || open.length === 0) return true;
    const edits = await problem.world.review(open.map(({ edit, real }) => ({ edit, real: real !== undefined })));
    const completed = open.flatMap((candidate, i) => {
      const edit = edits[i];
      candidate.reviewed = true;
      candidate.possible = edit === candidate.edit;
      if (!edit || candidate.possible) return [];
      return this.admit([{ edit, real: {}, parent: candidate.parent }], candidate.proposer, state.bound);
    });
    await this.add(await screen(problem, settings, completed, state.distrust), state);
    return open.every(({ possible }) => possible);
  }
}
