// `elsewise record sc2`: an agent's own games, a bot's through the proxy, or replays.

import { mkdir, writeFile } from "node:fs/promises";
import { once } from "node:events";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { ElsewiseError } from "@elsewise/client";
import { ASSAULT, attach, launch, replayEpisodes, Sc2Env, type Sc2Options, startProxy } from "@elsewise/env-sc2-bridge";
import { checkUnused } from "../environments/folder.ts";
import { interruption } from "../environments/session.ts";
import type { Sc2RecordOptions } from "./command.ts";
import { readInput } from "../input.ts";
import { EpisodeWriter } from "./episodes.ts";
import { type Note, receiveOutputs } from "./outputs.ts";

type Settings = Partial<Sc2Options> & Sc2RecordOptions["bridge"];

export async function recordSc2(options: Sc2RecordOptions): Promise<void> {
  await checkUnused(options.out);
  const settings: Settings = {
    ...(options.standIn ? ASSAULT : { game: options.game === undefined ? launch() : attach(options.game) }),
    ...options.bridge,
    timeout: 1000 * options.timeout,
  };
  if (options.proxy === undefined && !options.replay) return recordAgent(settings, options);

  const writer = new EpisodeWriter(
    options,
    options.agent === undefined ? undefined : await (await import("@elsewise/core/agent")).readOnnx(options.agent),
  );
  const stop = interruption();
  try {
    if (options.replay) await recordReplays(options.replay, settings, writer, stop.signal);
    else await recordBot(options.proxy, settings, writer, stop);
  } finally {
    await writer.close();
  }
  if (writer.steps === 0) throw new ElsewiseError("not_found", "no episode was recorded");
  console.log(`Recorded ${writer.steps.toLocaleString("en")} steps of ${writer.episodes} episodes, in ${options.out}`);
}

async function recordAgent({ map, ...settings }: Settings, options: Sc2RecordOptions): Promise<void> {
  if (map === undefined)
    throw new ElsewiseError("bad_input", "record sc2 needs --map, --proxy, --replay or --stand-in");
  const { saveReplays, trainSteps } = options;
  const [{ recordEnvironment }, { sc2Environment }] = await Promise.all([
    import("../environments/rollout.ts"),
    import("./environment.ts"),
  ]);
  const environment = sc2Environment({ ...settings, map }, options.standIn ?? false);
  if (saveReplays !== undefined) await mkdir(saveReplays, { recursive: true });
  let training = options.agent === undefined;
  await recordEnvironment(
    {
      ...environment,
      trainingSteps: trainSteps ?? environment.trainingSteps,
      train: (...task) => environment.train(...task).finally(() => (training = false)),
      async create() {
        if (training || saveReplays === undefined) return Sc2Env.open({ ...settings, map });
        return savingReplays(await Sc2Env.open({ ...settings, map, recreate: true }), saveReplays);
      },
    },
    options,
  );
}

/** Names each replay after the time and the episode's number in the run, so that none overwrites another. */
function savingReplays(env: Sc2Env, folder: string): Sc2Env {
  const step = env.step.bind(env);
  const started = new Date().toISOString().replace(/\D/g, "").slice(0, 14);
  let episodes = 0;
  env.step = async (action) => {
    const transition = await step(action);
    if (transition.terminated || transition.truncated) {
      const path = join(folder, `${started}-${episodes++}.SC2Replay`);
      await env
        .saveReplay()
        .then((data) => writeFile(path, data, { flag: "wx" }))
        .catch((error: Error) => console.error(`warning: ${path} was not saved: ${error.message}`));
    }
    return transition;
  };
  return env;
}

async function recordBot(
  port: number | undefined,
  settings: Settings,
  writer: EpisodeWriter,
  stop: AbortController,
): Promise<void> {
  // Observations are large buffers beside a small heap. With V8's usual headroom they set off a full collection
  // every 40 frames, which is nearly half of the proxy's work.
  setFlagsFromString("--heap-growing-percent=400");
  const proxy = await startProxy<Note>({
    ...settings,
    port,
    onEpisode: (episode) => void writer.add(episode),
    // A bot is never cut off, not even when the recording is complete or has failed.
    onLeave: () => void writer.idle().then(() => writer.done && stop.abort()),
    requested: receiveOutputs((...note) => proxy.note(...note)),
  });
  console.error(`Point the bot at ${proxy.url}. Ctrl-C ends the recording.`);
  if (!stop.signal.aborted) await once(stop.signal, "abort");
  await proxy.close();
}

/** A replay that cannot be played is reported and passed over, because folders of replays mix builds. */
async function recordReplays(
  files: string[],
  settings: Settings,
  writer: EpisodeWriter,
  signal: AbortSignal,
): Promise<void> {
  for (const file of files) {
    if (signal.aborted || writer.done) return;
    try {
      for await (const episode of replayEpisodes(await readInput("the replay", file), { ...settings, signal })) {
        await writer.add(episode);
        if (writer.done) return;
      }
    } catch (error) {
      if (files.length === 1) throw error;
      console.error(`warning: ${file} is not recorded: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
}
