// The simulator in a query about a moment: whether it is used, when the query has its turn, and what a path says.

import { ElsewiseError, type Query, type Simulated } from "@elsewise/client";
import { layoutOf, nest, type Space } from "@elsewise/gym";
import pLimit, { type LimitFunction } from "p-limit";
import { deedOf } from "../rescue/sentence.ts";
import type { Simulation } from "../search/problem.ts";
import { departs, type Path, placeOf, recordedAction } from "../simulator/path.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { LoadedSnapshot } from "./loaded.ts";

const turns = new WeakMap<Simulator, LimitFunction>();

/**
 * Does the work with the simulator, if the query's method uses one. Each worker serves one query at a time, so that
 * none waits for the others under its own deadline, or pushes their kept points out.
 */
export async function withSimulation<T>(
  loaded: LoadedSnapshot,
  { method = "auto", raw, weights, step }: Query,
  work: (simulation?: Simulation) => Promise<T>,
): Promise<T> {
  const isUsed = !raw && (method === "rewind" || (method === "auto" && weights?.simulator !== 0));
  if (!isUsed) return work();
  const simulator = await loaded.simulator();
  if (!simulator && method === "rewind") {
    throw new ElsewiseError("bad_input", "rewind needs the simulator: name it with --env ID, or env= in Python");
  }
  if (!simulator) return work();

  const turn = turns.get(simulator) ?? pLimit(simulator.workers);
  turns.set(simulator, turn);
  return turn(async () => {
    const place = step === undefined ? undefined : await placeOf(simulator, step);
    const { steps } = loaded.library;
    const base = place ?? (await placeOf(simulator, steps[0])) ?? (await placeOf(simulator, steps[steps.length - 1]));
    if (base) return work({ simulator, place, from: base.episode.steps[base.time] });
    if (method === "auto") return work();
    throw new ElsewiseError(
      "bad_input",
      "rewind cannot play the run's episodes again: it lacks their seeds or actions",
    );
  });
}

/** The path as the user gets it, and a sentence that says what would have had to be done. `named` names the actions. */
export function toldPath(
  path: Path,
  { simulator, place }: Simulation,
  named: Space = simulator.actionSpace,
): Required<Pick<Simulated, "path">> & { text: string } {
  const { episode, time, actions } = path;
  const layout = layoutOf(simulator.actionSpace);
  const given = { from: episode.steps[time], actions: actions.map((action) => nest(layout, action)) };
  const elsewhere = episode.number === place?.episode.number ? "" : ` of the run, in episode ${episode.number}`;
  const arrival = `step ${episode.steps[time + actions.length]}${elsewhere}`;
  const overruled = [...actions.keys()]
    .filter((i) => departs(path, i))
    .map((i) => ({ time: episode.steps[time + i], action: actions[i], preferred: recordedAction(episode, time + i) }));
  if (overruled.length === 0) return { path: given, text: `That is what it saw at ${arrival}.` };
  const deed = deedOf(overruled, named, simulator.choices.factors !== undefined);
  return { path: given, text: `It would have seen that at ${arrival}${elsewhere && ","} if it had ${deed}.` };
}
