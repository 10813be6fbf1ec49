// Plays paths in the simulator, within a budget, and makes a trial of each observation that they arrive at.

import { type Frame, frameAt } from "@elsewise/gym";
import { Canvas, type Edit, editBetween, hashOf, type Past } from "../../../library/edit.ts";
import { isClose } from "../../../simulator/matching.ts";
import { type Path, type Place, rolloutOf, trimmed } from "../../../simulator/path.ts";
import type { Player } from "../../../simulator/player.ts";
import type { Simulator } from "../../../simulator/simulator.ts";
import type { Trajectory } from "../../../simulator/types.ts";
import type { Occurrence } from "../../candidate.ts";
import type { Trial, Trials } from "./trials.ts";

export type Reached = Occurrence & { path: Path };
/** An observation, and the path that shows it. */
export type Arrival = Trial<Reached>;

/** Going back costs about as much as this many steps. */
const RESTORE_STEPS = 3;
/** An observation of this many values halves the budget, since each step costs more to make and to judge. */
const LARGE_OBSERVATION = 2 ** 14;

/** Stands in where the mask forbids a path's action, since an environment need not survive that. */
const FIRST_LEGAL: Player = {
  join: (_episode, _time, choices) => async (_observations, _count, masks) => {
    if (!choices.factors || !masks) return new Float64Array(choices.size);
    let end = 0;
    return Float64Array.from(choices.factors, (size, i) => {
      return choices.starts[i] + Math.max(0, masks.subarray(end, (end += size)).indexOf(1));
    });
  },
};

export class Paths {
  readonly trials: Trials<Reached>;
  readonly simulator: Simulator;
  private stepsLeft: number;
  private readonly seen = new Set<number>();
  private readonly shown: Frame;

  constructor(trials: Trials<Reached>, simulator: Simulator) {
    this.trials = trials;
    this.simulator = simulator;
    this.shown = new Float64Array(trials.problem.origin.length);
    this.stepsLeft = trials.settings.rewindSteps / (1 + trials.problem.origin.length / LARGE_OBSERVATION);
  }

  isSpent(): boolean {
    return this.stepsLeft <= 0 || this.trials.problem.isOver();
  }

  /** A worker gets to a step from a point that it keeps before it, or else from the start. So it goes furthest back first. */
  async approach({ episode, time }: Place): Promise<void> {
    const earliest = Math.max(0, time - 2 * this.trials.settings.rewindDepth);
    await this.simulator.run([{ from: episode.steps[earliest] }]);
  }

  /** Where each path ends, or undefined if its episode does. */
  async ends(paths: Path[]): Promise<(Arrival | undefined)[]> {
    return (await this.play(paths, "last")).map(({ path, trajectory }) =>
      hasEnded(trajectory) ? undefined : this.arrivalOf(path, trajectory, path.actions.length),
    );
  }

  /** Every observation along the paths that has not been seen before. */
  async along(paths: Path[]): Promise<Arrival[]> {
    const arrivals = (await this.play(paths, "all")).flatMap(({ path, trajectory }) => {
      const alive = path.actions.length - Number(hasEnded(trajectory));
      return Array.from({ length: alive }, (_, i) => this.arrivalOf(path, trajectory, i + 1));
    });
    return arrivals.filter(({ edit }) => {
      const hash = hashOf(edit);
      const isNew = !this.seen.has(hash);
      this.seen.add(hash);
      return isNew;
    });
  }

  /** A row of the library, which its own step shows. */
  recorded(place: Place, row: number): Arrival {
    const { origin, library } = this.trials.problem;
    const edit = editBetween(origin, library.frame(row));
    const context = { mask: library.mask(row), ...cameBy(place, () => []) };
    return this.trials.trialOf({ ...edit, ...context }, { row, path: { ...place, actions: [] } });
  }

  /** Whether seed and replay, which is the reference, arrives there too. */
  async confirms({ real, edit }: Arrival): Promise<boolean> {
    const { origin, library } = this.trials.problem;
    const [trajectory] = await this.simulator.run([rolloutOf(real.path, "last")], { plain: true });
    const expected = new Canvas(origin).show(edit);
    const shown = frameAt(library.layout, trajectory.observations, 0);
    return !hasEnded(trajectory) && shown.every((value, i) => isClose(value, expected[i]));
  }

  /** Each comes back as it was played: from where it leaves the recording, and with the actions that were taken. */
  private async play(paths: Path[], observe: "last" | "all"): Promise<{ path: Path; trajectory: Trajectory }[]> {
    const short = paths.map(trimmed);
    const player = paths.some(({ episode }) => episode.masked) ? FIRST_LEGAL : undefined;
    const rollouts = short.map((path) => rolloutOf(path, observe));
    return (await this.simulator.run(rollouts, { player })).map((trajectory, i) => {
      this.stepsLeft -= RESTORE_STEPS + trajectory.actions.length;
      return { path: { ...short[i], actions: trajectory.actions }, trajectory };
    });
  }

  /** After `length` of the path's actions. */
  private arrivalOf(whole: Path, { observations, observed, masks }: Trajectory, length: number): Arrival {
    const { origin, library } = this.trials.problem;
    const path = trimmed({ ...whole, actions: whole.actions.slice(0, length) });
    const row = Math.min(length, observed - 1);
    const edit = editBetween(origin, frameAt(library.layout, observations, row, this.shown));
    if (masks) edit.mask = masks.subarray((row * masks.length) / observed, ((row + 1) * masks.length) / observed);
    const along = async (): Promise<Frame[]> => {
      // Few agents read the episode so far, so the path is played again for those that do, if it showed only its end.
      const [all] = observed > length ? [{ observations }] : await this.simulator.run([rolloutOf(path, "all")]);
      const kept = observed > length ? length - path.actions.length : 0;
      return path.actions.map((_, i) => frameAt(library.layout, all.observations, kept + i));
    };
    return this.trials.trialOf({ ...edit, ...cameBy(path, along) }, { path });
  }
}

function hasEnded({ terminated, truncated }: Trajectory): boolean {
  return terminated || truncated;
}

/** The recorded observations before a place, and then those along a path from it. */
function cameBy({ episode, time }: Place, along: Past["frames"]): Pick<Edit, "episode" | "past"> {
  return {
    past: { step: episode.steps[time], back: 0, frames: along },
    async episode() {
      const frames: Frame[] = [];
      for await (const frame of episode.frames(0, time)) frames.push(frame);
      return [...frames, ...(await along())];
    },
  };
}
