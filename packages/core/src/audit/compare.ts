// Compares two policies on a run's episodes. It needs no model.

import { ElsewiseError, type Report } from "@elsewise/client";
import { openRun } from "../kinds/recognise.ts";
import { COMPARERS } from "./comparers.ts";
import type { Comparer, Examiner } from "./examiner.ts";
import { examine, type PolicySource, type SessionOptions, withPolicy } from "./session.ts";

export interface CompareOptions extends SessionOptions {
  /** The default is the latest version that the run keeps. */
  agent?: PolicySource;
  /** The default is the earliest. */
  against?: PolicySource;
  /** What sentences call the two, if not "policy 3", or "the agent" and "the other agent". */
  names?: [agent?: string, against?: string];
  comparers?: readonly Comparer[];
}

export async function compare(folder: string, options: CompareOptions = {}): Promise<Report> {
  const reader = await openRun(folder);
  const { agent, other, names } = pairOf(await reader.policies(), options);
  return withPolicy(reader, agent, (witness) =>
    withPolicy(reader, other, (against) => {
      const examiners = (options.comparers ?? COMPARERS).map((comparer): Examiner => ({
        ...comparer,
        examine: (examination) => comparer.examine({ ...examination, witness, against, names }),
      }));
      return examine(reader, witness, examiners, options);
    }),
  );
}

/** The two policies that `options` mean, in a run that keeps these versions, and what sentences call them. */
export function pairOf(
  kept: readonly number[],
  options: CompareOptions,
): { agent: PolicySource; other: PolicySource; names: [string, string] } {
  const { agent = kept.at(-1), against: other = kept.find((version) => version !== agent) } = options;
  if (agent === undefined || other === undefined) {
    const keeps = kept.length > 0 ? `only policy ${kept[0]}` : "none";
    const missing = [
      ...(agent === undefined ? ["--agent FILE"] : []),
      ...(other === undefined ? ["--against FILE"] : []),
    ];
    const advice = `name ${missing.length > 1 ? "them" : "the other"} with ${missing.join(" and ")}`;
    throw new ElsewiseError("bad_input", `a comparison needs two policies, and the run keeps ${keeps}: ${advice}`);
  }
  const names: [string, string] = [
    options.names?.[0] ?? (typeof agent === "number" ? `policy ${agent}` : "the agent"),
    options.names?.[1] ?? (typeof other === "number" ? `policy ${other}` : "the other agent"),
  ];
  return { agent, other, names };
}
