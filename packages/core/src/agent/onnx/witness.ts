// An ONNX file as a witness.

import { ElsewiseError, OUTPUT_NAMES, type Outputs } from "@elsewise/client";
import { onnxRuntime, openSession } from "@elsewise/engine";
import type { Layout, Leaf, NumericArray } from "@elsewise/gym";
import { readPolicy } from "../../run/policies.ts";
import type { Witness } from "../witness.ts";

const INPUT_ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  int16: Int16Array,
  int8: Int8Array,
  uint32: Uint32Array,
  uint16: Uint16Array,
  uint8: Uint8Array,
  bool: Uint8Array,
};

/** `model` has one input for each leaf of the observation, and outputs named as an agent's raw outputs. */
export async function onnxWitness(model: Uint8Array, layout: Layout, version: number | null = null): Promise<Witness> {
  const refuse = (why: string): ElsewiseError => new ElsewiseError("bad_input", `the ONNX agent ${why}`);
  const session = await openSession(model).catch((error: Error) => {
    throw refuse(`cannot be loaded: ${error.message}`);
  });
  const outputs = OUTPUT_NAMES.filter((name) => session.outputNames.includes(name));
  if (outputs.length === 0) {
    throw refuse(
      `needs an output named value, logits, probs, q, mean or std, but has ${session.outputNames.join(", ")}`,
    );
  }
  if (session.inputNames.length !== layout.leaves.length) {
    throw refuse(`needs ${layout.leaves.length} input(s), but has ${session.inputNames.length}`);
  }
  const { Tensor } = onnxRuntime();
  const byName = layout.leaves.every(({ name }) => session.inputNames.includes(name));
  const inputs = layout.leaves.map((leaf, i) => {
    const input = session.inputMetadata[byName ? session.inputNames.indexOf(leaf.name) : i];
    const shape = input.isTensor && rowShape(input.shape, leaf);
    if (!input.isTensor || !shape) {
      const given = input.isTensor ? `(${input.shape.join(", ")})` : "no tensor";
      throw refuse(`must take a batch of any size with shape (${["n", ...leaf.shape].join(", ")}), but takes ${given}`);
    }
    if (input.type !== "int64" && !(input.type in INPUT_ARRAYS))
      throw refuse(`takes ${input.type}, which is not supported`);
    return { name: input.name, type: input.type as keyof typeof INPUT_ARRAYS | "int64", shape };
  });

  return {
    version,
    async ask(observations, count) {
      const feeds = inputs.map(({ name, type, shape }, i) => {
        const column = observations[i];
        const data = type === "int64" ? BigInt64Array.from(column, BigInt) : new INPUT_ARRAYS[type](column);
        return [name, new Tensor(type, data as never, [count, ...shape])];
      });
      const results = await session.run(Object.fromEntries(feeds), outputs);
      return Object.fromEntries(
        outputs.map((name): [keyof Outputs, NumericArray] => [name, numbersOf(results[name].data)]),
      );
    },
    close: () => session.release(),
  };
}

export async function storedWitness(folder: string, layout: Layout, version: number): Promise<Witness> {
  return onnxWitness(await readPolicy(folder, version), layout, version);
}

/** The shape to give one row: the leaf's own or, if the agent wants that, flat. */
function rowShape([batch, ...declared]: readonly (number | string)[], { shape, size }: Leaf): number[] | undefined {
  const fits = (given: number[]): boolean =>
    given.length === declared.length &&
    declared.every((length, i) => typeof length === "string" || length === given[i]);
  return typeof batch === "number" ? undefined : [shape, [size]].find(fits);
}

function numbersOf(data: unknown): NumericArray {
  return data instanceof BigInt64Array ? Float64Array.from(data, Number) : (data as NumericArray);
}
