// The process that `tryDevice` starts. It answers one trial.

import { createRequire } from "node:module";
import { Graph, type Port } from "../graph.ts";
import { encodeModel } from "../onnx.ts";
import { onnxRuntime, openSession } from "../runtime.ts";
import { type Provider, providerProgram } from "./providers.ts";
import type { Trial, Verdict } from "./trial.ts";

const INSTALLER = createRequire(import.meta.url).resolve("onnxruntime-node/script/install.js");
const [RUNS, CALLS] = [4, 3];

/** The usual failures, in words that say what to do. */
const ADVICE: [RegExp, string][] = [
  [/Failed to get a WebGPU adapter/, "no graphics card has a Vulkan, Metal or Direct3D 12 driver"],
  [
    /Cuda: Failed to load shared library/,
    `it needs CUDA 12, cuDNN 9 and the provider that "node ${INSTALLER}" downloads`,
  ],
  [/Cannot find module '@tensorflow\/tfjs-node-gpu'/, "@tensorflow/tfjs-node-gpu is not installed beside Elsewise"],
];

process.on("disconnect", () => process.exit());
process.on("message", (trial: Trial) => {
  void conduct(trial)
    .then((seconds): Verdict => ({ seconds }), explain)
    .then((verdict) => process.send?.(verdict));
});

function explain({ message }: Error): Verdict {
  return { problem: ADVICE.find(([pattern]) => pattern.test(message))?.[1] ?? message.split("\n")[0] };
}

async function conduct({ device, software, step }: Trial): Promise<number> {
  if (device !== "tfjs-gpu") {
    await multiplyOn(device);
    return step ? time(device, step) : 0;
  }
  const { loadTensorflow } = await import("./tensorflow.ts");
  if (!loadTensorflow().isGpu && !software) throw new Error("TensorFlow found no GPU");
  return 0;
}

/** The runtime quietly gives the CPU whatever a provider does not take, unless that is forbidden, as it is here. */
async function multiplyOn(provider: Provider): Promise<void> {
  if (provider === "cpu") return;
  const graph = new Graph();
  graph.inputs.push({ name: "x", dtype: "float32", shape: [2, 2] });
  graph.output({ ...graph.inputs[0], name: "y" }, graph.node("MatMul", ["x", "x"]));
  const strict = { executionProviders: [provider], extra: { session: { disable_cpu_ep_fallback: "1" } } };
  const session = await openSession(encodeModel(graph), {}, strict);
  const { y } = await session.run({ x: new (onnxRuntime().Tensor)(Float32Array.of(1, 2, 3, 4), [2, 2]) });
  if (String(y.data) !== "7,10,15,22") throw new Error(`it multiplies wrongly (got ${y.data})`);
}

/** The seconds that a step takes, by the clock or of one processor's time, whichever is more: emulation gains nothing. */
async function time(
  provider: Provider,
  { graph, state: kept, threads = 1 }: NonNullable<Trial["step"]>,
): Promise<number> {
  const size = ({ shape }: Port): number => shape.reduce((product: number, length) => product * Number(length), 1);
  const [state, inputs]: [Record<string, Float32Array>, Record<string, Float32Array | Int32Array>] = [{}, {}];
  for (const port of graph.inputs) {
    if (kept.includes(port.name)) state[port.name] = new Float32Array(size(port));
    else inputs[port.name] = new (port.dtype === "int32" ? Int32Array : Float32Array)(RUNS * size(port));
  }
  const program = await providerProgram(provider, Object.assign(new Graph(), graph), {
    state,
    threads,
    repeated: true,
  });
  const times: number[] = [];
  for (let call = 0; call < CALLS; call++) {
    const [start, used] = [performance.now(), process.cpuUsage()];
    await program.run(inputs);
    const { user, system } = process.cpuUsage(used);
    times.push(Math.max((performance.now() - start) / 1e3, (user + system) / 1e6 / threads));
  }
  return Math.min(...times) / RUNS;
}
