// Failures that a user can act on: one line that names the cause and the value received.

import type * as z from "zod";

export type ErrorCode =
  "bad_input" | "not_found" | "not_ready" | "limit" | "unauthorised" | "cancelled" | "unavailable" | "internal";

export class ElsewiseError extends Error {
  override readonly name = "ElsewiseError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Parses outside data. `what` names it in the error, as in "query 3". */
export function parse<T>(schema: z.ZodType<T>, data: unknown, what: string): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const [{ path, message, code }] = result.error.issues;
  const value = path.reduce<unknown>((inner, key) => (inner as Record<PropertyKey, unknown> | undefined)?.[key], data);
  const where = path.length > 0 ? ` at ${path.map(String).join(".")}` : "";
  const received = code === "unrecognized_keys" || value === undefined ? "" : ` (got ${preview(value)})`;
  throw new ElsewiseError("bad_input", `${what}${where}: ${message}${received}`);
}

function preview(value: unknown): string {
  if (ArrayBuffer.isView(value)) return `${value.byteLength} bytes`;
  const text = typeof value === "object" || typeof value === "string" ? JSON.stringify(value) : String(value);
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}
