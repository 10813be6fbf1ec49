// A recorder that writes straight into a run's folder, with no server. It waits for the disk and never drops a step.

import { existsSync } from "node:fs";
import { access, constants, readdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Sink } from "@elsewise/agents";
import { ElsewiseError, Rows, type RunSpec, type Step } from "@elsewise/client";
import { RunWriter } from "@elsewise/core/run";
import { type Layout, layoutOf } from "@elsewise/gym";

/** Steps added to another run would be taken for those of its own policies. */
export async function checkUnused(folder: string): Promise<void> {
  const files = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return [];
    throw new ElsewiseError("bad_input", `${folder} cannot be a run's folder (${error.code})`);
  });
  if (files.length > 0) throw new ElsewiseError("bad_input", `${folder} is not empty; choose a new folder for --out`);
  // The folder is made only after the training or the first episode, which a refusal then would waste.
  let nearest = resolve(folder);
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  await access(nearest, constants.W_OK).catch(({ code }: NodeJS.ErrnoException) => {
    throw new ElsewiseError("bad_input", `cannot write ${folder} in ${nearest} (${code})`);
  });
}

export class FolderRecorder implements Sink {
  policy = 0;
  private readonly folder: string;
  private readonly spec: RunSpec;
  private readonly layouts: { observation: Layout; action?: Layout };
  private readonly positions = new Map<number, { episode: number; time: number }>();
  private readonly policies = new Map<number, Uint8Array>();
  private writer?: RunWriter;
  private rows?: Rows;
  private episodes = 0;

  /** The folder is made when there is something to put in it. */
  constructor(folder: string, spec: RunSpec) {
    [this.folder, this.spec] = [folder, spec];
    const { observation_space, action_space } = spec;
    this.layouts = { observation: layoutOf(observation_space), action: action_space && layoutOf(action_space) };
  }

  record(step: Step): Promise<void> | undefined {
    const { env = 0 } = step;
    const writing = this.rows && !this.rows.takes(step) ? this.flush() : undefined;
    const { episode, time } = this.positions.get(env) ?? { episode: this.episodes++, time: 0 };
    (this.rows ??= new Rows(this.layouts, step)).add(step, episode, time, this.policy);
    if (step.terminated || step.truncated) this.abandonEpisode(env);
    else this.positions.set(env, { episode, time: time + 1 });
    return writing;
  }

  abandonEpisode(env = 0): void {
    this.positions.delete(env);
  }

  uploadPolicy(version: number, onnx: Uint8Array): void {
    this.policies.set(version, onnx);
  }

  async close(): Promise<void> {
    await this.flush().finally(() => this.writer?.close());
  }

  /** Puts what has been recorded on disk. */
  async flush(): Promise<void> {
    const [steps, policies] = [this.rows?.steps(), [...this.policies]];
    this.rows = undefined;
    this.policies.clear();
    if (!steps) return;
    this.writer ??= await RunWriter.open(this.folder, this.spec);
    await this.writer.append(steps);
    for (const [version, onnx] of policies) await this.writer.addPolicy(version, onnx);
  }
}
