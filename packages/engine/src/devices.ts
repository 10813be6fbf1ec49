// Where a program runs. This file loads nothing, so that a command can list the names at no cost.

export const DEVICES = ["auto", "cpu", "webgpu", "cuda", "tfjs-gpu"] as const;
export type Device = (typeof DEVICES)[number];

export interface DeviceOptions {
  /** Defaults to `auto`, which trains a large model on an idle GPU if that proves faster, and all else on the CPU. */
  device?: Device;
  /** Hears which device `auto` chose for a training, and why. */
  onDevice?(device: Device, reason: string): void;
}

let said: string | undefined;

/** An `onDevice` for commands: one line on standard error, whenever the device changes. */
export function sayDevice(device: Device, reason: string): void {
  if (said !== device) console.error(`Training on ${(said = device)}: ${reason}.`);
}
