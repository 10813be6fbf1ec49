// Proposes recorded frames that meet the goals, whole or in part.

import type { Frame } from "@elsewise/gym";
import type { Problem } from "../problem.ts";
import type { Proposal, Proposer } from "../proposer.ts";
import { isFar } from "../state.ts";

/** Each try looks further: the nearest frame nearly always passes, unless another policy recorded it. */
export const NUN_TRIES = [1, 16, 192];

/** The nearest unlike neighbour. */
export const nun: Proposer = {
  name: "neighbours",
  start:
    (problem) =>
    ({ round }) =>
      problem.neighbours.find(NUN_TRIES[round]).map(({ row }) => whole(problem, row)),
};

/** The two nearest as they are, and some of what each of the nearest few has. */
export const neighbours: Proposer = {
  name: "neighbours",
  start(problem, settings) {
    const { library } = problem;
    const rowsOf = (k: number, shortfall: number): number[] =>
      problem.neighbours.find(k, shortfall).map(({ row }) => row);
    const meeting = rowsOf(settings.neighbours, 0);
    const shortfall = meeting.length > 0 ? 0 : Math.max(0, -problem.neighbours.best().slack);
    const partsOfRows = (rows: number[]): Proposal[] => rows.flatMap((row) => partsOf(problem, library.frame(row)));

    return (state) => {
      if (state.round === 0) {
        const rows = meeting.length > 0 ? meeting : rowsOf(settings.neighbours, shortfall + settings.nearMiss);
        return [...rows.slice(0, 2).map((row) => whole(problem, row)), ...partsOfRows(rows)];
      }
      if (state.round > 1 || problem.neighbours.reach === Infinity || !isFar(problem, settings, state)) return [];
      // A frame that misses the goals may lie within reach of a point that meets them.
      const limits = { reach: state.bound + problem.neighbours.reach, effort: settings.farEffort };
      const bands = [0, 1, 2, 4].flatMap((times) =>
        problem.neighbours.findSome(settings.farNeighbours, shortfall + times * settings.nearMiss, limits),
      );
      return partsOfRows([...new Set(bands.map(({ row }) => row))]);
    };
  },
};

/** The recorded frame that comes nearest to the goals and, since another policy may see it otherwise, an even sample. */
export const extremes: Proposer = {
  name: "neighbours",
  start:
    (problem, { roundQuota }) =>
    ({ round }) => {
      if (round > 0) return [];
      const count = problem.otherPolicy ? roundQuota : 0;
      const sample = Array.from({ length: count }, (_, i) => Math.floor((i * problem.library.count) / count));
      return [problem.neighbours.best().row, ...sample].map((row) => whole(problem, row));
    },
};

/** Edits that take some of what another frame has. */
export function partsOf({ editors }: Problem, source: Frame): Proposal[] {
  const proposals: Proposal[] = [];
  for (const editor of editors) editor.borrow(source, (edit) => proposals.push({ edit }));
  return proposals;
}

function whole({ library }: Problem, row: number): Proposal {
  return { frame: library.frame(row), real: { row } };
}
