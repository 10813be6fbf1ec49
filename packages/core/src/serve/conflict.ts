// Refuses a producer whose spec contradicts its run's, and says where.

import { ElsewiseError, type RunSpec } from "@elsewise/client";
import type { Feature } from "@elsewise/gym";

/** The discount may change between stages of training. A producer need not declare the run's own outcomes again. */
export function checkAgreement(run: string, stored: RunSpec, wanted: RunSpec): void {
  const essentials = (spec: RunSpec): unknown => {
    const isCategorical = (name: string): boolean => !!spec.outcomes?.find((own) => own.name === name)?.categorical;
    const outcomes = (wanted.outcomes ?? []).map(({ name }) => [name, { categorical: isCategorical(name) }]);
    // The first release marked a team's runs by their kind, and a later training may ask for the same names.
    const policy_kind = spec.policy_kind === "multi-agent" ? undefined : spec.policy_kind;
    return { ...spec, policy_kind, team: undefined, gamma: undefined, outcomes: Object.fromEntries(outcomes) };
  };
  const conflict = firstDifference(essentials(stored), essentials(wanted), []);
  if (conflict) throw new ElsewiseError("bad_input", `the run "${run}" ${conflict}: give this one another name`);
}

function firstDifference(has: unknown, got: unknown, path: string[]): string | undefined {
  const show = (value: unknown): string => JSON.stringify(value)?.slice(0, 100) ?? "none";
  if (Array.isArray(got) && path.at(-1) === "features") {
    // A newer plugin may know names and words that the run began without.
    const names = (features: unknown): string[] => (features as Feature[]).map(({ name }) => name);
    return has ? firstDifference(names(has), names(got), [...path, "names"]) : undefined;
  }
  if (has instanceof Object && got instanceof Object && path.at(-1) !== "shape") {
    for (const key of new Set([...Object.keys(has), ...Object.keys(got)])) {
      const difference = firstDifference(Reflect.get(has, key), Reflect.get(got, key), [...path, key]);
      if (difference) return difference;
    }
  } else if (JSON.stringify(has) !== JSON.stringify(got)) {
    return `already exists with ${path.join(".")} ${show(has)}, not ${show(got)}`;
  }
  return undefined;
}
