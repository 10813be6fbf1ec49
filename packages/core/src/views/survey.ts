// The overall picture, a little more with each request: the page fills in, and nothing is asked once it is closed.

import type { Query, ViewReplies } from "@elsewise/client";
import type { Explainer } from "../explain/index.ts";
import type { Asked } from "../analysis/index.ts";
import { answersTo, pictureFrom, surveyQueries } from "../analysis/survey.ts";

const AT_ONCE = 8;
const WAIT_MS = 1500;

export class Survey {
  #state?: { library: WeakRef<object>; waiting: Query[]; asked: Asked[]; total: number };

  /** Starts anew when the last survey is complete and the model has changed since it began. */
  async advance(explainer: Explainer, policies: number[], signal?: AbortSignal): Promise<ViewReplies["drivers"]> {
    const { library } = explainer;
    if (!this.#state || (this.#state.waiting.length === 0 && this.#state.library.deref() !== library)) {
      const waiting = surveyQueries(explainer, { policies });
      this.#state = { library: new WeakRef(library), waiting, asked: [], total: waiting.length };
    }
    const state = this.#state;
    // A live run thins out its stored policies.
    state.waiting = state.waiting.filter(({ policy }) => policy === undefined || policies.includes(policy));
    for (const start = Date.now(); state.waiting.length > 0 && Date.now() - start < WAIT_MS;) {
      const queries = state.waiting.splice(0, AT_ONCE);
      const answers = await answersTo(explainer, queries, signal).catch((error) => {
        state.waiting.push(...queries);
        throw error;
      });
      // Only the changes count, and an image for each answer would add up.
      for (const { goals, answer } of answers)
        state.asked.push({ goals, answer: answer.found ? { ...answer, observation: [] } : answer });
    }
    const { asked, waiting, total } = state;
    return { outcomes: pictureFrom(explainer, asked), done: total - waiting.length, total };
  }
}
