export { audit, type AuditOptions } from "./audit.ts";
export type { Check } from "./checks/check.ts";
export {
  checkFileName,
  checkText,
  makeCheckFolder,
  type NamedCheck,
  parseCheck,
  readChecks,
  readFinding,
  saveCheck,
} from "./checks/files.ts";
export { checkOf, type CheckOptions } from "./checks/make.ts";
export { runChecks, type RunChecksOptions } from "./checks/run.ts";
export { compare, type CompareOptions, pairOf } from "./compare.ts";
export type * from "./examiner.ts";
export type { RecordedEpisode, Recording } from "./recording.ts";
export type { PolicySource } from "./session.ts";
