// Plays an answer's two futures in the simulator, and keeps their frames.

import { ElsewiseError, type Film, type Futures, type Playable, type PlayedFuture } from "@elsewise/client";
import { columnsOf, flatten, frameAt, layoutOf, type Observation } from "@elsewise/gym";
import { rowsOf } from "../simulator/actions.ts";
import { isClose } from "../simulator/matching.ts";
import type { Player } from "../simulator/player.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { Rollout, Trajectory } from "../simulator/types.ts";

export interface FilmOptions {
  /** A longer future is shown every so many steps. */
  frames?: number;
  width?: number;
  signal?: AbortSignal;
}

/** One future, yet to be played. */
interface Script {
  title: string;
  rollout: Rollout;
  /** So many of its steps only lead to the counterfactual, and are not shown. */
  skipped: number;
  steps: number;
  overruled: number[];
}

interface Scripts {
  scripts: [Script, Script];
  /** The time and the return at the first frame. */
  first: { time: number; return: number };
  player?: Player;
  point_of_no_return?: number;
}

/** A rescue is shown from this many steps before its point of no return. */
const LEAD_IN = 30;
/** A short future is slowed to last about this long, within the bounds of a frame's time. */
const SHORTEST_MS = 4000;
const FRAME_MS = { least: 50, most: 200 };
/** Larger frames are photographs, in effect, and hundreds of them must fit in one message. */
const MOST_PNG_BYTES = 32_768;

/** `playerAt` gives the agent for an episode. It is asked only for a counterfactual. */
export async function futuresOf(
  simulator: Simulator,
  playerAt: (episode: number) => Promise<Player>,
  answer: Playable,
  { frames = 200, width = 640, signal }: FilmOptions = {},
): Promise<Futures> {
  const { scripts, first, player, point_of_no_return } = await scriptsOf(simulator, playerAt, answer, signal);
  const every = Math.max(1, Math.ceil(Math.max(...scripts.map(({ steps }) => steps)) / frames));

  const observe = async (script: Script): Promise<Film> => {
    const [played] = await simulator.run([{ ...script.rollout, observe: "all" }], { player, signal });
    const end = played.rewards.length;
    const rows = [...Array(end + 1).keys()].filter(
      (row) => row === end || (row >= script.skipped && (row - script.skipped) % every === 0),
    );
    const seen = rows.map((row) => frameAt(simulator.layout, played.observations, row));
    return { ...filmOf(script, played, rows, first), observations: columnsOf(simulator.layout, seen) };
  };
  const draw = async (script: Script): Promise<Film> => {
    const options = { player, signal, every, width, first: script.skipped, png: true };
    const played = await simulator.draw(script.rollout, options);
    const [undrawn] = await simulator.run([script.rollout], { player, signal });
    if (played.rewards.length !== undrawn.rewards.length || !isClose(played.return, undrawn.return))
      throw new ElsewiseError("bad_input", `the simulator ${simulator.name} plays otherwise when it draws`);
    const rows = played.images.map(({ time }) => time);
    const images = await Promise.all(played.images.map(({ png }) => small(png as Uint8Array)));
    return { ...filmOf(script, played, rows, first), images };
  };

  let [films, undrawn]: [Film[]?, string?] = [];
  try {
    if (simulator.canDraw) films = [await draw(scripts[0]), await draw(scripts[1])];
  } catch (error) {
    // A machine without a display or pygame can still play. Any other fault shows again below.
    if (!(error instanceof ElsewiseError) || signal?.aborted) throw error;
    undrawn = error.message;
  }
  const [actual, other] = films ?? (await Promise.all(scripts.map(observe)));
  const times = [...new Set([...actual.times, ...other.times])].sort((a, b) => a - b);
  const frameMs = Math.min(FRAME_MS.most, Math.max(FRAME_MS.least, Math.round(SHORTEST_MS / times.length)));
  return { films: [actual, other], times, frame_ms: frameMs, point_of_no_return, undrawn };
}

function scriptsOf(
  simulator: Simulator,
  playerAt: (episode: number) => Promise<Player>,
  answer: Playable,
  signal?: AbortSignal,
): Promise<Scripts> {
  if (answer.futures) return findingScripts(simulator, answer.futures);
  if (answer.method === "rescue") return rescueScripts(simulator, answer, signal);
  return counterfactualScripts(simulator, playerAt, answer);
}

