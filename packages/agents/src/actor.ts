// The copy of a network that plays. Its weights change only together with its version, so every output that it
// gives belongs to exactly one version.

import type { Outputs, Policy } from "@elsewise/client";
import { compile, constantsOf, type InputSpecs, type Tensor, type Tensors, toOnnx, unpack } from "@elsewise/engine";
import type { Columns, Layout } from "@elsewise/gym";
import type { Features } from "./features.ts";
import type { Network } from "./network.ts";

/** A policy that can be asked, and frozen into a file. */
export interface Agent {
  readonly version: number;
  ask: Policy;
  /** Self-contained, with one float32 input for each leaf of the observation, in raw units. */
  toOnnx(): Uint8Array;
}

export interface Actor extends Agent {
  look(observations: Columns): Promise<{ features: Float32Array; outputs: Outputs }>;
  /** Starts the next version. */
  adopt(weights: Float32Array): void;
}

/** How many numbers the feature function gives for one observation. */
export function widthOf(layout: Layout, features: Features): number {
  let shape: number[] = [];
  const specs = specsOf(layout);
  toOnnx((inputs) => {
    const output = features(Object.values(inputs));
    shape = output.shape;
    return { output };
  }, specs);
  if (shape.length !== 2) throw new TypeError(`features must have shape [rows, n], but have ${shape.length} axes`);
  return shape[1];
}

export async function createActor(
  layout: Layout,
  features: Features,
  network: Network,
  weights: Float32Array,
  version: number,
): Promise<Actor> {
  const specs = specsOf(layout);
  const names = Object.keys(specs);
  const see = (inputs: Tensors): Tensor => features(names.map((name) => inputs[name]));
  const program = await compile(
    (inputs) => {
      const seen = see(inputs);
      return { features: seen, ...network.apply(unpack(network.parameters, inputs.weights), seen) };
    },
    { ...specs, weights: { shape: [weights.length] } },
    { state: { weights } },
  );
  const look: Actor["look"] = async (observations) => {
    const inputs = Object.fromEntries(names.map((name, i) => [name, new Float32Array(observations[i])]));
    const { features, ...outputs } = await program.run(inputs);
    return { features: features as Float32Array, outputs };
  };
  const actor = {
    version,
    look,
    ask: async (observations: Columns) => (await look(observations)).outputs,
    adopt(next: Float32Array): void {
      program.writeState("weights", (weights = next));
      actor.version++;
    },
    toOnnx: () => toOnnx((inputs) => network.apply(constantsOf(network.parameters, weights), see(inputs)), specs),
  };
  return actor;
}

function specsOf({ leaves }: Layout): InputSpecs {
  const nameOf = (i: number): string => (leaves.length === 1 ? "observation" : `observation.${i}`);
  return Object.fromEntries(leaves.map(({ shape }, i) => [nameOf(i), { shape: [null, ...shape] }]));
}
