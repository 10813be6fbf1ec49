// Examines an agent without being asked a question. It needs no model.

import type { Report } from "@elsewise/client";
import { openRun } from "../kinds/recognise.ts";
import type { Examiner } from "./examiner.ts";
import { EXAMINERS } from "./examiners.ts";
import { examine, type PolicySource, type SessionOptions, withPolicy } from "./session.ts";

export interface AuditOptions extends SessionOptions {
  /** The default is the latest version that the run keeps. With none, only the recording is examined. */
  agent?: PolicySource;
  examiners?: readonly Examiner[];
}

export async function audit(folder: string, options: AuditOptions = {}): Promise<Report> {
  const reader = await openRun(folder);
  const { agent = (await reader.policies()).at(-1), examiners = EXAMINERS } = options;
  if (agent === undefined) return examine(reader, undefined, examiners, options);
  return withPolicy(reader, agent, (witness) => examine(reader, witness, examiners, options));
}
