// The one place that loads TensorFlow.js, on first use.

import { createRequire } from "node:module";
import type * as core from "@tensorflow/tfjs-core";

// `import` would first scan these large CommonJS bundles for their export names.
const require = createRequire(import.meta.url);

let loaded: typeof core | undefined;

/** It takes a tenth of a second to load, which a question that needs no model does not wait for. */
export const tf = new Proxy({} as typeof core, { get: (_, name: keyof typeof core) => (loaded ??= load())[name] });
export type Tensor = core.Tensor;
export type Tensors = Record<string, Tensor>;

function load(): typeof core {
  // tfjs-core ships its gradients only as modules that Node cannot load; this bundle of the same release registers them.
  require("@tensorflow/tfjs-layers");
  return require("@tensorflow/tfjs-core");
}
