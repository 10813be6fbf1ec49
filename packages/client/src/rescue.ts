// What would have saved an episode: the question and its answer.

import type { Observation } from "@elsewise/gym";
import * as z from "zod";
import { goalSchema, type Query, querySchema } from "./query.ts";

export const rescueQuerySchema = z.strictObject({
  episode: z.int().min(0),
  /** One goal on `return`. Without `by` or `past`, it is to get half way to the run's better episodes. */
  goals: z
    .array(goalSchema)
    .refine(([goal, ...others]) => goal?.outcome === "return" && others.length === 0, {
      message: 'a query about an episode needs one goal, on "return"',
    })
    .refine(([goal]) => goal?.direction === "up" || goal?.direction === "down", {
      message: 'the return can only go "up" or "down"',
    }),
  /** The most steps at which the agent may be overruled. The default is 10. */
  max_changes: z.int().min(0).max(1000).optional(),
  /** The version of the policy that plays. The default is the one that played the episode. */
  policy: z.int().min(0).optional(),
  seed: z.int().min(0).optional(),
  timeout_ms: z.int().min(1).max(600_000).optional(),
});

export type RescueQuery = z.infer<typeof rescueQuerySchema>;

export function isRescueQuery(query: Query | RescueQuery): query is RescueQuery {
  return (query as Partial<RescueQuery> | null)?.episode !== undefined;
}

/** Either kind of query. Not a union, whose errors would name the faults of both. */
export const anyQuerySchema: z.ZodType<Query | RescueQuery> = z.any().transform((query, context) => {
  const result = (isRescueQuery(query) ? rescueQuerySchema : querySchema).safeParse(query);
  if (result.success) return result.data;
  context.issues.push(...(result.error.issues as z.core.$ZodRawIssue[]));
  return z.NEVER;
});

/** An action in the shape of the action space. */
export type NestedAction = Observation;

/** A `time` counts the steps of the episode from 0. A `step` is the run's own number for a recorded one. */
interface RescueProvenance {
  episode: number;
  method: "rescue";
  /** The episode as it was, in the simulator's own rewards. */
  before: { return: number; steps: number };
  /** The return that counts as saving it. */
  needed: number;
  tried: {
    rollouts: number;
    steps: number;
    /** The earliest time from which something was tried. */
    earliest: number;
    /** The return that came nearest. */
    best_return: number;
  };
  seed: number;
  /** `null` for an agent from outside the run. */
  policy_version: number | null;
  /** The search was cut short by `timeout_ms`. */
  timed_out?: true;
  text: string;
}

export interface Rescue extends RescueProvenance {
  found: true;
  /** From that step, these actions lead to the episode's end. */
  path: { from: number; actions: NestedAction[] };
  /** Where the path is not what the agent prefers. */
  overruled: { time: number; action: NestedAction; instead_of: NestedAction }[];
  /** The time at which the path begins. Nothing that was tried from any later time saves the episode. */
  point_of_no_return: number;
  after: { return: number; steps: number };
  /** How often the episode is saved by small variations of the rescue, and by random changes of the same size. */
  luck: Luck;
  /** In a team's run. `path`, `overruled`, the times and `policy_version` are then those of the agent that it names. */
  team?: TeamMove;
}

/** Who had to act otherwise, and the first of its moves that is not the recorded one. */
export interface TeamMove {
  agent: string;
  /** That agent's run, its episode and step there, and the step's time. */
  run: string;
  episode: number;
  step: number;
  time: number;
  /** How often the environment had been stepped, by any agent. */
  turn: number;
  action: NestedAction;
  /** What it did. */
  instead_of: NestedAction;
}

export interface Luck {
  /** `cause`: variations hold, and random changes do not. `any`: random changes do as well. `luck`: few of either do. */
  verdict: "cause" | "any" | "luck";
  variations: { saved: number; tried: number };
  random: { saved: number; tried: number };
}

export interface NoRescue extends RescueProvenance {
  found: false;
  reason: string;
}

export type RescueAnswer = Rescue | NoRescue;
