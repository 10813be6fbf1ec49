// What the page shows is all in the address's fragment, so that every view has a link. The token never stays there.

import { cell } from "./cell.ts";
import { checked, KEYS, type Route } from "./links.ts";
import { offerToken } from "./token.ts";

export { parsed, wholeIn } from "./links.ts";
export type Patch = { [K in keyof Route]?: string | number };

/** The parts of the last link that could not be read. */
export const damaged = cell<string[]>([]);
export const route = cell(read());

let pending: ReturnType<typeof setTimeout> | undefined;
addEventListener("hashchange", () => {
  clearTimeout(pending);
  route.set(read());
});

function read(): Route {
  const given = new URLSearchParams(`${location.hash.slice(1)}&${location.search.slice(1)}`);
  const found: Route = Object.fromEntries(KEYS.flatMap((key) => (given.get(key) ? [[key, given.get(key)]] : [])));
  offerToken(given.get("token") ?? "");
  if (given.has("token") || location.search) history.replaceState(null, "", location.pathname + fragmentOf(found));
  const link = checked(found);
  damaged.set(link.damaged);
  return link.sound;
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
  const old = route.get();
  const changes = (key: keyof Route): boolean => key in patch && String(patch[key]) !== String(old[key]);
  // An answer belongs to its question, and edits to their step.
  const lapsed = {
    ...((["step", "mode", "ask", "rescue"] as const).some(changes) && { answer: undefined, pick: undefined }),
    ...(changes("step") && { edit: undefined }),
  };
  const entries = Object.entries({ ...old, ...lapsed, ...patch }).filter(([, value]) => value !== undefined);
  route.set(Object.fromEntries(entries.map(([key, value]) => [key, String(value)])));
  clearTimeout(pending);
  const { hash } = location;
  pending = setTimeout(() => {
    // A link may just have been followed, whose `hashchange` is still to come.
    if (location.hash === hash) history.replaceState(null, "", fragmentOf(route.get()));
  }, 150);
}
