// A trained model, frozen: frames to latents and outcomes, and latents back to frames.

import {
  type Arrays,
  compile,
  constantsOf,
  type InputSpecs,
  type Program,
  type SessionOptions,
  type Tensors,
} from "@elsewise/engine";
import type { Frame, Layout } from "@elsewise/gym";
import type { Design } from "./design.ts";
import { type Vae, vaeOf } from "./vae.ts";

/** Each is rows × columns. Labels are in the outcomes' own units, and `errors` is the expected absolute error of each outcome. */
export interface Encoded {
  z: Float32Array;
  y: Float64Array;
  errors: Float64Array;
}

/** A call takes at most about this many input values, which keeps its work within the processor's cache. */
const CHUNK_VALUES = 2 ** 19;
const CHUNK_ROWS = 512;
/** By their definitions, these lie between −1 and 1. */
const BOUNDED = ["confidence", "riskiness"];

export class Model {
  readonly vae: Vae;
  readonly layout: Layout;
  /** The most rows of one call. */
  readonly chunk: number;
  private readonly weights: Float32Array;
  private readonly options: SessionOptions;
  private readonly programs = new Map<string, Promise<Program>>();

  constructor(layout: Layout, design: Design, weights: Float32Array, options: SessionOptions = {}) {
    this.layout = layout;
    this.vae = vaeOf(layout, design);
    this.weights = weights;
    this.options = options;
    const values = Object.values(this.vae.inputs).reduce((sum, { shape }) => sum + (shape[1] ?? 0), 0);
    this.chunk = Math.max(1, Math.min(CHUNK_ROWS, Math.floor(CHUNK_VALUES / values)));
  }

  /** Compiles a function of the weights on first use. */
  program(name: string, specs: InputSpecs, fn: (weights: Tensors, inputs: Tensors) => Tensors): Promise<Program> {
    const program =
      this.programs.get(name) ??
      compile((inputs) => fn(constantsOf(this.vae.parameters, this.weights), inputs), specs, this.options);
    this.programs.set(name, program);
    return program;
  }

  /** Encodes the frames and reads the heads. `frameAt` may reuse one array. */
  async encode(rows: number, frameAt: (row: number) => Frame): Promise<Encoded> {
    const { vae } = this;
    const { latent, design } = vae;
    const { schema, scales } = design;
    const program = await this.program("encode", vae.inputs, (weights, inputs) => {
      const z = vae.encode(weights, inputs).mean;
      return { z, ...vae.heads(weights, z) };
    });
    const result = {
      z: new Float32Array(rows * latent),
      y: new Float64Array(rows * schema.width),
      errors: new Float64Array(rows * schema.width),
    };
    let inputs: Arrays | undefined;
    for (let start = 0; start < rows; start += this.chunk) {
      inputs = vae.feed(Math.min(this.chunk, rows - start), (row) => frameAt(start + row), inputs);
      const { z, y, doubt } = await program.run(inputs);
      result.z.set(z, start * latent);
      result.y.set(this.unscale(y), start * schema.width);
      for (let i = 0; i < doubt.length; i++) {
        result.errors[start * schema.width + i] = Math.exp(doubt[i]) * scales[i % schema.width];
      }
    }
    return result;
  }

  /** Calls `visit` with each latent's frame. Elements that no part covers keep their values in `frame`. */
  async decode(z: Float32Array, frame: Frame, visit: (frame: Frame, row: number) => void): Promise<void> {
    const { parts, latent, decode } = this.vae;
    const program = await this.program("decode", { z: { shape: [null, latent] } }, (weights, inputs) =>
      Object.fromEntries(decode(weights, inputs.z).map((decoded, i) => [`part${i}`, decoded])),
    );
    for (let start = 0; start * latent < z.length; start += this.chunk) {
      const chunk = z.subarray(start * latent, (start + this.chunk) * latent);
      const decoded = await program.run({ z: chunk });
      for (let row = 0, rows = chunk.length / latent; row < rows; row++) {
        parts.forEach((part, i) => {
          const values = decoded[`part${i}`] as Float32Array;
          part.harden(values.subarray((row * values.length) / rows, ((row + 1) * values.length) / rows), frame);
        });
        visit(frame, start + row);
      }
    }
  }

  /** The heads' outputs in the outcomes' own units. */
  unscale(scaled: ArrayLike<number>): Float64Array {
    const { centres, scales, schema } = this.vae.design;
    const y = new Float64Array(scaled.length);
    for (let i = 0; i < y.length; i++) y[i] = centres[i % centres.length] + scales[i % scales.length] * scaled[i];
    for (const { name, column, custom } of schema.outcomes) {
      if (custom || !BOUNDED.includes(name)) continue;
      for (let at = column; at < y.length; at += schema.width) y[at] = Math.max(-1, Math.min(1, y[at]));
    }
    return y;
  }

  async dispose(): Promise<void> {
    // One that failed to compile has told its caller so.
    await Promise.allSettled([...this.programs.values()].map(async (program) => (await program).dispose()));
    this.programs.clear();
  }
}
