// The paths that one search tries in the simulator: where each arrives, and what the agent makes of that.

import { type Frame, frameAt } from "@elsewise/gym";
import { type Edit, editBetween, hashOf } from "../../../library/edit.ts";
import { isClose } from "../../../simulator/matching.ts";
import { type Path, rolloutOf, trimmed } from "../../../simulator/path.ts";
import type { Player } from "../../../simulator/player.ts";
import type { Simulator } from "../../../simulator/simulator.ts";
import type { Trajectory } from "../../../simulator/types.ts";
import { costOf } from "../../admit.ts";
import type { Candidate, Screened } from "../../candidate.ts";
import { judge } from "../../judge.ts";
import type { Problem } from "../../problem.ts";
import { screen } from "../../screen.ts";
import type { Settings } from "../../settings.ts";

/** An observation, and the path that shows it. */
export interface Arrival {
  path: Path;
  edit: Edit;
  cost: number;
  /** Its row in the library, if it is a recorded frame. */
  row?: number;
  /** Zero or more if it meets the goals. Minus infinity until it is judged. */
  slack: number;
}

/** Going back costs about as much as this many steps. */
const RESTORE_STEPS = 3;

/** Stands in where the mask forbids a path's action, since an environment need not survive that. */
const FIRST_LEGAL: Player = {
  join:
    (_episode, _time, { factors = [], ...choices }) =>
    async (_observations, _count, masks) => {
      let end = 0;
      const firsts = factors.map((size) => masks?.subarray(end, (end += size)).indexOf(1) ?? 0);
      return Float64Array.from(
        firsts,
        (first, i) => ("starts" in choices ? choices.starts[i] : 0) + Math.max(0, first),
      );
    },
};

export class Trials {
  readonly problem: Problem;
  readonly settings: Settings;
  readonly simulator: Simulator;
  /** Those that meet the goals and keep the constraints, cheapest first. */
  readonly answers: Arrival[] = [];
  /** Of those that keep the constraints and miss the goals, the one that came nearest. */
  closest?: Arrival;
  /** Only what costs less than this is an answer. */
  bound: number;
  /** Steps of the simulator so far. */
  spent = 0;
  private readonly seen = new Set<number>();

  constructor(problem: Problem, settings: Settings, simulator: Simulator, bound: number) {
    this.problem = problem;
    this.settings = settings;
    this.simulator = simulator;
    this.bound = bound;
  }

  /** Where each path ends, or undefined if its episode does. */
  async ends(paths: Path[]): Promise<(Arrival | undefined)[]> {
    return (await this.play(paths, "last")).map(({ path, trajectory }) =>
      trajectory.terminated || trajectory.truncated ? undefined : this.arrivalOf(path, trajectory, path.actions.length),
    );
  }

  /** Every observation along the paths that has not been seen before. */
  async along(paths: Path[]): Promise<Arrival[]> {
    const arrivals = (await this.play(paths, "all")).flatMap(({ path, trajectory }) => {
      const alive = trajectory.actions.length - Number(trajectory.terminated || trajectory.truncated);
      return Array.from({ length: Math.max(0, alive) }, (_, i) => this.arrivalOf(path, trajectory, i + 1));
    });
    return arrivals.filter(({ edit }) => {
      const hash = hashOf(edit);
      const isNew = !this.seen.has(hash);
      this.seen.add(hash);
      return isNew;
    });
  }

  /** A recorded frame, which its own step shows. */
  recorded(path: Path, row: number): Arrival {
    const { origin, library } = this.problem;
    const edit = { ...editBetween(origin, library.frame(row)), mask: library.mask(row), episode: seenOn(path, []) };
    return { path, edit, row, cost: costOf(this.problem, this.settings, edit), slack: -Infinity };
  }

