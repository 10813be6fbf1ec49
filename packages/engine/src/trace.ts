// Runs a TensorFlow.js function once on a backend whose kernels append ONNX nodes.

import type { backend_util, DataType, TensorInfo } from "@tensorflow/tfjs-core";
import { type Data, Graph } from "./graph.ts";
import { type KernelAttributes, KERNELS } from "./kernels.ts";
import { type Tensor, type Tensors, tf } from "./tf.ts";
import { filled, type Value } from "./values.ts";

export type TensorFunction = (inputs: Tensors) => Tensors;

export interface InputSpec {
  /** `null` stands for the number of rows, which each call then chooses. Rows must not affect each other. */
  shape: (number | null)[];
  dtype?: "float32" | "int32";
}

export type InputSpecs = Record<string, InputSpec>;

const BACKEND = "elsewise-trace";

class RecordingBackend extends tf.KernelBackend {
  graph = new Graph();
  private readonly values = new WeakMap<object, Value>();

  infoOf(value: Value): TensorInfo {
    const dataId = {};
    this.values.set(dataId, value);
    return { dataId, shape: value.shape, dtype: value.dtype };
  }

  lookUp(info: TensorInfo): Value {
    const value = this.values.get(info.dataId);
    if (!value) throw new Error("a traced function used a tensor that was made outside it");
    return value;
  }

  override write(data: backend_util.BackendValues, shape: number[], type: DataType): object {
    const [numbers, dtype] = [data as Data, type as Value["dtype"]];
    const value = numbers.every((x) => x === numbers[0])
      ? filled(this.graph, dtype, shape, numbers[0] ?? 0)
      : { name: this.graph.constant(dtype, shape, numbers), shape, dtype };
    return this.infoOf(value).dataId;
  }

  override readSync(): never {
    throw new Error("a traced function cannot read the values of a tensor");
  }

  // Nothing is allocated, so there is nothing to count or free.
  override disposeData = (): boolean => false;
  override incRef = (): void => undefined;
  override refCount = (): number => 1;
  override numDataIds = (): number => 0;
  override floatPrecision = (): 32 => 32;
}

const backend = new RecordingBackend();
tf.registerBackend(BACKEND, () => backend, -1);
for (const [kernelName, kernel] of Object.entries(KERNELS)) {
  tf.registerKernel({
    kernelName,
    backendName: BACKEND,
    kernelFunc({ inputs, attrs }) {
      const values = Object.entries(inputs).map(([name, info]) => [name, backend.lookUp(info as TensorInfo)]);
      const result = kernel(backend.graph, Object.fromEntries(values), attrs as unknown as KernelAttributes);
      return Array.isArray(result) ? result.map((value) => backend.infoOf(value)) : backend.infoOf(result);
    },
  });
}

/** The graph of `fn` with `rows` in place of every `null` in the shapes. */
export function trace(fn: TensorFunction, specs: InputSpecs, rows: number): Graph {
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
