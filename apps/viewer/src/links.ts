// The parts of a link, and how to tell one that was cut short or mistyped.

import { answerIdSchema, goalSchema, questionSchema, rescueQuerySchema } from "@elsewise/client";
import * as z from "zod";

/** An answer comes before its question, so that no cut leaves a whole question without it. */
export const KEYS = [
  "run",
  "view",
  "answer",
  "pick",
  "step",
  "mode",
  "ask",
  "edit",
  "scope",
  "further",
  "sort",
  "order",
  "page",
  "of",
  "watch",
  "rescue",
  "agent",
  "against",
] as const;
export type Route = Partial<Record<(typeof KEYS)[number], string>>;

export const MOST_WATCHES = 16;

export const watchesSchema = z
  .array(
    z.object({
      goal: goalSchema,
      when: z.object({ outcome: z.string(), side: z.enum(["above", "below"]), level: z.number() }).optional(),
      seconds: z.number().min(0.01),
    }),
  )
  .max(MOST_WATCHES);
export type Watch = z.infer<typeof watchesSchema>[number];

interface Part {
  noun: string;
  isSound(text: string, route: Route): boolean;
}

const json = (noun: string, schema: z.ZodType): Part => ({
  noun,
  isSound: (text) => parsed(schema, text) !== undefined,
});
const whole = (noun: string): Part => ({ noun, isSound: (text) => wholeIn(text) !== undefined });

const PARTS: { [K in keyof Route]: Part } = {
  answer: {
    noun: "answer",
    isSound: (text, { step, mode, ask, rescue }) =>
      Boolean(rescue || (step && mode && ask)) &&
      text.split("-").every((id) => id === "" || answerIdSchema.safeParse(id).success),
  },
  pick: whole("choice of answer"),
  step: whole("step"),
  mode: { noun: "mode", isSound: (text) => ["explain", "compare", "edit", "why"].includes(text) },
  ask: json("question", questionSchema),
  edit: { noun: "edits", isSound: (text) => editsIn(text) !== undefined },
  page: whole("page"),
  watch: json("standing questions", watchesSchema),
  rescue: json("question", rescueQuerySchema),
};

/** What can be used of a route, and the names of the parts that cannot. */
export function checked(route: Route): { sound: Route; damaged: string[] } {
  const broken = KEYS.filter((key) => route[key] !== undefined && PARTS[key]?.isSound(route[key], route) === false);
  // The answer to what is left of a question would pass for the link's own.
  const isLost = broken.some((key) => ["answer", "step", "ask", "rescue"].includes(key));
  const dropped: string[] = isLost ? [...broken, "answer", "pick", "mode", "rescue"] : broken;
  return {
    sound: Object.fromEntries(Object.entries(route).filter(([key]) => !dropped.includes(key))),
    damaged: broken.map((key) => PARTS[key]?.noun ?? key),
  };
}

export function wholeIn(text: string | undefined): number | undefined {
  return /^\d{1,15}$/.test(text ?? "") ? Number(text) : undefined;
}

/** Nothing, unless the text is JSON that fits the schema. */
export function parsed<T>(schema: z.ZodType<T>, text: string | undefined): T | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ""));
  } catch {
    return undefined;
  }
}

export type Values = [position: number, value: number][];

/** `(position_value*…)`. The brackets show where a link was cut short, and one without any is read too. */
export function editsText(values: Values): string | undefined {
  return values.length > 0 ? `(${values.map((pair) => pair.join("_")).join("*")})` : undefined;
}

export function editsIn(text: string): Values | undefined {
  const pairs = (/^\((.*)\)$/.exec(text)?.[1] ?? text).split("*").map((pair) => /^(\d+)_(.+)$/.exec(pair));
  const values: Values = pairs.map((pair) => [Number(pair?.[1]), Number(pair?.[2])]);
  return values.flat().every(Number.isFinite) ? values : undefined;
}
