// The model's side of a search. Concurrent searches share each call.

import { ElsewiseError } from "@elsewise/client";
import { type Arrays, type InputSpecs, type Tensor, type Tensors, tf } from "@elsewise/engine";
import type { Frame, Layout } from "@elsewise/gym";
import type { VectorDesign } from "../kinds/vector/autoencoder.ts";
import type { Encoded, Model } from "./inference.ts";
import { batched, type FrameList, joined } from "../library/batched.ts";
import { named } from "../library/names.ts";
import { headsAfter, type PastHeads } from "./past/heads.ts";
import { tracesWidth } from "./past/traces.ts";
import type { Term, TermContext } from "./terms.ts";

/** A point in the latent space, and what the heads make of it. */
export interface Point {
  z: Float32Array;
  y: Float64Array;
}

export interface Step {
  z: Float32Array;
  origin: Float32Array;
  target: Float32Array;
  /** The slope of the goals by each outcome. */
  pull: Float32Array;
  /** The lengths of the step and of the plausibility adjustment, then the weight of each term. */
  sizes: Float32Array;
  /** Of the episode so far, for heads that read the past. */
  traces?: Float32Array;
}

type Stepped = Point & { roundTripError: number };
type Stepper = (step: Step) => Promise<Stepped>;

export class Latent {
  readonly encode: (frames: FrameList) => Promise<Encoded>;
  /** Frames in the user's units, before any rounding. */
  readonly decode: (points: Float32Array[]) => Promise<Frame[]>;
  private readonly model: Model;
  private readonly layout: Layout;
  private readonly terms: Record<string, Term>;
  private readonly past?: PastHeads;
  private readonly steppers = new Map<string, Stepper>();

  /** `blank` gives the elements that the model leaves out because they never vary. */
  constructor(model: Model, layout: Layout, blank: Frame, terms: Record<string, Term>, past?: PastHeads) {
    this.past = past;
    this.model = model;
    this.layout = layout;
    this.terms = terms;
    this.encode = encoderOf(model);
    this.decode = batched(async (requests) => {
      const frames: Frame[] = [];
      await model.decode(stacked(requests.flat()), blank, (frame) => frames.push(frame.slice()));
      let next = 0;
      return requests.map(({ length }) => frames.slice(next, (next += length)));
    });
  }

  /**
   * One step against the slope of the named terms, then one plausibility adjustment along −∇‖dec z − dec enc dec z‖.
   * Both directions have unit length. With no terms, it also measures the round-trip error where it lands.
   */
  stepper(names: string[]): Stepper {
    const key = JSON.stringify(names);
    const known = this.steppers.get(key);
    if (known) return known;
    const { model } = this;
    const { latent, design } = model.vae;
    const { schema } = design;
    const point = { shape: [null, latent] };
    const specs: InputSpecs = {
      z: point,
      origin: point,
      target: point,
      pull: { shape: [null, schema.width] },
      sizes: { shape: [null, 2 + names.length] },
      ...(this.past && { traces: { shape: [null, tracesWidth(design.shared)] } }),
    };
    const take = async (steps: Step[]): Promise<Stepped[]> => {
      const program = await model.program(key, specs, (weights, inputs) => this.step(names, weights, inputs));
      const inputs: Arrays = {};
      for (const name in specs) inputs[name] = stacked(steps.map((step) => step[name as keyof Step] as Float32Array));
      const { moved, y, error } = await program.run(inputs);
      const unscaled = model.unscale(y);
      return steps.map((_, i) => ({
        z: (moved as Float32Array).subarray(i * latent, (i + 1) * latent),
        y: unscaled.subarray(i * schema.width, (i + 1) * schema.width),
        roundTripError: error?.[i],
      }));
    };
    // A slope holds every layer of every row, and the runtime never gives that memory back.
    const stepper: Stepper = batched(async (steps) => {
      const points: Stepped[] = [];
      for (let at = 0; at < steps.length; at += model.chunk)
        points.push(...(await take(steps.slice(at, at + model.chunk))));
      return points;
    });
    this.steppers.set(key, stepper);
    return stepper;
  }

