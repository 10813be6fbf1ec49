// How a recorded episode is started again: by its seed, or by winding back the generator that was read in training.

import { ElsewiseError, parse } from "@elsewise/client";
import * as z from "zod";
import type { StoredSteps } from "../run/reader.ts";

const hex = z.string().regex(/^[\da-f]{1,256}$/);
/** NumPy's PCG64: its state and increment, whether half of a draw is left over, and that half. */
const generator = z.tuple([hex, hex, z.int().min(0).max(1), z.uint32()]);

export const startSchema = z.object({
  /** The arguments of its reset. */
  seed: z.int().min(0).optional(),
  options: z.record(z.string(), z.unknown()).optional(),
  /** The environment's generator just after this reset, and just after its last. */
  after: generator.optional(),
  before: generator.optional(),
  /** What the generator was last seeded with, at this reset or an earlier one. Alone, a seed too large for `seed`. */
  seeded: hex.optional(),
  /** Atari's state just after this reset, deflated, and how the wrappers around it made episodes and rewards. */
  emulator: z.object({ state: z.base64(), one_life: z.boolean(), clips_rewards: z.boolean() }).optional(),
  /** The frame that fills a new stack. */
  padding: z.array(z.unknown()).optional(),
  /** The actions were clipped to the environment's bounds, or passed as doubles. */
  clip: z.literal(true).optional(),
  doubles: z.literal(true).optional(),
  /** Why the generator could not be read. */
  unknown: z.string().optional(),
});

/** What starts an episode again. A worker gets it as it is. */
export interface Start extends z.infer<typeof startSchema> {
  /** Which to take of the states from which a reset arrives at `after`. */
  pick?: number;
  /** With `emulator`, whose state has no screen: the bytes of the episode's first observation, in base 64. */
  first?: string;
  /** In a team's run: whose episode it is, and each agent's recorded moves. */
  seat?: { agent: string; moves: Record<string, number[][]> };
}

const MOST_PICKS = 32;

export const WOUND_BACK_LIMITS =
  "An episode from training can be started again if the simulator has the same settings and wrappers, and if its " +
  "reset depends on nothing but np_random or Atari's emulator: not on earlier episodes or global generators";

export function startOf({ seeds, starts }: StoredSteps, row: number): Start | undefined {
  if (seeds && !Number.isNaN(seeds[row])) return { seed: seeds[row] };
  if (!starts?.[row]) return undefined;
  try {
    return parse(startSchema, JSON.parse(starts[row]), "its start");
  } catch (error) {
    return { unknown: `the record of its start is damaged (${(error as Error).message})` };
  }
}

/** Adds what a worker needs of the episode's first step. */
export async function withFirstScreen(start: Start, read: () => Promise<StoredSteps>): Promise<Start> {
  if (!start.emulator) return start;
  const [{ buffer, byteOffset, byteLength }] = (await read()).observations;
  return { ...start, first: Buffer.from(buffer, byteOffset, byteLength).toString("base64") };
}

/** The part of an episode that says how it began. */
interface Started {
  number: number;
  start?: Start;
}

export function canStart(start: Start | undefined): boolean {
  return start?.after !== undefined || start?.seed !== undefined || start?.seeded !== undefined;
}

export function checkStart({ start, number }: Started): Start {
  if (start && canStart(start)) return start;
  const why = start?.unknown ?? "the run does not have its seed, or the state of its generator";
  throw new ElsewiseError("bad_input", `episode ${number} cannot be played again: ${why}`);
}

export function isWoundBack({ start }: Started): boolean {
  return start?.after !== undefined;
}

/** The first `pick` that reproduces the recording, or else 0. */
export async function pickStart<E extends Started>(
  episode: E,
  reproduces: (tried: E) => Promise<boolean>,
): Promise<number> {
  if (episode.start?.emulator) return 0;
  for (let pick = 0; pick < MOST_PICKS; pick++) {
    const start = { ...episode.start, pick };
    try {
      if (await reproduces({ ...episode, start })) return pick;
    } catch (error) {
      if (!(error instanceof ElsewiseError) || error.code !== "bad_input") throw error;
      // The worker has no further state to offer. The first one's replay will show what differs.
      if (pick > 0) break;
      throw new ElsewiseError(
        "bad_input",
        `episode ${episode.number} cannot be played again: ${error.message}. ${WOUND_BACK_LIMITS}`,
      );
    }
  }
  return 0;
}
