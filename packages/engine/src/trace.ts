// Runs a TensorFlow.js function once on a backend whose kernels append ONNX nodes.

import { BACKEND, type RecordingBackend, registerBackend } from "./backend.ts";
import { Graph } from "./graph.ts";
import { type Tensor, type Tensors, tf } from "./tf.ts";

export type TensorFunction = (inputs: Tensors) => Tensors;

export interface InputSpec {
  /** `null` stands for the number of rows, which each call then chooses. Rows must not affect each other. */
  shape: (number | null)[];
  dtype?: "float32" | "int32";
}

export type InputSpecs = Record<string, InputSpec>;

let registered: RecordingBackend | undefined;

/** The graph of `fn` with `rows` in place of every `null` in the shapes. */
export function trace(fn: TensorFunction, specs: InputSpecs, rows: number): Graph {
  const backend = (registered ??= registerBackend());
  const graph = (backend.graph = new Graph());
  const previous = tf.getBackend();
  // A backend with a synchronous factory is active when this returns, before its promise settles.
  void tf.setBackend(BACKEND);
  try {
    tf.tidy(() => {
      const inputs = Object.entries(specs).map(([name, { shape: given, dtype = "float32" }]): [string, Tensor] => {
        const shape = given.map((length) => length ?? rows);
        graph.inputs.push({ name, dtype, shape });
        return [name, tf.engine().makeTensorFromTensorInfo(backend.infoOf({ name, shape, dtype }), backend)];
      });
      for (const [name, tensor] of Object.entries(fn(Object.fromEntries(inputs)))) {
        if (name in specs) throw new Error(`the output "${name}" has the name of an input`);
        const value = backend.lookUp(tensor);
        graph.output({ name, dtype: value.dtype, shape: value.shape }, value.name);
      }
    });
  } catch (error) {
    const missing = /kernel '(\w+)'/i.exec(String(error))?.[1];
    throw missing ? new Error(`the engine has no kernel for "${missing}"`, { cause: error }) : error;
  } finally {
    if (previous) void tf.setBackend(previous);
  }
  graph.prune();
  return graph;
}