  private step(names: string[], weights: Tensors, inputs: Tensors): Tensors {
    const { vae } = this.model;
    const [stride, adjustment, ...strengths] = tf.split(inputs.sizes, 2 + names.length, 1);
    const descend = (z: Tensor, length: Tensor, objective: (at: Tensor) => Tensor): Tensor => {
      const slope = tf.grad((at) => tf.sum(objective(at)))(z);
      return tf.sub(z, tf.mul(slope, tf.div(length, tf.sqrt(tf.add(tf.sum(tf.square(slope), 1, true), 1e-30)))));
    };
    const weighed = (z: Tensor): Tensor => {
      const context = this.contextOf(z, weights, inputs);
      return names
        .map((name, i) => tf.mul(this.terms[name](context), tf.reshape(strengths[i], [-1])))
        .reduce((a, b) => tf.add(a, b));
    };
    const stepped = names.length > 0 ? descend(inputs.z, stride, weighed) : inputs.z;
    const moved = descend(stepped, adjustment, (z) => vae.roundTripError(weights, z));
    return {
      moved,
      y: this.outcomesAt(moved, weights, inputs),
      ...(names.length === 0 && { error: vae.roundTripError(weights, moved) }),
    };
  }

  private outcomesAt(z: Tensor, weights: Tensors, { traces }: Tensors): Tensor {
    const { design, heads } = this.model.vae;
    return (this.past ? headsAfter(design, this.past, z, traces) : heads(weights, z)).y;
  }

  private contextOf(z: Tensor, weights: Tensors, inputs: Tensors): TermContext {
    const { origin, target, pull } = inputs;
    const { design, decode } = this.model.vae;
    const y = (): Tensor => tf.add(tf.mul(this.outcomesAt(z, weights, inputs), design.scales), design.centres);
    const column = (x: Tensor, index: number): Tensor => tf.reshape(tf.slice(x, [0, index], [-1, 1]), [-1]);
    const [{ network, codings }] = design.parts as VectorDesign[];
    const features = this.layout.leaves
      .flatMap(({ grid, features: own }) => (grid ? [] : own))
      .map(({ name }, i) => ({ name, i }));
    return {
      z,
      origin,
      target,
      shortfall: () => tf.neg(tf.sum(tf.mul(y(), pull), 1)),
      outcome: (name) =>
        column(
          y(),
          named(
            design.schema.outcomes.filter(({ classes }) => !classes),
            name,
            "numeric outcome",
          ).column,
        ),
      feature(name) {
        const { i } = named(features, name, "feature");
        if (network !== "vector" || codings[i].classes) throw new ElsewiseError("bad_input", `${name} is not numeric`);
        const { channel, base, scale } = codings[i];
        return tf.add(tf.mul(column(decode(weights, z)[0], channel), scale), base);
      },
    };
  }
}

export function encoderOf(model: Model): (frames: FrameList) => Promise<Encoded> {
  const { latent, design } = model.vae;
  const { schema } = design;
  return batched(async (lists) => {
    const { count, frameAt, starts } = joined(lists);
    const { z, y, errors } = await model.encode(count, frameAt);
    return lists.map((_, i) => ({
      z: z.subarray(starts[i] * latent, starts[i + 1] * latent),
      y: y.subarray(starts[i] * schema.width, starts[i + 1] * schema.width),
      errors: errors.subarray(starts[i] * schema.width, starts[i + 1] * schema.width),
    }));
  });
}

function stacked(rows: Float32Array[]): Float32Array {
  if (rows.length === 1) return rows[0];
  const all = new Float32Array(rows.length * (rows[0]?.length ?? 0));
  rows.forEach((row, i) => all.set(row, i * row.length));
  return all;
}
