// Tries a device in a process of its own. That keeps a driver's crashes and chatter away from the caller,
// and gives back all the GPU memory that the attempt took.

import { fork } from "node:child_process";
import type { Graph } from "../graph.ts";
import type { Device } from "./names.ts";

export interface Trial {
  device: Exclude<Device, "auto">;
  /** Whether a GPU that is emulated on the processor counts. */
  software: boolean;
  /** A training step to time. */
  step?: { graph: Graph; state: string[]; threads?: number };
}

export type Verdict = { problem: string } | { problem?: undefined; seconds: number };

const LONGEST_MS = 120_000;
/** Vulkan's drivers that run on the processor: lavapipe and SwiftShader. */
const SOFTWARE_DRIVERS = "*lvp*,*swiftshader*";

export function tryDevice(trial: Trial): Promise<Verdict> {
  const disabled = [process.env.VK_LOADER_DRIVERS_DISABLE, SOFTWARE_DRIVERS].filter(Boolean).join();
  // By way of dist/, so that it is also found when this file runs from source.
  const child = fork(new URL("../../dist/devices/trial-process.js", import.meta.url), {
    serialization: "advanced",
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    env: { ...process.env, ...(!trial.software && { VK_LOADER_DRIVERS_DISABLE: disabled }) },
  });
  const timer = setTimeout(() => child.kill("SIGKILL"), LONGEST_MS);
  return new Promise<Verdict>((resolve) => {
    let verdict: Verdict | undefined;
    child.on("message", (message: Verdict) => ((verdict = message), child.kill("SIGKILL")));
    child.on("error", ({ message }) => resolve({ problem: message }));
    child.on("close", (code, signal) => resolve(verdict ?? { problem: `trying it ended with ${signal ?? code}` }));
    child.send(trial, () => {});
  }).finally(() => clearTimeout(timer));
}
