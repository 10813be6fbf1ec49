// Proposes parts of recorded frames that meet the goals, for editors that can tell which of all those frames will fit.

import { distanceOf } from "../../library/edit.ts";
import type { Proposal, Proposer } from "../proposer.ts";

export const exchange: Proposer = {
  name: "exchange",
  start({ editors, goals, library, origin }) {
    const { y, schema } = library.cases;
    const slackOf = (row: number): number => goals.slack(y, y, row * schema.width);
    return ({ passed }) => {
      const proposals: Proposal[] = [];
      const room = passed.length > 0 ? distanceOf(library.metric, origin, passed[0].edit) : Infinity;
      for (const editor of editors) editor.exchange?.(slackOf, room, (edit) => proposals.push({ edit }));
      return proposals;
    };
  },
};
