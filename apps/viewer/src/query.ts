// From the form's question to what the server is asked.

import { type MethodName, METHODS, type Query, type Question } from "@elsewise/client";

export const PUBLISHED_METHODS: MethodName[] = METHODS.filter((method) => method !== "auto");

/**
 * A method as published takes no constraints, asks no agent and has no alternatives. The form keeps those settings
 * out of sight, for when the question is an ordinary one again.
 */
export function queryOf(question: Question, step: number): Query {
  if (!question.raw) return { ...question, step };
  const { goals, raw, weights, toward, style, seed, timeout_ms } = question;
  return { goals, raw, method: methodOf(question), weights, toward, style, seed, timeout_ms, step };
}

export function methodOf({ raw, method = "auto" }: Question): MethodName {
  return raw && !PUBLISHED_METHODS.includes(method) ? "gradient" : method;
}
