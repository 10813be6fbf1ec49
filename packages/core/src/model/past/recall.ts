// The model at one moment of an episode: its heads read what came before that moment, or an edit's own past.

import type { Frame } from "@elsewise/gym";
import { type Edit, framesOf } from "../../library/edit.ts";
import type { Encoded, Model } from "../inference.ts";
import type { Latent } from "../latent.ts";
import { type PastHeads, readAfter } from "./heads.ts";
import { tracesAfter } from "./traces.ts";

export interface Recall {
  /** For observations that take the place of the present one. */
  latent: Pick<Latent, "encode" | "decode" | "stepper">;
  /** For edits of the origin, each after its own past. */
  predict(edits: Edit[]): Promise<Encoded>;
}

/** The moment that is asked about, and a way to the observations before any step, oldest first. */
export interface Recalled {
  origin: Frame;
  step?: number;
  framesBefore(step: number): Promise<Frame[]>;
}

export async function recallOf(model: Model, latent: Latent, past: PastHeads, moment: Recalled): Promise<Recall> {
  const { design, latent: width } = model.vae;
  /** A changed past shares most of its frames with the recorded one, and with other changed pasts. */
  const encoded = new WeakMap<Frame, Float32Array>();
  const latentsOf = async (frames: Frame[]): Promise<Float32Array[]> => {
    const fresh = frames.filter((frame) => !encoded.has(frame));
    const { z } = await latent.encode({ count: fresh.length, frameAt: (i) => fresh[i] });
    fresh.forEach((frame, i) => encoded.set(frame, z.subarray(i * width, i * width + design.shared)));
    return frames.map((frame) => encoded.get(frame) as Float32Array);
  };
  const recorded = new Map<number, Promise<Float32Array[]>>();
  const latentsBefore = async (step?: number): Promise<Float32Array[]> => {
    if (step === undefined) return [];
    const latents = recorded.get(step) ?? moment.framesBefore(step).then(latentsOf);
    recorded.set(step, latents);
    return latents;
  };

  const own = tracesAfter(await latentsBefore(moment.step), design.shared);
  const tracesOf = async (edit: Edit): Promise<Float32Array> => {
    if (!edit.past) return own;
    const { step, back, frames } = edit.past;
    const [kept, changed] = await Promise.all([latentsBefore(step), latentsOf(await frames())]);
    return tracesAfter([...kept.slice(0, Math.max(0, kept.length - back)), ...changed], design.shared);
  };
  const read = ({ z }: Encoded, each: Float32Array[]): Promise<Encoded> => {
    const traces = new Float32Array(each.length * own.length);
    each.forEach((row, i) => traces.set(row, i * own.length));
    return readAfter(model, past, z, traces);
  };

  return {
    latent: {
      encode: async (frames) => read(await latent.encode(frames), Array(frames.count).fill(own)),
      decode: latent.decode,
      stepper: (names) => (step) => latent.stepper(names)({ ...step, traces: own }),
    },
    predict: async (edits) =>
      read(...(await Promise.all([latent.encode(framesOf(moment.origin, edits)), Promise.all(edits.map(tracesOf))]))),
  };
}
