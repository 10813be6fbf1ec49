// A TensorFlow.js backend whose kernels compute nothing, and append ONNX nodes to a graph.

import type { backend_util, DataType, KernelBackend, TensorInfo } from "@tensorflow/tfjs-core";
import { type Data, Graph } from "./graph.ts";
import { type KernelAttributes, KERNELS } from "./kernels.ts";
import { tf } from "./tf.ts";
import { filled, type Value } from "./values.ts";

export const BACKEND = "elsewise-trace";

export interface RecordingBackend extends KernelBackend {
  graph: Graph;
  infoOf(value: Value): TensorInfo;
  lookUp(info: TensorInfo): Value;
}

/** The class is made here, because what it extends is loaded only on first use. */
export function registerBackend(): RecordingBackend {
  class Recording extends tf.KernelBackend {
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

  const backend = new Recording();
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
  return backend;
}
