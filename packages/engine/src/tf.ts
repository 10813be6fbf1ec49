// The one place that loads TensorFlow.js.

import { createRequire } from "node:module";
import type * as core from "@tensorflow/tfjs-core";

// `import` would first scan these large CommonJS bundles for their export names.
const require = createRequire(import.meta.url);

export const tf: typeof core = require("@tensorflow/tfjs-core");
export type Tensor = core.Tensor;
export type Tensors = Record<string, Tensor>;

// tfjs-core ships its gradients only as modules that Node cannot load; this bundle of the same release registers them.
require("@tensorflow/tfjs-layers");
