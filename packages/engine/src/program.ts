// A function that is ready to run on a device, with the state that it keeps there between calls.

import type { Data, Graph, Port } from "./graph.ts";
import { next } from "./repeat.ts";

export type Arrays = Record<string, Data>;

export interface ProgramOptions {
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

/** What a device supplies. `T` is its kind of tensor. */
export interface Executor<T> {
  /** Set when `run` itself repeats the function, along the first axis of every input that is not state. */
  repeats: boolean;
  write(data: Data, shape: number[]): T;
  run(inputs: Record<string, T>): Promise<Record<string, T>>;
  read(tensor: T): Data | Promise<Data>;
  free(tensor: T): void;
  close(): Promise<void>;
}

export function programOf<T>(executor: Executor<T>, graph: Graph, options: ProgramOptions): Program {
  const shapes = Object.fromEntries(graph.inputs.map(({ name, shape }) => [name, shape]));
  const write = (name: string, data: Data, shape = shapes[name]): T =>
    executor.write(data, shapeFor(name, shape, data));
  const state = new Map(Object.entries(options.state ?? {}).map(([name, data]) => [name, write(name, data)]));
  const replaced = new Map([...state.keys()].map((name) => [next(name), name]));
  const fed = Object.keys(shapes).filter((name) => !state.has(name));
  const held = (name: string): T => {
    const tensor = state.get(name);
    if (!tensor) throw new TypeError(`the program keeps no state named "${name}"`);
    return tensor;
  };
  const replace = (name: string, tensor: T): void => {
    executor.free(held(name));
    state.set(name, tensor);
  };

  const call = async (inputs: Arrays): Promise<Arrays> => {
    const feeds = Object.fromEntries(state);
    for (const name of fed) {
      feeds[name] = write(name, inputs[name], executor.repeats ? ["runs", ...shapes[name]] : shapes[name]);
    }
    const results = await executor.run(feeds);
    for (const name of fed) executor.free(feeds[name]);
    const outputs: Arrays = {};
    for (const [name, tensor] of Object.entries(results)) {
      const piece = replaced.get(name);
      if (piece) replace(piece, tensor);
      else {
        outputs[name] = await executor.read(tensor);
        executor.free(tensor);
      }
    }
    return outputs;
  };

  const callInTurn = async (inputs: Arrays): Promise<Arrays> => {
    const counts = fed.map((name) => shapeFor(name, ["runs", ...shapes[name]], inputs[name])[0]);
    const [runs] = counts;
    if (counts.some((count) => count !== runs)) throw new RangeError(`the inputs [${fed}] hold [${counts}] runs`);
    const outputs: Arrays = {};
    for (let run = 0; run < runs; run++) {
      const share = (data: Data): Data => data.subarray((run * data.length) / runs, ((run + 1) * data.length) / runs);
      const results = await call(Object.fromEntries(fed.map((name) => [name, share(inputs[name])])));
      for (const [name, data] of Object.entries(results)) {
        outputs[name] ??= new (data.constructor as new (length: number) => Data)(runs * data.length);
        share(outputs[name]).set(data);
      }
    }
    return outputs;
  };

  return {
    run: options.repeated && !executor.repeats ? callInTurn : call,
    readState: async (name) => (await executor.read(held(name))).slice() as Float32Array,
    writeState: (name, values) => replace(name, write(name, values)),
    dispose() {
      for (const tensor of state.values()) executor.free(tensor);
      state.clear();
      return executor.close();
    },
  };
}

/** The shape that `data` has as this input, with its open length worked out. */
function shapeFor(name: string, shape: Port["shape"], data: Data | undefined): number[] {
  if (!data) throw new TypeError(`the input "${name}" is missing`);
  const fixed = shape.filter((length) => typeof length === "number");
  const rows = data.length / fixed.reduce((product, length) => product * length, 1);
  if (fixed.length < shape.length ? !Number.isInteger(rows) : rows !== 1) {
    throw new RangeError(`the input "${name}" has shape [${shape}], but got ${data.length} values`);
  }
  return shape.map((length) => (typeof length === "number" ? length : rows));
}
