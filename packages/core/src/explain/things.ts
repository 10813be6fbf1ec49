// The things that move on a run's screens, and the user's names for them.

import { type Change, ElsewiseError } from "@elsewise/client";
import type { ScreenRules } from "../kinds/image/rules.ts";
import { named } from "../library/names.ts";
import type { Digest } from "../model/snapshot.ts";
import { readThingNames, writeThingNames } from "../run/thing-names.ts";

export interface ScreenThing {
  /** What it is called until it has a name. */
  description: string;
  name?: string;
  part: string;
  /** In pixels. */
  height: number;
  width: number;
  /** The share of the steps that show one. */
  share: number;
}

export async function thingsOf(folder: string, { rules }: Digest): Promise<ScreenThing[]> {
  const names = await readThingNames(folder);
  return ((rules.image ?? []) as ScreenRules[]).flatMap(({ part, movers }) =>
    movers.map(({ name: description, height, width, share }) => {
      return { description, name: names.get(description), part, height, width, share };
    }),
  );
}

/** Each pair is a thing's description, or its number from 1, and a noun. An empty noun takes its name away. */
export async function nameThings(folder: string, digest: Digest, pairs: [string, string][]): Promise<void> {
  const things = (await thingsOf(folder, digest)).map(({ description }) => ({ name: description }));
  if (things.length === 0) throw new ElsewiseError("bad_input", `nothing moves by itself on a screen of ${folder}`);
  const names = await readThingNames(folder);
  for (const [which, given] of pairs) {
    const { name: description } = things[Number(which) - 1] ?? named(things, which.replace(/^the /i, ""), "thing");
    const noun = given.trim().replace(/^(the|an?) /i, "");
    if (noun) names.set(description, noun);
    else names.delete(description);
  }
  await writeThingNames(folder, names);
}

/** The names are read for each answer, so that a running server follows them. */
export async function withThingNames(folder: string, changes: Change[]): Promise<Change[]> {
  if (!changes.some((change) => "from_path" in change || "to_path" in change)) return changes;
  const names = await readThingNames(folder);
  return changes.map((change) => ({ ...change, name: names.get(change.name) ?? change.name }));
}
