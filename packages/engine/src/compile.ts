// Turns a TensorFlow.js function into a program on a device.

import { chooseDevice } from "./devices/choice.ts";
import { requireDevice } from "./devices/index.ts";
import { providerProgram } from "./devices/providers.ts";
import { tensorflowProgram } from "./devices/tensorflow.ts";
import { encodeModel } from "./onnx.ts";
import type { Program, ProgramOptions } from "./program.ts";
import { graphOf } from "./rows.ts";
import type { SessionOptions } from "./runtime.ts";
import type { InputSpecs, TensorFunction } from "./trace.ts";

export interface CompileOptions extends SessionOptions, ProgramOptions {}

/** A self-contained ONNX model of the function. Tensors that it makes, such as weights, become constants. */
export function toOnnx(fn: TensorFunction, specs: InputSpecs): Uint8Array {
  return encodeModel(graphOf(fn, specs));
}

export async function compile(fn: TensorFunction, specs: InputSpecs, options: CompileOptions = {}): Promise<Program> {
  const { device = "auto" } = options;
  await requireDevice(device);
  // Even the device that needs no graph gets one, so that all accept and refuse the same functions.
  const graph = graphOf(fn, specs);
  if (device === "tfjs-gpu") return tensorflowProgram(fn, graph, options);
  return providerProgram(device === "auto" ? await chooseDevice(graph, options) : device, graph, options);
}
