// What the page shows is all in the address's fragment, so that every view has a link. The token never stays there.

import type * as z from "zod";
import { cell } from "./cell.ts";

const KEYS = [
  "run",
  "view",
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
] as const;
export type Route = Partial<Record<(typeof KEYS)[number], string>>;
export type Patch = { [K in keyof Route]?: string | number };

/** Kept for this origin alone, port included, so that a link opened in another tab needs none. */
export const token = cell(localStorage.getItem("elsewise.token") ?? "");
export const route = cell(read());

let pending: ReturnType<typeof setTimeout> | undefined;
addEventListener("hashchange", () => {
  clearTimeout(pending);
  route.set(read());
});

export function keepToken(value: string): void {
  localStorage.setItem("elsewise.token", value);
  token.set(value);
}

function read(): Route {
  const given = new URLSearchParams(`${location.hash.slice(1)}&${location.search.slice(1)}`);
  const found: Route = Object.fromEntries(KEYS.flatMap((key) => (given.get(key) ? [[key, given.get(key)]] : [])));
  if (given.has("token")) keepToken(given.get("token") ?? "");
  if (given.has("token") || location.search) history.replaceState(null, "", location.pathname + fragmentOf(found));
  return found;
}

export function fragmentOf(patch: Patch): string {
  const pairs = KEYS.flatMap((key) => (patch[key] === undefined ? [] : [[key, String(patch[key])]]));
  return `#${new URLSearchParams(pairs)}`;
}

/** Another view of this run. The moment and the question come along. */
export function linkTo(view: string | undefined, patch: Patch = {}): string {
  const { run, step, ask } = route.get();
  return fragmentOf({ run, step, ask, view, ...patch });
}

/** Changes the view in place. The address follows after a pause, because browsers limit how often it may change. */
export function amend(patch: Patch): void {
  const entries = Object.entries({ ...route.get(), ...patch }).filter(([, value]) => value !== undefined);
  route.set(Object.fromEntries(entries.map(([key, value]) => [key, String(value)])));
  clearTimeout(pending);
  pending = setTimeout(() => history.replaceState(null, "", fragmentOf(route.get())), 150);
}

export function wholeIn(text: string | undefined): number | undefined {
  return /^\d{1,15}$/.test(text ?? "") ? Number(text) : undefined;
}

/** A part of the route that holds JSON. Nothing, if a link was cut short or mistyped. */
export function parsed<T>(schema: z.ZodType<T>, text: string | undefined): T | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ""));
  } catch {
    return undefined;
  }
}
