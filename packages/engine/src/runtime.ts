// The one place that loads ONNX Runtime.

import { createRequire } from "node:module";
import { isMainThread } from "node:worker_threads";
import type * as Ort from "onnxruntime-node";
import type { DeviceOptions } from "./devices/index.ts";

export interface SessionOptions extends DeviceOptions {
  /** Defaults to one: the engine shares its machine with the training that it watches. */
  threads?: number;
}

let runtime: typeof Ort | undefined;

/** Loads the runtime on first use, with its telemetry off. */
export function onnxRuntime(): typeof Ort {
  if (runtime) return runtime;
  // The runtime reads the real environment, which a worker's `process.env` does not write to.
  if (!isMainThread && process.env.ORT_DISABLE_TELEMETRY !== "1") {
    throw new Error("in a worker thread, the engine needs ORT_DISABLE_TELEMETRY=1 to be set by the main thread");
  }
  process.env.ORT_DISABLE_TELEMETRY = "1";
  return (runtime = createRequire(import.meta.url)("onnxruntime-node") as typeof Ort);
}

/** On the CPU, unless `settings` names a provider. */
export function openSession(
  model: Uint8Array,
  { threads = 1 }: SessionOptions = {},
  settings: Ort.InferenceSession.SessionOptions = {},
): Promise<Ort.InferenceSession> {
  return onnxRuntime().InferenceSession.create(model, {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: 4,
    extra: { session: { set_denormal_as_zero: "1", intra_op: { allow_spinning: threads > 1 ? "1" : "0" } } },
    ...settings,
  });
}
