// The search loop. It owns the budget and the best answer, and nothing else.

import { admissionTo } from "./admit.ts";
import type { Candidate } from "./candidate.ts";
import { judge } from "./judge.ts";
import type { Problem } from "./problem.ts";
import type { Method } from "./proposer.ts";
import { screen } from "./screen.ts";
import type { Settings } from "./settings.ts";
import { Shortlist } from "./shortlist.ts";
import { advance, isFar, START, type State } from "./state.ts";

export async function search(problem: Problem, { proposers, settings }: Method, start = START): Promise<State> {
  const started = proposers.map((proposer) => ({ name: proposer.name, propose: proposer.start(problem, settings) }));
  const admit = admissionTo(problem, settings);
  const shortlist = new Shortlist(problem, settings, admit);

  for (let state = start; ;) {
    let [candidates, proposed] = [[] as Candidate[], 0];
    for (const { name, propose } of started) {
      const proposals = await propose(state);
      candidates = candidates.concat(admit(proposals, name, state.bound));
      proposed += proposals.length;
    }
    const screened = await screen(problem, settings, candidates, state.distrust);
    const quota = Math.min(settings.roundQuota, settings.agentBudget - state.asked - 1);
    const { chosen, refused } = await shortlist.choose(screened, state, quota);
    const verdicts = await judge(problem, settings, chosen);
    state = advance(problem, state, { screened, refused, chosen, verdicts });

    const exhausted = proposed === 0 && chosen.length === 0;
    if (exhausted || isDone(problem, settings, state)) return state;
  }
}

function isDone(problem: Problem, settings: Settings, state: State): boolean {
  const patience = isFar(problem, settings, state) ? settings.farStalls : 1;
  const settled = settings.refines ? state.stalls >= patience : state.passed.length > 0;
  const spent = state.round >= settings.rounds || state.asked + 1 >= settings.agentBudget;
  return settled || spent || problem.isOver();
}
