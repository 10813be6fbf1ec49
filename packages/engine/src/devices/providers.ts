// Runs a graph on one of ONNX Runtime's execution providers.
//
// Its Node binding has device tensors for WebGPU alone, and WebGPU alone has no Scan. So on WebGPU the state stays in
// buffers from call to call, and on the others it stays inside the runtime for all the runs of one call.

import type * as Ort from "onnxruntime-node";
import { type Data, Graph } from "../graph.ts";
import { encodeModel } from "../onnx.ts";
import { type Executor, type Program, programOf, type ProgramOptions } from "../program.ts";
import { next, repeat } from "../repeat.ts";
import { onnxRuntime, openSession, type SessionOptions } from "../runtime.ts";

export type Provider = "cpu" | "webgpu" | "cuda";
type Options = SessionOptions & ProgramOptions;

/** As many as every WebGPU device allows. */
const SHADER_BUFFERS = 8;

export async function providerProgram(provider: Provider, graph: Graph, options: Options): Promise<Program> {
  const kept = Object.keys(options.state ?? {});
  if (provider === "webgpu") return programOf(await onBuffers(withNarrowSplits(graph), kept, options), graph, options);
  const repeats = Boolean(options.repeated);
  const model = encodeModel(repeats ? repeat(graph, kept) : graph);
  const session = await openSession(model, options, { executionProviders: [provider] });
  return programOf({ ...executorOf(session), repeats }, graph, options);
}

function executorOf(session: Ort.InferenceSession): Executor<Ort.Tensor> {
  const { Tensor } = onnxRuntime();
  return {
    repeats: false,
    write: (data, shape) => new Tensor(data, shape),
    run: (inputs) => session.run(inputs),
    read: (tensor) => tensor.data as Data,
    free: (tensor) => tensor.dispose(),
    close: () => session.release(),
  };
}

/** A copy of the graph in which no Split has more outputs than a shader may have buffers. */
function withNarrowSplits(traced: Graph): Graph {
  const graph = traced.copy();
  graph.nodes = traced.nodes.flatMap((node) => {
    if (node.op !== "Split" || node.outputs.length < SHADER_BUFFERS) return [node];
    const sizes = traced.constants.find(({ name }) => name === node.inputs[1])?.data;
    if (!sizes) return [node];
    let at = 0;
    return node.outputs.map((output, i) => {
      const bounds = [at, (at += sizes[i]), Number(node.attributes.axis)].map((value) => graph.integers([value]));
      return { op: "Slice", inputs: [node.inputs[0], ...bounds], outputs: [output], attributes: {} };
    });
  });
  graph.prune();
  return graph;
}

async function onBuffers(graph: Graph, kept: string[], options: Options): Promise<Executor<Ort.Tensor>> {
  // Only an output can become a buffer, so state that is never replaced is handed through.
  for (const port of graph.inputs.filter(({ name }) => kept.includes(name))) {
    const name = next(port.name);
    if (!graph.outputs.some((output) => output.name === name)) graph.output({ ...port, name }, port.name);
  }
  const preferredOutputLocation = Object.fromEntries(kept.map((name) => [next(name), "gpu-buffer" as const]));
  const executionProviders = ["webgpu"];
  const session = await openSession(encodeModel(graph), options, { executionProviders, preferredOutputLocation });

  // A buffer's own `getData` aborts the process, so it is read through a session that only copies.
  const copy = new Graph();
  copy.inputs.push({ name: "buffer", dtype: "float32", shape: ["size"] });
  copy.output({ ...copy.inputs[0], name: "values" }, "buffer");
  const reader = await openSession(encodeModel(copy), options, { executionProviders });
  return {
    ...executorOf(session),
    async read(tensor) {
      if (tensor.location === "cpu") return tensor.data as Data;
      const buffer = onnxRuntime().Tensor.fromGpuBuffer(tensor.gpuBuffer, { dataType: "float32", dims: [tensor.size] });
      return (await reader.run({ buffer })).values.data as Data;
    },
    close: async () => void (await Promise.all([session.release(), reader.release()])),
  };
}
