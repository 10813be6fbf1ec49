// Finds what a user named.

import { ElsewiseError } from "@elsewise/client";

const MOST_LISTED = 12;

/** Whether a user who gives that name may mean this one. */
export function isCalled(name: string, given: string): boolean {
  const plain = (text: string): string => text.normalize("NFKC").trim().toLowerCase();
  return plain(name) === plain(given);
}

/** The item of that name, in any letter case if only one matches. */
export function named<T extends { name: string }>(items: readonly T[], name: string, what: string): T {
  const exact = items.find((item) => item.name === name);
  if (exact) return exact;
  const alike = items.filter((item) => isCalled(item.name, name));
  if (alike.length === 1) return alike[0];
  const known = items.slice(0, MOST_LISTED).map((item) => JSON.stringify(item.name));
  const more = items.length > MOST_LISTED ? `, and ${items.length - MOST_LISTED} more` : "";
  const choices = items.length > 0 ? `choose from ${known.join(", ")}${more}` : "there are none";
  throw new ElsewiseError("bad_input", `unknown ${what} ${JSON.stringify(name)}: ${choices}`);
}
