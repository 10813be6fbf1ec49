// One rescue from start to finish, with one simulator and one player.

import { ElsewiseError, type RescueAnswer, type RescueQuery } from "@elsewise/client";
import { createRandom, layoutOf, nest, type Observation, type Space } from "@elsewise/gym";
import { isSameAction, rowsOf } from "../simulator/actions.ts";
import type { Player } from "../simulator/player.ts";
import type { Simulator } from "../simulator/simulator.ts";
import { luckOf } from "./luck.ts";
import { movesOf } from "./moves.ts";
import { searchRescue } from "./search.ts";
import { type Names, type Overruled, reasonFor, rescueSentence } from "./sentence.ts";
import { type Task, taskOf } from "./task.ts";
import { type Trial, Trials } from "./trials.ts";

export interface RescueOptions {
  /** The run's action space, with the names to use. */
  actionSpace?: Space;
  /** For an agent of a team. */
  names?: Names;
  /** The version of the player's policy, to report. */
  version?: number | null;
  /** How many of the simulator's workers this rescue may keep busy just now. */
  share?(): number;
  signal?: AbortSignal;
}

interface Confirmed {
  actions: Float64Array[];
  overruled: Overruled[];
  return: number;
}

export async function rescue(
  simulator: Simulator,
  player: Player,
  query: RescueQuery,
  options: RescueOptions = {},
): Promise<RescueAnswer> {
  const { signal, share = () => simulator.workers } = options;
  const deadline = performance.now() + (query.timeout_ms ?? Infinity);
  const task = await taskOf(simulator, query, signal);
  const moves = movesOf(simulator.choices, task.episode.actions);

  // Each shortcut that could have misled the search is given up in turn.
  for (let stopsEarly = task.onlyGains; ; stopsEarly = false) {
    const trials = new Trials(simulator, player, task, moves, { width: share, stopsEarly, deadline, signal });
    const best = await searchRescue(trials, createRandom(query.seed ?? 0, query.episode));
    const confirmed = best && (await confirm(simulator, player, trials, best, signal));
    if (!best || confirmed)
      return answerOf(simulator, trials, query, options, best && confirmed && { ...confirmed, best });
    if (!stopsEarly && !simulator.distrustShortcuts()) {
      throw new ElsewiseError(
        "bad_input",
        `the simulator ${simulator.name} or the agent is not deterministic: a rescue of episode ${query.episode} fails when it is played again`,
      );
    }
  }
}

/** Plays the rescue's actions after seed and replay, and asks the agent itself what it prefers at each step. */
async function confirm(
  simulator: Simulator,
  player: Player,
  trials: Trials,
  { plan }: Trial,
  signal?: AbortSignal,
): Promise<Confirmed | undefined> {
  const { episode, returnBefore, needed, sign, most, horizon }: Task = trials.task;
  const { actions } = await trials.trajectoryOf(plan);
  const [played] = await simulator.run([{ from: episode.steps[plan.time], actions, observe: "all" }], {
    plain: true,
    signal,
  });
  const playing = player.join(episode, plan.time, simulator.choices);
  const preferred = rowsOf(await playing(played.observations, played.observed, played.masks), simulator.choices.size);
  const overruled = played.actions
    .map((action, i) => ({ time: plan.time + i, action, preferred: preferred[i] }))
    .filter(({ action, preferred }) => !isSameAction(action, preferred));
  const total = returnBefore[plan.time] + played.return;
  const ends = played.terminated || played.truncated || plan.time + played.actions.length === horizon;
  if (!ends || sign * (total - needed) < 0 || overruled.length > most) return undefined;
  return { actions: played.actions, overruled, return: total };
}

async function answerOf(
  simulator: Simulator,
  trials: Trials,
  query: RescueQuery,
  options: RescueOptions,
  found?: Confirmed & { best: Trial },
): Promise<RescueAnswer> {
  const { episode, length, returnBefore, needed, most } = trials.task;
  const { seed = 0 } = query;
  const nearest = trials.all.reduce((best, trial) => (trial.margin > best.margin ? trial : best), trials.all[0]);
  const provenance = {
    episode: episode.number,
    method: "rescue" as const,
    before: { return: returnBefore[length], steps: length },
    needed,
    tried: {
      rollouts: trials.all.length,
      steps: trials.steps,
      earliest: trials.earliest,
      best_return: nearest?.return ?? returnBefore[length],
    },
    seed,
    policy_version: options.version ?? null,
    ...(trials.isLate && { timed_out: true as const }),
  };
  if (!found) {
    const reason = reasonFor({ found: false, ...provenance }, most);
    return {
      found: false,
      reason,
      text: `No rescue of episode ${episode.number} was found: ${reason}.`,
      ...provenance,
    };
  }
  const { plan } = found.best;
  const layout = layoutOf(simulator.actionSpace);
  const nested = (action: Float64Array): Observation => nest(layout, action);
  const answer = {
    found: true as const,
    path: { from: episode.steps[plan.time], actions: found.actions.map(nested) },
    overruled: found.overruled.map(({ time, action, preferred }) => ({
      time,
      action: nested(action),
      instead_of: nested(preferred),
    })),
    point_of_no_return: plan.time,
    after: { return: found.return, steps: plan.time + found.actions.length },
    luck: await luckOf(trials, plan, createRandom(seed, episode.number, 1)),
    ...provenance,
  };
  const space = options.actionSpace ?? simulator.actionSpace;
  return { ...answer, text: rescueSentence(answer, found.overruled, space, !trials.moves.offsets, options.names) };
}
