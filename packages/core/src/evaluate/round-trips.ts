// What is lost as frames are encoded and decoded again and again.

import type { Frame } from "@elsewise/gym";
import { type Explainer, odiff } from "../explain/index.ts";

export interface RoundTrips {
  /** Recorded frames, or the answers of `gradient` without its adjustment. */
  start: "recorded" | "generated";
  latent: "joint" | "reconstruction";
  /** For each trip, the mean odiff between what went in and what came out. */
  loss: number[];
}

const TRIPS = 8;

export async function lossOverTrips(explainer: Explainer, start: Frame[]): Promise<number[]> {
  const loss: number[] = [];
  for (let frames = start; loss.length < TRIPS;) {
    const next = await explainer.roundTrip(frames);
    const { metric } = explainer.library;
    loss.push(frames.reduce((sum, frame, i) => sum + odiff(metric, frame, next[i]), 0) / frames.length);
    frames = next;
  }
  return loss;
}
