// Writes the episodes of a bot or a replay to a run, each as soon as it has ended.

import type { CustomOutcome, Outputs, Policy, StepOutputs } from "@elsewise/client";
import { COMMANDS, type Episode } from "@elsewise/env-sc2-bridge";
import { columnsOf, flatten, type Layout, layoutOf } from "@elsewise/gym";
import { FolderRecorder } from "../environments/folder.ts";
import type { RecordOptions } from "../environments/rollout.ts";
import type { Note } from "./outputs.ts";

/** Outcomes that need nothing from the agent. */
const OUTCOMES: CustomOutcome[] = [
  { name: "return" },
  { name: "command", categorical: true, labels: Object.fromEntries(COMMANDS.entries()) },
];

export class EpisodeWriter {
  steps = 0;
  episodes = 0;
  readonly #options: RecordOptions;
  readonly #agent?: Uint8Array;
  /** What stands for each output on a step that has none. */
  readonly #blanks: Record<string, number[]> = {};
  #run?: { recorder: FolderRecorder; layout: Layout; ask?: Policy };
  #writing = Promise.resolve();
  #failure?: Error;

  /** `agent` is an ONNX policy. If it accepts the recorded observation, it labels the frames and is the witness. */
  constructor(options: RecordOptions, agent?: Uint8Array) {
    this.#options = options;
    this.#agent = agent;
  }

  /** Whether it takes no more episodes. */
  get done(): boolean {
    const { steps = Infinity, episodes = Infinity } = this.#options;
    return this.#failure !== undefined || this.steps >= steps || this.episodes >= episodes;
  }

  /** Never rejects. A failure is warned of at once, and thrown by `close`. */
  add(episode: Episode<Note>): Promise<void> {
    return (this.#writing = this.#writing
      .then(() => (this.done ? undefined : this.#write(episode)))
      .catch((error: Error) => {
        this.#failure = error;
        console.error(`warning: the recording has stopped: ${error.message}`);
      }));
  }

  idle(): Promise<void> {
    return this.#writing;
  }

  async close(): Promise<void> {
    await this.#writing;
    await this.#run?.recorder.close();
    if (this.#failure) throw this.#failure;
  }

  async #write(episode: Episode<Note>): Promise<void> {
    const isFirst = !this.#run;
    const { recorder, layout, ask } = (this.#run ??= await this.#open(episode));
    const shapes = ({ leaves }: Layout): string => leaves.map(({ shape }) => shape.join("×")).join(" and ");
    const [has, got] = [layout, layoutOf(episode.space)].map(shapes);
    if (has !== got) return console.error(`warning: an episode is not recorded: its frames are ${got}, not ${has}`);
    for (const { outputs } of episode.notes) this.#padded(outputs);
    let left = episode.length;
    for (const step of episode.steps()) {
      const last = --left === 0;
      recorder.policy = Math.max(recorder.policy, step.note?.policy ?? 0);
      const outputs = step.note?.outputs ?? (await ask?.(columnsOf(layout, [flatten(layout, step.observation)]), 1));
      await recorder.record({
        observation: step.observation,
        reward: step.reward,
        terminated: last && episode.ending === "terminated",
        truncated: last && episode.ending !== "terminated",
        next: episode.final,
        outputs: this.#padded(outputs ?? {}),
        custom: { return: step.return, command: step.command },
      });
    }
    if (isFirst && ask && this.#agent && this.#options.policy) recorder.uploadPolicy(recorder.policy, this.#agent);
    await recorder.flush();
    this.steps += episode.length;
    console.error(`Episode ${this.episodes++}: ${episode.length} steps, ${episode.ending}.`);
  }

  async #open({ envId, space }: Episode<Note>): Promise<{ recorder: FolderRecorder; layout: Layout; ask?: Policy }> {
    const layout = layoutOf(space);
    const recorder = new FolderRecorder(this.#options.out, {
      env_id: envId,
      observation_space: space,
      outcomes: OUTCOMES,
    });
    if (!this.#agent) return { recorder, layout };
    try {
      const { onnxWitness } = await import("@elsewise/core/model");
      const { ask } = await onnxWitness(this.#agent, layout, null);
      await ask(columnsOf(layout, [new Float64Array(layout.size)]), 1);
      return { recorder, layout, ask };
    } catch (error) {
      console.error(`warning: ${this.#options.agent} cannot be the witness: ${(error as Error).message}`);
      return { recorder, layout };
    }
  }

  /** Steps with the same columns share a batch, so a bot that thinks on every other frame costs no more. */
  #padded(outputs: Outputs | Note["outputs"]): StepOutputs {
    const padded = { ...this.#blanks } as Record<string, ArrayLike<number>>;
    for (const [name, values] of Object.entries(outputs)) {
      // An ONNX agent may disagree with the bot on the number of actions. The bot's stands.
      if ((this.#blanks[name] ??= Array(values.length).fill(NaN)).length === values.length) padded[name] = values;
    }
    return padded;
  }
}
