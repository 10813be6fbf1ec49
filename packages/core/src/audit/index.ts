export { audit, type AuditOptions } from "./audit.ts";
export type { Check } from "./checks/check.ts";
export {
  checkFileName,
  checkText,
  type NamedCheck,
  parseCheck,
  readChecks,
  readFinding,
  readPolicyFile,
  saveCheck,
} from "./checks/files.ts";
export { canBeChecked, checkOf, type CheckOptions } from "./checks/make.ts";
export { type CheckResult, runChecks, type RunChecksOptions } from "./checks/run.ts";
export { compare, type CompareOptions } from "./compare.ts";
export type * from "./examiner.ts";
export type { RecordedEpisode, Recording } from "./recording.ts";
export type { PolicySource } from "./session.ts";
