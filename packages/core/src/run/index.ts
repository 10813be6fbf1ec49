export type { Receipt } from "./appender.ts";
export { joinSteps, sliceSteps } from "./batches.ts";
export { writeAtomically } from "./files.ts";
export type { Gap, Origin } from "./ledger.ts";
export { readManifest } from "./manifest.ts";
export * from "./reader.ts";
export * from "./writer.ts";
