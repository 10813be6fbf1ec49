// Runs a client's checks on one policy, in the run's simulator if it has one.

import { isDeepStrictEqual } from "node:util";
import { type AuditJob, type CheckResult, ElsewiseError } from "@elsewise/client";
import { type Layout, layoutOf } from "@elsewise/gym";
import { parseCheck, runChecks } from "../../audit/index.ts";
import { type SessionOptions, withPolicy } from "../../audit/session.ts";
import { RunReader } from "../../run/reader.ts";
import type { RunRef } from "./calls.ts";
import type { JobPolicies } from "./policies.ts";
import { simulatorSourceOf } from "./simulators.ts";

export async function checkPolicy(
  run: RunRef,
  job: Extract<AuditJob, { topic: "check" }>,
  policies: JobPolicies,
  { signal, onProgress }: Pick<SessionOptions, "signal" | "onProgress">,
): Promise<CheckResult[]> {
  const reader = await RunReader.open(run.folder);
  const checks = job.checks.map(({ name, text }) => ({ name, check: parseCheck(text, name) }));
  // The policy is matched with this run's observations, so it can be asked about no others.
  const foreign = checks.find(({ check }) => !isAlike(layoutOf(check.spec.observation_space), reader.layout));
  if (foreign)
    throw new ElsewiseError("bad_input", `the check ${foreign.name} is of other observations than ${run.name} has`);
  const agent = await policies.open(job.agent ?? policies.newest);
  if (!agent) throw new ElsewiseError("bad_input", `the run ${run.name} keeps no policy: name the agent to check`);
  const { source, workers } = simulatorSourceOf(run) ?? {};
  let done = 0;
  const onResult = (): void => onProgress?.(++done / checks.length, "checking");
  return withPolicy(reader, agent.source, (witness) =>
    runChecks(checks, { agent: witness, simulator: source && (() => source), workers, signal, onResult }),
  );
}

function isAlike(one: Layout, other: Layout): boolean {
  const shapes = ({ leaves }: Layout): unknown => leaves.map(({ dtype, shape }) => [dtype, shape]);
  return isDeepStrictEqual(shapes(one), shapes(other));
}
