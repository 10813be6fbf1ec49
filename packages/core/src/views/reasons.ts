// "Why not that action?" for a run that may still be growing.

import type { CheckedViewParams } from "@elsewise/client";
import { WhyNot } from "../analysis/index.ts";
import type { RunIndex } from "./run-index.ts";

export class Reasons {
  #opened?: { count: number; whyNot: Promise<WhyNot> };
  /** Questions take turns, so that none is under way when its checkers are replaced. */
  #turn: Promise<unknown> = Promise.resolve();

  explain({ reader, spec }: RunIndex, query: CheckedViewParams<"why_not">): Promise<{ text: string }> {
    const answer = this.#turn.then(async () => {
      // What usually goes with an action changes as the agent learns.
      if (!this.#opened || reader.count > 1.25 * this.#opened.count) {
        await this.close();
        this.#opened = { count: reader.count, whyNot: WhyNot.open(reader, { spec }) };
      }
      return (await this.#opened.whyNot).explain(query);
    });
    this.#turn = answer.catch(() => {});
    return answer;
  }

  async close(): Promise<void> {
    await this.#opened?.whyNot.then(
      (whyNot) => whyNot.close(),
      () => {},
    );
    this.#opened = undefined;
  }
}
