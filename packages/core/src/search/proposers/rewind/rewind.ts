// Proposes what the simulator shows after going back a few steps and acting otherwise.
//
// It goes back from anchors: the query's own step, and the nearest recorded steps that meet the goals.

import { ElsewiseError } from "@elsewise/client";
import { type Place, placeOf, trimmed } from "../../../simulator/path.ts";
import type { Problem, Simulation } from "../../problem.ts";
import type { Proposal, Proposer } from "../../proposer.ts";
import type { Settings } from "../../settings.ts";
import { NUN_TRIES } from "../neighbours.ts";
import { evolve } from "./evolve.ts";
import { steer } from "./steer.ts";
import { type Arrival, Trials } from "./trials.ts";

/** An observation of this many values halves the budget, since each step costs more to make and to judge. */
const LARGE_OBSERVATION = 2 ** 14;

/** It searches once, in `firstRound`, for something cheaper than the answer so far. Later rounds get its next best. */
export function rewindProposer(firstRound: number): Proposer {
  return {
    name: "rewind",
    start(problem, settings) {
      const { simulation } = problem;
      let found: Arrival[] | undefined;
      let wasPlain = false;
      const propose = async (simulation: Simulation, bound: number): Promise<Proposal[]> => {
        const trials = new Trials(problem, settings, simulation.simulator, bound);
        found ??= await explore(trials, simulation);
        const arrival = found.shift();
        if (!arrival || arrival.cost >= bound) return [];
        const { edit, row, path } = arrival;
        if (await trials.confirms(arrival)) return [{ edit, real: { row, path: trimmed(path) }, chance: 1 }];
        if (wasPlain) throw notDeterministic(simulation);
        // The fault may lie with a faster way of going back, so the search is made again without it.
        simulation.simulator.distrustShortcuts();
        [found, wasPlain] = [undefined, true];
        return propose(simulation, bound);
      };
      return ({ round, bound }) => (simulation && round >= firstRound ? propose(simulation, bound) : []);
    },
  };
}

/** The answers, cheapest first, or else the nearest miss. */
async function explore(trials: Trials, { simulator, place }: Simulation): Promise<Arrival[]> {
  const { problem, settings } = trials;
  const { choices } = simulator;
  const wanted = Math.max(settings.rewindNeighbours, Number(!place || trials.bound === Infinity));
  const anchors = [...(place ? [place] : []), ...(await neighboursOf(trials, wanted))];
  const budget = budgetOf(problem, settings);
  if (choices.factors) await evolve(trials, anchors, choices, budget);
  else {
    for (const anchor of anchors) {
      if (trials.spent < budget && !problem.isOver()) await steer(trials, anchor, choices, budget);
    }
  }
  const isUnanswered = trials.bound === Infinity;
  return isUnanswered && trials.closest ? [trials.closest] : trials.answers;
}

/** The nearest recorded steps that can be played again and that the agent bears out. */
async function neighboursOf(trials: Trials, count: number): Promise<Place[]> {
  const { neighbours, library } = trials.problem;
  const tried = new Set<number>();
  const arrivalsAt = async (rows: number[]): Promise<Arrival[]> => {
    const arrivals: Arrival[] = [];
    for (const row of rows.filter((row) => !tried.has(row))) {
      tried.add(row);
      const place = await placeOf(trials.simulator, library.steps[row]);
      if (place) arrivals.push(trials.recorded({ ...place, actions: [] }, row));
    }
    await trials.judge(arrivals);
    return arrivals;
  };
  if (count === 0) return [];
  for (const tries of NUN_TRIES) {
    const arrivals = await arrivalsAt(neighbours.find(tries * count).map(({ row }) => row));
    const meeting = arrivals.filter(({ slack }) => slack >= 0);
    if (meeting.length > 0) return meeting.slice(0, count).map(({ path }) => path);
    if (trials.problem.isOver()) break;
  }
  // No recorded step meets the goals, but a path from the one that comes nearest may.
  return (await arrivalsAt([neighbours.best().row])).map(({ path }) => path);
}

function budgetOf({ origin }: Problem, { rewindSteps }: Settings): number {
  return rewindSteps / (1 + origin.length / LARGE_OBSERVATION);
}

function notDeterministic({ simulator }: Simulation): ElsewiseError {
  const message = `the simulator ${simulator.name} is not deterministic: the same actions from the same seed lead elsewhere`;
  return new ElsewiseError("bad_input", message);
}