async function findingScripts(simulator: Simulator, [first, second]: [PlayedFuture, PlayedFuture]): Promise<Scripts> {
  const script = ({ title, path }: PlayedFuture): Script => ({
    ...{ title, skipped: 0, steps: path.actions.length, overruled: [] },
    rollout: { from: path.from, actions: flatActions(simulator, path.actions) },
  });
  const { time } = await simulator.episodes.locate(first.path.from);
  return { scripts: [script(first), script(second)], first: { time, return: 0 } };
}

async function rescueScripts(simulator: Simulator, answer: Playable, signal?: AbortSignal): Promise<Scripts> {
  const { path, overruled = [] } = answer;
  if (!path) throw new ElsewiseError("bad_input", "no rescue was found, so there is no other future to show");
  const { episode, time } = await simulator.episodes.locate(path.from);
  const start = Math.max(0, time - LEAD_IN);
  const recorded = rowsOf(episode.actions, simulator.choices.size);
  const script = (title: string, actions: Float64Array[], times: number[]): Script => ({
    ...{ title, skipped: 0, steps: actions.length, overruled: times },
    rollout: { from: episode.steps[start], actions },
  });
  const rescued = [...recorded.slice(start, time), ...flatActions(simulator, path.actions)];
  const times = overruled.map((one) => one.time);
  const { rewards } = await simulator.replay(episode, signal);
  return {
    scripts: [script("Actual", recorded.slice(start), []), script("Rescued", rescued, times)],
    first: { time: start, return: sumOf(rewards.subarray(0, start)) },
    point_of_no_return: time,
  };
}

async function counterfactualScripts(
  simulator: Simulator,
  playerAt: (episode: number) => Promise<Player>,
  { step, observation, path, consequences }: Playable,
): Promise<Scripts> {
  const refuse = (why: string): ElsewiseError => new ElsewiseError("bad_input", `there are no futures to show: ${why}`);
  if (observation === undefined) throw refuse("no counterfactual was found");
  if (!consequences) throw refuse('ask again with "consequences": true');
  const { before, after, recorded_at: recordedAt, text } = consequences;
  if (!after) throw refuse(text);
  if (!before || step === undefined) throw refuse("the query gave no step of the run");
  const way = path ?? (recordedAt === undefined ? undefined : { from: recordedAt, actions: [] });
  if (!way && !simulator.canSetState) throw refuse(`the state of ${simulator.name} cannot be set`);
  const arrival: Rollout = way
    ? { from: way.from, actions: flatActions(simulator, way.actions) }
    : { from: step, observation: flatten(simulator.layout, observation as Observation) };
  const script = (title: string, rollout: Rollout, steps: number): Script => ({
    ...{ title, steps, skipped: rollout.actions?.length ?? 0, overruled: [] },
    rollout: { ...rollout, agentSteps: steps },
  });
  const { episode, time } = await simulator.episodes.locate(step);
  return {
    scripts: [script("Actual", { from: step }, before.steps), script("Counterfactual", arrival, after.steps)],
    first: { time, return: 0 },
    player: await playerAt(episode.number),
  };
}

/** `rows` says how many steps into the rollout each frame is. */
function filmOf(
  { title, overruled, skipped }: Script,
  played: Trajectory,
  rows: number[],
  first: Scripts["first"],
): Film {
  return {
    title,
    overruled,
    times: rows.map((row) => first.time + row - skipped),
    returns: rows.map((row) => first.return + sumOf(played.rewards.subarray(skipped, row))),
    ending: played.terminated ? "terminated" : played.truncated ? "truncated" : undefined,
  };
}

function flatActions(simulator: Simulator, actions: unknown[]): Float64Array[] {
  const layout = layoutOf(simulator.actionSpace);
  return actions.map((action) => flatten(layout, action as Observation, undefined, "an action of the path"));
}

function sumOf(rewards: Float64Array): number {
  return rewards.reduce((sum, reward) => sum + reward, 0);
}

async function small(png: Uint8Array): Promise<Uint8Array> {
  if (png.length <= MOST_PNG_BYTES) return png;
  const { default: sharp } = await import("sharp");
  return sharp(png).jpeg({ quality: 85 }).toBuffer();
}
