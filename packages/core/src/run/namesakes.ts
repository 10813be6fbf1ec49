// A name belongs to one agent. The next that asks for it gets NAME-2, then NAME-3.

import { join } from "node:path";
import { namesIn } from "./files.ts";
import { Versions } from "./versions.ts";

/** Leaves room for a number within the 200 bytes of a name. */
const STEM_BYTES = 190;

export function numbered(name: string, number: number | ""): string {
  return `${name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(STEM_BYTES)).read)}-${number}`;
}

/** The runs in the folder `runs` whose agents asked for this name and found it taken. */
export async function namesakesOf(runs: string, name: string): Promise<string[]> {
  const prefix = numbered(name, "");
  const found: string[] = [];
  for (const other of await namesIn(runs)) {
    const isNumbered = other.startsWith(prefix) && /^\d+$/.test(other.slice(prefix.length));
    if (isNumbered && (await Versions.read(join(runs, other))).name === name) found.push(other);
  }
  return found.sort((a, b) => a.length - b.length || a.localeCompare(b));
}
