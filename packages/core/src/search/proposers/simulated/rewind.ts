// Proposes what the simulator shows after going back a few steps and acting otherwise.
//
// It goes back from anchors: the query's own step, and the nearest recorded steps that meet the goals.

import { ElsewiseError } from "@elsewise/client";
import type { Place } from "../../../simulator/path.ts";
import type { Simulation } from "../../problem.ts";
import type { Proposal, Proposer } from "../../proposer.ts";
import { nearestAnchors, steerableAnchors } from "./anchors.ts";
import { evolve } from "./evolve.ts";
import { homeIn } from "./home.ts";
import { actionControls } from "./offsets.ts";
import { type Arrival, Paths, type Reached } from "./paths.ts";
import { steer } from "./steer.ts";
import { Trials } from "./trials.ts";

/** It searches once, in `firstRound`, for something cheaper than the answer so far. Later rounds get its next best. */
export function rewindProposer(firstRound: number): Proposer {
  return {
    name: "rewind",
    start(problem, settings) {
      let found: Arrival[] | undefined;
      let wasPlain = false;
      const propose = async (simulation: Simulation, bound: number): Promise<Proposal[]> => {
        const { simulator, place } = simulation;
        const paths = new Paths(new Trials<Reached>(problem, settings, bound), simulator);
        found ??= await explore(paths, place);
        const arrival = found.shift();
        if (!arrival || arrival.cost >= bound) return [];
        if (await paths.confirms(arrival)) return [{ edit: arrival.edit, real: arrival.real, chance: 1 }];
        if (wasPlain) {
          const why = "the same actions from the same seed lead elsewhere";
          throw new ElsewiseError("bad_input", `the simulator ${simulator.name} is not deterministic: ${why}`);
        }
        // The fault may lie with a faster way of going back, so the search is made again without it.
        simulator.distrustShortcuts();
        [found, wasPlain] = [undefined, true];
        return propose(simulation, bound);
      };
      return ({ round, bound }) =>
        problem.simulation && round >= firstRound ? propose(problem.simulation, bound) : [];
    },
  };
}

/** The answers, cheapest first, or else the nearest miss. */
async function explore(paths: Paths, place: Place | undefined): Promise<Arrival[]> {
  const { trials } = paths;
  const { choices } = paths.simulator;
  const count = Math.max(trials.settings.rewindNeighbours, Number(!place || trials.bound === Infinity));
  const nearest = count > 0 ? await nearestAnchors(paths, 1) : [];
  if (choices.factors) {
    await evolve(paths, [...(place ? [place] : []), ...nearest], choices);
    // It has a budget of its own, since the search above spends all that it is given.
    if (count > 0) await homeIn(new Paths(trials, paths.simulator), count, choices);
  } else {
    const steerFrom = async (anchor: Place): ReturnType<typeof steer> => {
      if (paths.isSpent()) return undefined;
      await paths.approach(anchor);
      return steer(trials, actionControls(paths, anchor, choices));
    };
    const picture = place && (await steerFrom(place));
    const steerable = picture && count > 0 && !paths.isSpent() ? await steerableAnchors(paths, picture, count) : [];
    const isNew = (anchor: Place): boolean =>
      !steerable.some(({ episode, time }) => episode.number === anchor.episode.number && time === anchor.time);
    for (const anchor of [...steerable, ...nearest.filter(isNew)]) await steerFrom(anchor);
  }
  return trials.bound === Infinity && trials.closest ? [trials.closest] : trials.answers;
}
