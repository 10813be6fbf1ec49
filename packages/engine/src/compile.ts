// Turns a TensorFlow.js function into one native call.

import type * as Ort from "onnxruntime-node";
import type { Data } from "./graph.ts";
import { encodeModel } from "./onnx.ts";
import { next, repeat } from "./repeat.ts";
import { graphOf } from "./rows.ts";
import { onnxRuntime, openSession, type SessionOptions } from "./runtime.ts";
import type { InputSpec, InputSpecs, TensorFunction } from "./trace.ts";

export type Arrays = Record<string, Data>;

export interface CompileOptions extends SessionOptions {
  /**
   * First values of inputs that the program keeps between calls, such as weights.
   * The function replaces one by returning it under `next(name)`.
   */
  state?: Record<string, Float32Array>;
  /**
   * Lets one call run the function several times in a row, which saves copying the state out after each.
   * Every input and output that is not state then holds one run's values after another's.
   */
  repeated?: boolean;
}

export interface Program {
  /** Takes every input that is not state, and returns every output that is not. */
  run(inputs: Arrays): Promise<Arrays>;
  readState(name: string): Promise<Float32Array>;
  writeState(name: string, values: Float32Array): void;
  dispose(): Promise<void>;
}

/** A self-contained ONNX model of the function. Tensors that it makes, such as weights, become constants. */
export function toOnnx(fn: TensorFunction, specs: InputSpecs): Uint8Array {
  return encodeModel(graphOf(fn, specs));
}

export async function compile(fn: TensorFunction, specs: InputSpecs, options: CompileOptions = {}): Promise<Program> {
  const kept = Object.keys(options.state ?? {});
  const graph = graphOf(fn, specs);
  const session = await openSession(encodeModel(options.repeated ? repeat(graph, kept) : graph), options);
  const { Tensor } = onnxRuntime();
  const tensorOf = (name: string, data: Data): Ort.Tensor => {
    const { shape } = specs[name];
    return new Tensor(data, shapeFor(name, options.repeated && !kept.includes(name) ? [null, ...shape] : shape, data));
  };
  const state = new Map(Object.entries(options.state ?? {}).map(([name, data]) => [name, tensorOf(name, data)]));
  const replaced = new Map(kept.map((name) => [next(name), name]));
  return {
    async run(inputs) {
      const feeds: Record<string, Ort.Tensor> = {};
      for (const name in specs) feeds[name] = state.get(name) ?? tensorOf(name, inputs[name]);
      const outputs: Arrays = {};
      for (const [name, tensor] of Object.entries(await session.run(feeds))) {
        const piece = replaced.get(name);
        if (piece) state.set(piece, tensor);
        else outputs[name] = tensor.data as Data;
      }
      return outputs;
    },
    readState: async (name) => ((await state.get(name)?.getData()) as Float32Array).slice(),
    writeState: (name, values) => void state.set(name, tensorOf(name, values)),
    dispose: () => session.release(),
  };
}

/** The shape that `data` has as this input, with the number of rows worked out. */
export function shapeFor(name: string, shape: InputSpec["shape"], data: Data | undefined): number[] {
  if (!data) throw new TypeError(`the input "${name}" is missing`);
  const rows = data.length / shape.reduce((product: number, length) => product * (length ?? 1), 1);
  if (shape.includes(null) ? !Number.isInteger(rows) : rows !== 1) {
    throw new RangeError(
      `the input "${name}" has shape [${shape.map((n) => n ?? "rows")}], but got ${data.length} values`,
    );
  }
  return shape.map((length) => length ?? rows);
}
