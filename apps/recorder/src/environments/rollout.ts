// Records the rollouts of one frozen agent into a new run.

import { type Game, play, type Player } from "@elsewise/agents";
import { ElsewiseError } from "@elsewise/client";
import { onnxWitness, readOnnx } from "@elsewise/core/agent";
import { layoutOf } from "@elsewise/gym";
import type { AgentFlags } from "../agent.ts";
import { progressBar } from "../terminal/progress.ts";
import { type Environment, withCopies } from "./environment.ts";
import { checkUnused, FolderRecorder } from "./folder.ts";
import { describeScore, interruption, specOf, trainWithBar } from "./session.ts";

export interface RecordOptions extends Pick<AgentFlags, "agentMap"> {
  out: string;
  agent?: string;
  steps?: number;
  episodes?: number;
  seed: number;
  /** Whether the run keeps the agent. */
  policy: boolean;
}

const USUAL_STEPS = 50_000;

export async function recordEnvironment(environment: Environment, options: RecordOptions): Promise<void> {
  const { out, seed, episodes = Infinity, steps = options.episodes ? Infinity : USUAL_STEPS } = options;
  await checkUnused(out);
  const { signal } = interruption();
  const trained =
    options.agent === undefined && (await trainWithBar(environment, progressBar("training"), { seed, signal }));
  if (signal.aborted) throw new ElsewiseError("cancelled", "stopped before anything was recorded");

  const bar = progressBar("recording");
  // One copy, so that each episode's steps follow each other in the run.
  const score = await withCopies(environment, 1, async ([env]) => {
    const player = trained || (await readAgent(options, env));
    const recorder = new FolderRecorder(out, specOf(env));
    return play(env, options.policy ? player : { ...player, toOnnx: undefined }, {
      steps,
      episodes,
      seed,
      seedEach: !environment.slowToSeed,
      recorder,
      signal,
      onProgress(now) {
        if (now.steps % 16 === 0) bar.update(Math.max(now.steps / steps, now.episodes / episodes), describeScore(now));
      },
    }).finally(() => (bar.clear(), recorder.close()));
  });
  console.log(`Recorded ${describeScore(score)}, in ${out}`);
  if (signal.aborted) process.exitCode = 130;
}

async function readAgent({ agent = "", agentMap: map }: RecordOptions, env: Game): Promise<Player> {
  const options = { actions: env.actionSpace, map };
  const { ask, toOnnx } = await onnxWitness(await readOnnx(agent), layoutOf(env.observationSpace), null, options);
  return { version: 0, ask, toOnnx };
}
