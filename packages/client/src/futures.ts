// Both futures of an answer, as the simulator plays them: the episode as it went, and as it would have.

import type { Columns } from "@elsewise/gym";
import * as z from "zod";
import { type Finding, findingSchema } from "./finding.ts";

const whole = z.int().min(0);
const future = z.object({ steps: whole });

/** The parts of a rescue, of a counterfactual with consequences or of a finding, from which its futures are played. */
const playableSchema = z.object({
  text: z.string().max(10_000),
  policy_version: whole.nullish(),
  path: z.object({ from: whole, actions: z.array(z.unknown()) }).optional(),
  futures: findingSchema.shape.futures,
  method: z.string().optional(),
  overruled: z.array(z.object({ time: whole })).optional(),
  episode: whole.optional(),
  team: z.object({ agent: z.string() }).optional(),
  step: whole.optional(),
  observation: z.unknown().optional(),
  consequences: z
    .object({ text: z.string(), before: future.optional(), after: future.optional(), recorded_at: whole.optional() })
    .optional(),
});

export type Playable = z.infer<typeof playableSchema>;

/** What a finding has to play: the rescue of a group of failures, or its own two futures. */
export function playableOf({ text, policy_version, futures, details }: Finding): Playable | undefined {
  return playableSchema.safeParse(details?.rescue).data ?? (futures && { text, policy_version, futures });
}

export const VIDEO_FORMATS = ["gif", "webp"] as const;
export type VideoFormat = (typeof VIDEO_FORMATS)[number];

/** The views that need the run's simulator. */
export const futureViewSchemas = {
  simulator: z.strictObject({}),
  futures: z.strictObject({ answer: playableSchema }),
  video: z.strictObject({ answer: playableSchema, format: z.enum(VIDEO_FORMATS).default("gif") }),
};

export interface FutureViewReplies {
  /** `null` if the server was not started with one for this run, and no client offers one. */
  simulator: { name: string | null };
  futures: Futures;
  video: { bytes: Uint8Array };
}

/** One future, in frames. A time counts the steps of the episode from 0. */
export interface Film {
  title: string;
  /** For each frame. The last is the future's end. */
  times: number[];
  /** For each frame: of the whole episode so far in a rescue, and since the moment for a counterfactual. */
  returns: number[];
  /** Absent where the recording stops before the episode does. */
  ending?: "terminated" | "truncated";
  overruled: number[];
  /** For each frame, the environment's own rendering as PNG or JPEG, or else the observation. */
  images?: Uint8Array[];
  observations?: Columns;
}

export interface Futures {
  films: [actual: Film, other: Film];
  /** The time of each frame of the two together. */
  times: number[];
  frame_ms: number;
  point_of_no_return?: number;
  /** Why there are observations in place of images, if the environment failed to draw. */
  undrawn?: string;
}

/** Which frame a film shows at that time, and what to say of it. A film that has ended stays on its last. */
export function filmAt(film: Film, time: number): { frame: number; ended: boolean; overruled: boolean } {
  const frame = Math.max(
    0,
    film.times.findLastIndex((at) => at <= time),
  );
  const [from, to] = [film.times[frame], film.times[frame + 1] ?? -1];
  return { frame, ended: to < 0, overruled: film.overruled.some((at) => from <= at && at < to) };
}