  /** Judges the arrivals or, of more than `most`, those that the model favours. */
  async judge(arrivals: Arrival[], most = Infinity): Promise<void> {
    const screened = await this.screened(arrivals);
    const favoured = [...arrivals.keys()].sort((a, b) => screened[b].chance - screened[a].chance).slice(0, most);
    const chosen = favoured.map((i) => screened[i]);
    (await judge(this.problem, this.settings, chosen)).forEach(({ slack }, rank) => {
      arrivals[favoured[rank]].slack = slack;
      this.keep(arrivals[favoured[rank]]);
    });
  }

  /** The slack of observations that no path has shown, which can only guide the search. */
  async slacksOf(edits: Edit[]): Promise<number[]> {
    const screened = await this.screened(edits.map((edit) => ({ edit, cost: 0 })));
    return (await judge(this.problem, this.settings, screened)).map(({ slack }) => slack);
  }

  /** Whether seed and replay, which is the reference, arrives there too. */
  async confirms({ path, edit }: Arrival): Promise<boolean> {
    const { origin, library } = this.problem;
    const [trajectory] = await this.simulator.run([rolloutOf(trimmed(path), "last")], { plain: true });
    if (trajectory.terminated || trajectory.truncated) return false;
    const expected = origin.slice();
    edit.at.forEach((position, i) => (expected[position] = edit.to[i]));
    return frameAt(library.layout, trajectory.observations, 0).every((value, i) => isClose(value, expected[i]));
  }

  private screened(arrivals: Pick<Arrival, "edit" | "cost" | "row">[]): Promise<Screened[]> {
    const candidates = arrivals.map(({ edit, cost, row }): Candidate => {
      return { edit, cost, proposer: "rewind", real: { row }, parent: undefined, chance: undefined };
    });
    return screen(this.problem, this.settings, candidates, 1);
  }

  private keep(arrival: Arrival): void {
    const { edit, cost, slack } = arrival;
    if (edit.at.length === 0 || !this.problem.constraints.holds(edit)) return;
    if (slack >= 0 && cost < this.bound) {
      this.answers.unshift(arrival);
      this.bound = cost;
    }
    if (slack < 0 && slack > (this.closest?.slack ?? -Infinity)) this.closest = arrival;
  }

  /** Each comes back as it was played: from where it leaves the recording, and with the actions that were taken. */
  private async play(paths: Path[], observe: "last" | "all"): Promise<{ path: Path; trajectory: Trajectory }[]> {
    const short = paths.map(trimmed);
    const player = paths.some(({ episode }) => episode.masked) ? FIRST_LEGAL : undefined;
    const rollouts = short.map((path) => rolloutOf(path, observe));
    const trajectories = await this.simulator.run(rollouts, { player });
    return trajectories.map((trajectory, i) => {
      this.spent += RESTORE_STEPS + trajectory.actions.length;
      return { path: { ...short[i], actions: trajectory.actions }, trajectory };
    });
  }

  private arrivalOf(whole: Path, { observations, observed, masks }: Trajectory, length: number): Arrival {
    const { origin, library } = this.problem;
    const path = { ...whole, actions: whole.actions.slice(0, length) };
    const row = Math.min(length, observed - 1);
    const edit = editBetween(origin, frameAt(library.layout, observations, row));
    if (masks) edit.mask = masks.subarray((row * masks.length) / observed, ((row + 1) * masks.length) / observed);
    edit.episode = async () => {
      // Few agents read the episode so far, so it is played again for those that do.
      const [again] = await this.simulator.run([rolloutOf(path, "all")]);
      const frames = Array.from({ length }, (_, i) => frameAt(library.layout, again.observations, i));
      return seenOn(path, frames)();
    };
    return { path, edit, cost: costOf(this.problem, this.settings, edit), slack: -Infinity };
  }
}

/** The recorded observations before the path, and then those along it. */
function seenOn({ episode, time }: Path, along: Frame[]): () => Promise<Frame[]> {
  return async () => {
    const frames: Frame[] = [];
    for await (const frame of episode.frames(0, time)) frames.push(frame);
    return [...frames, ...along];
  };
}
