// Proposes states that the simulator has been put in. It is for observations in which many features follow from a few:
// an edit of one then moves many others, and only the simulator knows which edits together move the least.

import { isDeepStrictEqual } from "node:util";
import { cast, frameAt, locate } from "@elsewise/gym";
import { Canvas, type Edit, editBetween, NO_EDIT } from "../../../library/edit.ts";
import type { Library } from "../../../library/library.ts";
import { rangesOf } from "../../../world/simulated.ts";
import { costOf } from "../../admit.ts";
import type { Occurrence } from "../../candidate.ts";
import type { Problem, Simulation } from "../../problem.ts";
import type { Proposer } from "../../proposer.ts";
import type { Controls } from "./picture.ts";
import { steer } from "./steer.ts";
import { Trials } from "./trials.ts";

/** It starts from the query in the first of these rounds, and from another proposer's answer in the second. */
const [FROM_QUERY, FROM_ANSWER] = [0, 2];
/** In halves of a feature's range: the offset of a probe, and the least that is worth a change. */
const [PROBE, LEAST_OFFSET] = [0.04, 0.004];

/** A feature that the simulator reads when its state is set. A risky one, such as an angle, changes how it stands. */
interface Leader {
  position: number;
  risky: boolean;
}

const leaders = new WeakMap<Simulation["simulator"], Leader[]>();

export const stateProposer: Proposer = {
  name: "state",
  start:
    (problem, settings) =>
    async ({ round, passed: [best], bound }) => {
      const { simulation, library, origin, neighbours } = problem;
      const isDue = round === FROM_QUERY || (round === FROM_ANSWER && best && best.proposer !== "state");
      if (!isDue || !simulation?.simulator.canSetState) return [];
      const known = leaders.get(simulation.simulator) ?? (await leadersIn(library, simulation));
      leaders.set(simulation.simulator, known);
      if (known.length === 0) return [];

      const recorded = neighbours.find(1).map(({ row }) => editBetween(origin, library.frame(row)));
      const toBeat = Math.min(bound, ...recorded.map((edit) => costOf(problem, settings, edit)));
      const trials = new Trials(problem, settings, toBeat);
      const free = known.filter(({ position }) => problem.constraints.isFree(position));
      const { offsetsOf, ...controls } = featureControls(trials, free);
      await steer(trials, controls, offsetsOf(best?.edit ?? NO_EDIT));
      return trials.answers.slice(0, 1).map(({ edit }) => ({ edit, real: {}, chance: 1 }));
    },
};

function featureControls(
  trials: Trials,
  free: Leader[],
): Controls<Occurrence> & { offsetsOf(edit: Edit): Float64Array<ArrayBuffer> } {
  const { problem } = trials;
  const { origin, library } = problem;
  const ranges = rangesOf(library);
  const positions = free.map(({ position }) => position);
  const offsetAt = (position: number, value: number): number =>
    2 * library.metric[position] * (value - origin[position]);
  const editOf = (offsets: Float64Array): Edit => {
    const frame = origin.slice();
    positions.forEach((position, i) => {
      if (Math.abs(offsets[i]) < LEAST_OFFSET) return;
      const { low, high } = ranges[position];
      const value = origin[position] + offsets[i] / (2 * library.metric[position]);
      frame[position] = cast(locate(library.layout, position).leaf.dtype, Math.min(high, Math.max(low, value)));
    });
    return editBetween(origin, frame);
  };
  return {
    low: positions.map((position) => Math.min(0, offsetAt(position, ranges[position].low))),
    high: positions.map((position) => Math.max(0, offsetAt(position, ranges[position].high))),
    probe: PROBE,
    risky: free.map(({ risky }) => risky),
    isSpent: problem.isOver,
    show: async (list) => (await completed(problem, list.map(editOf))).map((edit) => edit && trials.trialOf(edit, {})),
    offsetsOf(edit) {
      const frame = new Canvas(origin).show(edit);
      return Float64Array.from(positions, (position) => offsetAt(position, frame[position]));
    },
  };
}

async function completed({ world }: Problem, edits: Edit[]): Promise<(Edit | undefined)[]> {
  const reviewed = (await world.review?.(edits.map((edit) => ({ edit, real: false })))) ?? [];
  return edits.map((edit, i) => (world.allows(edit) ? reviewed[i] : undefined));
}

/** Sets each feature to both ends of its range. None is given if nothing follows from any. */
async function leadersIn(library: Library, { simulator, from }: Simulation): Promise<Leader[]> {
  const [frame, ranges] = [library.frame(0), rangesOf(library)];
  const positions = library.vector.filter((position) => library.metric[position] > 0);
  const probes = positions.flatMap((at) => [frame.with(at, ranges[at].low), frame.with(at, ranges[at].high)]);
  const shown = await simulator.run(probes.map((observation) => ({ from, observation, observe: "last" })));
  const found = positions.map((position, i) => {
    const [low, high] = shown.slice(2 * i, 2 * i + 2);
    const [a, b] = [low, high].map(({ observations }) => frameAt(library.layout, observations, 0));
    return { position, changes: editBetween(a, b).at.length, risky: !isDeepStrictEqual(low.standing, high.standing) };
  });
  return found.some(({ changes }) => changes > 1) ? found.filter(({ changes }) => changes > 0) : [];
}
