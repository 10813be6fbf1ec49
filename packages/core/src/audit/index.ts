export { audit, type AuditOptions } from "./audit.ts";
export { compare, type CompareOptions } from "./compare.ts";
export type * from "./examiner.ts";
export type { RecordedEpisode, Recording } from "./recording.ts";
export type { PolicySource } from "./session.ts";
