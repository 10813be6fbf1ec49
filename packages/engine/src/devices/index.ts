// Where a program runs. This entry loads no runtime, so that a command can list and check devices at no cost.

import { type Device, DEVICES } from "./names.ts";
import { tryDevice, type Verdict } from "./trial.ts";

export * from "./names.ts";

export interface DeviceOptions {
  /** Defaults to `auto`, which trains a large model on an idle GPU if that proves faster, and all else on the CPU. */
  device?: Device;
  /** Hears which device `auto` chose for a training, and why. */
  onDevice?(device: Device, reason: string): void;
}

const verdicts = new Map<Device, Promise<Verdict>>();

/** Fails, with the reason, unless the device is there. ELSEWISE_SOFTWARE_GPU=1 lets an emulated one count, for tests. */
export async function requireDevice(device: Device): Promise<void> {
  if (!DEVICES.includes(device))
    throw new RangeError(`the device must be one of ${DEVICES.join(", ")} (got ${device})`);
  if (device === "auto" || device === "cpu") return;
  const verdict = verdicts.get(device) ?? tryDevice({ device, software: process.env.ELSEWISE_SOFTWARE_GPU === "1" });
  verdicts.set(device, verdict);
  const { problem } = await verdict;
  if (problem !== undefined) throw new Error(`the device ${device} is not available: ${problem}`);
}

let said: string | undefined;

/** An `onDevice` for commands: one line on standard error, whenever the device changes. */
export function sayDevice(device: Device, reason: string): void {
  if (said !== device) console.error(`Training on ${(said = device)}: ${reason}.`);
}
