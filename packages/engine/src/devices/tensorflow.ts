// Runs a function eagerly on the TensorFlow binding of @tensorflow/tfjs-node-gpu, which users install themselves.

import { createRequire } from "node:module";
import util from "node:util";
import type { Data, Graph } from "../graph.ts";
import { type Executor, type Program, programOf, type ProgramOptions } from "../program.ts";
import type { SessionOptions } from "../runtime.ts";
import { type Tensor, tf } from "../tf.ts";
import type { TensorFunction } from "../trace.ts";

const BACKEND = "tensorflow";

/** Tells whether the binding found a GPU. */
export function loadTensorflow({ threads = 1 }: SessionOptions = {}): { isGpu: boolean } {
  // TensorFlow would otherwise take nearly all of the GPU's memory at once.
  process.env.TF_FORCE_GPU_ALLOW_GROWTH = "true";
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "3";
  process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
  // The binding calls this, and Node 23 removed it.
  Object.assign(util, { isNullOrUndefined: (value: unknown) => value == null });
  // Keeps the package from warning of each kernel and gradient that it registers a second time.
  tf.env().set("PROD", true);
  createRequire(import.meta.url)("@tensorflow/tfjs-node-gpu");
  return { isGpu: (tf.findBackend(BACKEND) as unknown as { isUsingGpuDevice: boolean }).isUsingGpuDevice };
}

export function tensorflowProgram(fn: TensorFunction, graph: Graph, options: SessionOptions & ProgramOptions): Program {
  loadTensorflow(options);
  // Other code in the process may choose another backend between two calls.
  const on = <T extends Tensor | Record<string, Tensor>>(work: () => T): T => (
    void tf.setBackend(BACKEND),
    tf.tidy(work)
  );
  const executor: Executor<Tensor> = {
    repeats: false,
    write: (data, shape) => on(() => tf.tensor(data, shape)),
    // Each output is freed on its own, so none may be the very tensor of an input or of another output.
    run: async (inputs) =>
      on(() => Object.fromEntries(Object.entries(fn(inputs)).map(([name, tensor]) => [name, tf.clone(tensor)]))),
    read: (tensor) => tensor.dataSync() as Data,
    free: (tensor) => tensor.dispose(),
    close: async () => {},
  };
  return programOf(executor, graph, options);
}
