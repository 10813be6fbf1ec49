// Gives a run its environment's names, picture and rules.

import { type Adapter, ADAPTER_PARTS, type Scene } from "@elsewise/gym";
import type { RunSpec } from "./steps.ts";

export interface AdapterOptions {
  adapters?: readonly Adapter[];
  /** They come after `adapters`. Their match for a run with no id is a guess, so their rules do not hold there. */
  scenes?: readonly Scene[];
}

export type AdapterParts = Omit<Adapter, "matches">;

/** Each part comes from the first adapter that matches the run and has that part. */
export function adapterFor(spec: RunSpec, { adapters = [], scenes = [] }: AdapterOptions): AdapterParts {
  const matches = (adapter: Adapter): boolean => adapter.matches(spec.env_id ?? "", spec.observation_space);
  const [own, scene] = [adapters.filter(matches), scenes.filter(matches).slice(0, 1)];
  const parts = ADAPTER_PARTS.map((part) => {
    const candidates: Adapter[] = (part === "violations" || part === "mask") && !spec.env_id ? own : [...own, ...scene];
    const source = candidates.find((adapter) => adapter[part]);
    return [part, source?.[part]?.bind(source)];
  });
  return Object.fromEntries(parts);
}

/** The spec with the adapter's names wherever the user gave none. */
export function withNames(spec: RunSpec, { nameObservations, nameActions }: AdapterParts): RunSpec {
  const { observation_space: observations, action_space: actions } = spec;
  return {
    ...spec,
    observation_space: nameObservations?.(observations) ?? observations,
    action_space: actions && (nameActions?.(actions) ?? actions),
  };
}
