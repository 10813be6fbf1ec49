export { onnxWitness } from "../agent/onnx/witness.ts";
export type { Witness } from "../agent/witness.ts";
export { digestOf } from "./digest.ts";
export type { Objective } from "./loss.ts";
export { latestVersion, readSnapshot, type Digest, type Snapshot } from "./snapshot.ts";
export * from "./train.ts";
