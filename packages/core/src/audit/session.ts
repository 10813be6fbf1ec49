// What an audit and a comparison share: opening the run and its policies, progress, and the order of the findings.

import {
  adapterFor,
  type AdapterOptions,
  ElsewiseError,
  type Finding,
  FINDING_KINDS,
  type Report,
  withNames,
} from "@elsewise/client";
import { layoutOf } from "@elsewise/gym";
import { checkWitness, storedWitness } from "../agent/onnx/witness.ts";
import type { Witness } from "../agent/witness.ts";
import type { RunReader } from "../run/reader.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { Examination, Examiner } from "./examiner.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { recordingOf } from "./recording.ts";

export interface SessionOptions extends AdapterOptions {
  /** The run's simulator, if the user named or offers one. The caller closes it. */
  simulator?: Simulator;
  seed?: number;
  signal?: AbortSignal;
  /** `share` runs from 0 to 1 over the whole job. */
  onProgress?(share: number, title: string): void;
}

/** An agent from outside the run, which its caller closes, or a version that the run keeps. */
export type PolicySource = Witness | number;

/** Lends the policy to `use`. */
export async function withPolicy<T>(
  reader: RunReader,
  source: PolicySource,
  use: (witness: Witness) => Promise<T>,
): Promise<T> {
  if (typeof source !== "number") {
    await checkWitness(reader.folder, source);
    return use(source);
  }
  const kept = await reader.policies();
  if (!kept.includes(source))
    throw new ElsewiseError("not_found", `the run does not keep policy ${source}: it has ${kept.join(", ") || "none"}`);
  const witness = await storedWitness(reader.folder, reader.layout, source);
  try {
    return await use(witness);
  } finally {
    await witness.close?.();
  }
}

/** Runs the examiners one after another, since each keeps all of the simulator's workers busy. */
export async function examine(
  reader: RunReader,
  witness: Witness | undefined,
  examiners: readonly Examiner[],
  options: SessionOptions,
): Promise<Report> {
  const { simulator, seed = 0, signal, onProgress } = options;
  const recording = await recordingOf(reader, witness?.version);
  if (recording.count === 0)
    throw new ElsewiseError("bad_input", "the run has no episode that is recorded from its start");
  const spec = withNames(reader.spec, adapterFor(reader.spec, options));
  const [findings, notes] = [[] as Finding[], new Set<string>()];
  const total = examiners.reduce((sum, { weight = 1 }) => sum + weight, 0);
  let done = 0;
  for (const { title, weight = 1, examine: run } of examiners) {
    signal?.throwIfAborted();
    const examination: Examination = {
      ...{ reader, spec, layout: layoutOf(spec.observation_space), recording, witness, simulator, seed, signal },
      progress: (share) => onProgress?.((done + weight * Math.min(1, share)) / total, title),
      note: (text) => void notes.add(text),
    };
    examination.progress(0);
    for (const finding of await run(examination)) {
      // A check of the finding must then hold the steps before each of its own.
      const memory = witness?.memory && { remembers: true };
      const details = { ...finding.details, ...memory, fingerprint: await fingerprintOf(reader, finding.steps) };
      findings.push({ policy_version: witness?.version ?? null, ...finding, details });
    }
    examination.progress(1);
    done += weight;
  }
  return { findings: ranked(findings), notes: [...notes] };
}

/** The most costly first. Those of one kind that cost the same stay in their examiner's order. */
export function ranked(findings: readonly Finding[]): Finding[] {
  const place = ({ kind }: Finding): number => FINDING_KINDS.indexOf(kind);
  return findings.toSorted((a, b) => b.cost - a.cost || place(a) - place(b));
}
