// What `auto` means: the CPU, unless a large training step proves faster on a GPU that nobody is using.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import type { Graph } from "../graph.ts";
import type { ProgramOptions } from "../program.ts";
import type { SessionOptions } from "../runtime.ts";
import type { Provider } from "./providers.ts";
import { type Trial, tryDevice } from "./trial.ts";

interface Choice {
  provider: Provider;
  reason: string;
}

/** Under this many multiply-adds for each node, the CPU finishes a node in about the time that a GPU takes to start it. */
const LEAST_WORK = 2e5;
/** A GPU must be this many times as fast, so that noise in the timing does not decide. */
const MARGIN = 1.25;
/** A desktop alone keeps a card under this share of its memory and of its time. */
const IDLE_SHARE = 0.1;
/** On Linux, a GPU shows as one of these: NVIDIA's driver, any other, or WSL's. */
const GPU_FILES = ["/dev/nvidiactl", "/dev/dri", "/dev/dxg"];

/** By the size of the step, so that each round of one training gets the same device. */
const choices = new Map<string, Promise<Choice>>();

export async function chooseDevice(graph: Graph, options: SessionOptions & ProgramOptions): Promise<Provider> {
  // A search makes short calls and waits for each, which does not repay opening a GPU.
  if (!options.repeated) return "cpu";
  const key = `${graph.nodes.length} ${graph.products}`;
  const choice =
    choices.get(key) ?? fastest({ graph, state: Object.keys(options.state ?? {}), threads: options.threads });
  choices.set(key, choice);
  const { provider, reason } = await choice;
  options.onDevice?.(provider, reason);
  return provider;
}

async function fastest(step: NonNullable<Trial["step"]>): Promise<Choice> {
  const onCpu = (reason: string): Choice => ({ provider: "cpu", reason });
  if (step.graph.products < LEAST_WORK * step.graph.nodes.length)
    return onCpu("the model is too small to gain from a GPU");
  if (await isGpuInUse()) return onCpu("another program is using the GPU");
  if (process.platform === "linux" && !GPU_FILES.some(existsSync)) return onCpu("this machine has no GPU");

  const secondsOn = async (device: Provider): Promise<number> => {
    const verdict = await tryDevice({ device, software: false, step });
    return verdict.problem === undefined ? verdict.seconds : Infinity;
  };
  // CUDA has never been run on a real card, so it is used only by name.
  const provider = "webgpu";
  const seconds = await secondsOn(provider);
  if (seconds === Infinity) return onCpu("no GPU could run it");
  const gain = (await secondsOn("cpu")) / seconds;
  if (gain < MARGIN) return onCpu(`${provider} is not clearly faster`);
  return { provider, reason: `${gain.toFixed(1)} times as fast as the CPU` };
}

/** Only NVIDIA's cards can be asked. */
async function isGpuInUse(): Promise<boolean> {
  const query = ["--query-gpu=memory.used,memory.total,utilization.gpu", "--format=csv,noheader,nounits"];
  const { stdout, killed } = await promisify(execFile)("nvidia-smi", query, { timeout: 10_000 }).catch(
    (error) => error,
  );
  const cards = String(stdout).match(/^.+,.+,.+$/gm) ?? [];
  const isIdle = ([used, total, percent]: number[]): boolean => used < IDLE_SHARE * total && percent < 100 * IDLE_SHARE;
  return killed === true || !cards.every((card) => isIdle(card.split(",").map(Number)));
}
