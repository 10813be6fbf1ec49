// Proposes the possible edits nearest to some that were hopeful but could not occur.

import type { Proposer } from "../proposer.ts";

export const repair: Proposer = {
  name: "repair",
  start:
    ({ world, random }, { repairs }) =>
    ({ refused, bound }) =>
      random
        .shuffle(refused.filter(({ cost }) => cost < bound))
        .slice(0, repairs)
        .map(({ edit, parent, proposer }) => ({ edit: world.repair(edit), parent, proposer })),
};
