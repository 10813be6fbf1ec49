// The devices that a program can run on.

export const DEVICES = ["auto", "cpu", "webgpu", "cuda", "tfjs-gpu"] as const;
export type Device = (typeof DEVICES)[number];
