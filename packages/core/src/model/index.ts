export { onnxWitness, type Witness } from "../library/witness.ts";
export type { Objective } from "./loss.ts";
export { latestVersion, readSnapshot, type Snapshot } from "./snapshot.ts";
export * from "./train.ts";
