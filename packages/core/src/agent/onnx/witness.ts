// An ONNX file as a witness.

import type { Layout } from "@elsewise/gym";
import { readPolicy } from "../../run/policies.ts";
import { againstRecording, checkOnce, noteChecked, readerOf } from "../check.ts";
import { recordedRows } from "../recorded.ts";
import type { Witness } from "../witness.ts";
import { fedWith } from "./feeds.ts";
import { type Mapping, mappingIn, type UserMap, withMapping } from "./mapping.ts";
import { madeUpRows, matchNetwork, type MatchOptions } from "./match.ts";
import { memoryOf, nextStatesIn } from "./memory.ts";
import { Network } from "./network.ts";
import { outputsOf, tensorsIn } from "./reading.ts";

export interface OnnxWitness extends Witness {
  /** The model with a note of how it is read, for a run to store. */
  toOnnx(): Uint8Array;
  close(): Promise<void>;
}

export interface AgentOptions {
  /** Roles for the inputs and outputs that stay ambiguous, by name. */
  map?: UserMap;
  /** It is not the policy that was recorded, so it need not agree with the recording. */
  otherPolicy?: boolean;
}

/** `model` is self-contained, as `readOnnx` gives it. Without `options.recorded`, it is matched by names and shapes. */
export async function onnxWitness(
  model: Uint8Array,
  layout: Layout,
  version: number | null = null,
  options: MatchOptions = {},
): Promise<OnnxWitness> {
  const witness = await witnessOf(model, layout, version, (network) => matchNetwork(network, layout, options));
  return { ...witness, otherPolicy: options.otherPolicy };
}

/** An agent from outside the run, matched with its newest rows. */
export function witnessForRun(folder: string, model: Uint8Array, options: AgentOptions = {}): Promise<OnnxWitness> {
  return againstRecording(folder, storedWitness, async ({ layout, spec }, recorded) => {
    const witness = await onnxWitness(model, layout, null, { ...options, actions: spec.action_space, recorded });
    noteChecked(folder, witness);
    return witness;
  });
}

/** Refuses a witness from outside the run that is random, or that plainly disagrees with the run's newest rows. */
export async function checkWitness(folder: string, witness: Witness | null | undefined): Promise<void> {
  if (witness?.version === null) await checkOnce(folder, witness, storedWitness);
}

/** A policy that the run keeps. It must agree with the rows that name its version, and with no others. */
export async function storedWitness(folder: string, layout: Layout, version: number): Promise<Witness> {
  const model = await readPolicy(folder, version);
  const noted = mappingIn(model);
  return witnessOf(model, layout, version, async (network) => {
    if (noted) {
      const batch = madeUpRows(layout);
      const names = [...tensorsIn(noted.reading), ...nextStatesIn(noted.feeds)];
      await network.probe(fedWith(network.graph, layout, noted.feeds, batch), batch.count, names);
      return noted;
    }
    const reader = await readerOf(folder);
    const recorded = await recordedRows(reader, version);
    // Actions alone prove nothing here, because a policy in training may explore at every step.
    const onlyActions = Object.keys(recorded?.outputs ?? {}).every((name) => name === "mask");
    // In training, a recurrent agent acts on a state that earlier versions of it have left.
    const inherited = reader.spec.policy_kind === "recurrent" && version > 0;
    const otherPolicy = recorded?.version !== version || onlyActions || inherited;
    return matchNetwork(network, layout, { actions: reader.spec.action_space, recorded, otherPolicy, inOrder: true });
  });
}

async function witnessOf(
  model: Uint8Array,
  layout: Layout,
  version: number | null,
  mappingOf: (network: Network) => Promise<Mapping>,
): Promise<OnnxWitness> {
  const network = await Network.open(model);
  const mapping = await mappingOf(network).catch((error) => network.close().then(() => Promise.reject(error)));
  const names = tensorsIn(mapping.reading);
  const memory = memoryOf(network, layout, mapping.feeds, names, outputsOf.bind(null, mapping.reading));
  return {
    version,
    ...(memory && { memory }),
    async ask(observations, count, { masks, states } = {}) {
      const fed = fedWith(network.graph, layout, mapping.feeds, { observations, count, mask: masks, states });
      return outputsOf(mapping.reading, await network.run(fed, count, names), count);
    },
    toOnnx: () => withMapping(model, mapping),
    close: () => network.close(),
  };
}
