export { type ImportControl, importRun } from "./import.ts";
export type { ImportOptions } from "./source.ts";
