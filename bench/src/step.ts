// One training step of the model at each size: forward, backward and the optimiser, on one thread.
// With BENCH_PYTHON naming a Python that has PyTorch, step/twin.py does the same beside it, from the same weights
// and batch. BENCH_DEVICE puts the engine on another device, and BENCH_TORCH_DEVICE puts PyTorch on one.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { batchSpecs, BETA, jointLoss } from "@elsewise/core/dist/model/loss.js";
import { planOf } from "@elsewise/core/dist/model/plan.js";
import { vaeOf } from "@elsewise/core/dist/model/vae.js";
import { type Arrays, createLearner, type Device, initialWeights } from "@elsewise/engine";
import { createRandom } from "@elsewise/gym";
import type { Figure } from "./figure.ts";
import { type Subject, SUBJECTS } from "./step/subjects.ts";

const TWIN = fileURLToPath(new URL("../src/step/twin.py", import.meta.url));
/** As many updates as training makes in one call. */
const UPDATES = 16;
const RATE = 1e-3;

interface Timing {
  /** Milliseconds for each step: the median over the calls. */
  ms: number;
  /** Those of the first call. */
  losses: number[];
}

export async function run(calls = 21): Promise<Figure[]> {
  const figures: Figure[] = [];
  const python = process.env.BENCH_PYTHON;
  for (const subject of SUBJECTS) {
    const { own, task } = await timeEngine(subject, calls);
    const figure = { name: `one training step, ${subject.name}`, value: own.ms, unit: "ms" };
    if (!python) {
      figures.push(figure);
      continue;
    }
    const input = JSON.stringify(task, (_, value) => (ArrayBuffer.isView(value) ? [...(value as Int32Array)] : value));
    const { soap, adam }: Record<string, Timing> = JSON.parse(
      execFileSync(python, [TWIN], { input, encoding: "utf8" }),
    );
    if (!own.losses.every((loss, i) => Math.abs(loss / soap.losses[i] - 1) < 0.01)) {
      throw new Error(
        `twin.py is no longer the ${subject.name} model: its losses are ${soap.losses}, not ${own.losses}`,
      );
    }
    figures.push(
      { ...figure, peer: { name: "eager PyTorch, the same optimiser", value: soap.ms } },
      { ...figure, peer: { name: "eager PyTorch, fused Adam", value: adam.ms } },
    );
  }
  return figures;
}

async function timeEngine({ layout, design, draw }: Subject, calls: number): Promise<{ own: Timing; task: object }> {
  const random = createRandom(1);
  const vae = vaeOf(layout, design);
  const { parameters } = vae;
  const { batch: rows } = planOf(design, Infinity, 1);
  const normals = (length: number): Float32Array => new Float32Array(length).map(random.normal);
  const batch: Arrays = {
    ...vae.feed(rows, () => draw(random)),
    y: normals(rows * design.schema.width),
    known: new Float32Array(rows * design.schema.width).fill(1),
    noise: normals(rows * vae.latent),
    beta: Float32Array.of(BETA),
  };
  const batches: Arrays = {};
  for (const [name, data] of Object.entries(batch)) {
    batches[name] = new (data instanceof Int32Array ? Int32Array : Float32Array)(UPDATES * data.length);
    for (let i = 0; i < UPDATES; i++) batches[name].set(data, i * data.length);
  }
  // Training soon moves the weights that start at zero, and each must count in the comparison of losses.
  const weights = initialWeights(parameters, random.normal).map((weight) => weight + 0.01 * random.normal());
  const specs = batchSpecs(vae, rows);
  const device = (process.env.BENCH_DEVICE ?? "cpu") as Device;
  const learner = await createLearner(parameters, weights, jointLoss.bind(null, vae, "joint"), specs, { device });

  const rates = Array<number>(UPDATES).fill(RATE);
  const losses = [...(await learner.update(batches, rates))];
  const times: number[] = [];
  for (let call = 0; call < calls; call++) {
    const start = performance.now();
    await learner.update(batches, rates);
    times.push((performance.now() - start) / UPDATES);
  }
  await learner.dispose();
  return {
    own: { ms: times.sort((a, b) => a - b)[calls >> 1], losses },
    task: { design, grid: layout.leaves[0].grid, parameters, weights, specs, batch, rates, calls },
  };
}
