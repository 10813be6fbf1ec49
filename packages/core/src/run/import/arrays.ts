// Sorts a recording's arrays by what they are, and checks that they have the same rows.

import type { NumericArray } from "@elsewise/gym";
import { widthOf } from "../arrow.ts";
import { fold, partOf, type Role, roleOf } from "./roles.ts";
import { type ImportOptions, listed, type Recording, refuse, shapeText, type Source } from "./source.ts";

/** An array that is small enough to hold whole. */
export interface Loaded extends Source {
  values: NumericArray;
  width: number;
}

export interface Arrays {
  rows: number;
  /** How many environments take turns in the rows. */
  environments: number;
  /** One for each leaf, by its key. The key is empty when there is no Dict. */
  observations: Map<string, Source>;
  next: Map<string, Source>;
  columns: Partial<Record<Role, Loaded>>;
  outcomes: Loaded[];
  captions?: (string | null)[];
  featureNames?: string[];
  actionNames?: string[];
  ignored: string[];
  place: Recording["place"];
}

const SINGLE: Role[] = [
  "rewards",
  "terminations",
  "truncations",
  "dones",
  "episode_starts",
  "episodes",
  "policies",
  "seeds",
  "value",
];

export async function sortArrays({ sources, place }: Recording, options: ImportOptions): Promise<Arrays> {
  const names = sources.map(({ name }) => name);
  const own = (options.outcomes ?? []).map(
    (name) =>
      sources.find((source) => fold(source.name) === fold(name)) ??
      refuse(`there is no outcome "${name}" among ${listed(names)}`),
  );
  const [observations, next] = [new Map<string, Source>(), new Map<string, Source>()];
  const roles = new Map<Role, Source>();
  const ignored: string[] = [];
  for (const source of sources.filter((source) => !own.includes(source))) {
    const whole = roleOf(source.name);
    const { role, part } = whole ? { role: whole, part: "" } : (partOf(source.name) ?? {});
    const leaves = role === "observations" ? observations : role === "next_observations" ? next : undefined;
    const rival = leaves ? (leaves.get(part ?? "") ?? leaves.get("")) : whole && roles.get(whole);
    if (rival) refuse(`both ${rival.name} and ${source.name} would be the ${role}: remove or rename one`);
    if (leaves) leaves.set(part ?? "", source);
    else if (whole && whole !== "unused") roles.set(whole, source);
    else if (source.name !== "") ignored.push(source.name);
  }
  const [first] = observations.values();
  if (!first) refuse(`there are no observations, only ${listed(names)}`);

  const [namesSource, captions] = [roles.get("feature_names"), roles.get("captions")];
  const actionNames = roles.get("action_names");
  roles.delete("feature_names");
  roles.delete("action_names");
  const seeds = roles.get("seeds");
  // Many files note the seed of the whole experiment under this name.
  if (seeds && (seeds.fault || seeds.dtype === "text" || seeds.shape[0] !== first.shape[0])) {
    roles.delete("seeds");
    ignored.push(`${seeds.name} (it needs one number for each step)`);
  }
  const all = [...observations.values(), ...next.values(), ...roles.values(), ...own];
  for (const source of all) {
    const { name, shape, fault } = source;
    if (fault) refuse(fault);
    if (!shape[0] || shape.includes(0)) refuse(`${name} has the shape ${shapeText(shape)}, which holds no steps`);
    if (shape[0] !== first.shape[0]) refuse(`${name} has ${shape[0]} rows, but ${first.name} has ${first.shape[0]}`);
  }
  const environments = environmentsOf(all, roles, first);
  for (const source of environments ? all : [])
    source.shape = [source.shape[0] * source.shape[1], ...source.shape.slice(2)];

  const load = async (source: Source, single: boolean): Promise<Loaded> => {
    const width = widthOf({ shape: source.shape.slice(1) });
    if (single && width > 1)
      refuse(`${source.name} needs one value a step, but has the shape ${shapeText(source.shape)}`);
    return { ...source, width, values: await source.take(widthOf(source)) };
  };
  const textsOf = (source: Source): Promise<(string | null)[]> =>
    source.texts?.() ?? refuse(source.fault ?? `${source.name} must hold text`);
  const arrays: Arrays = {
    ...{ rows: first.shape[0], environments: environments ?? 1, observations, next, ignored, place },
    ...{ columns: {}, outcomes: [] },
    featureNames: options.featureNames ?? (namesSource && (await textsOf(namesSource)).map(String)),
    actionNames: options.actionNames ?? (actionNames && (await textsOf(actionNames)).map(String)),
    captions: captions && (await textsOf(captions)).map((caption) => caption || null),
  };
  roles.delete("captions");
  for (const [role, source] of roles) {
    const words = Object.values(source.features?.find(({ labels }) => labels)?.labels ?? {});
    if (words.length > 0) refuse(`${source.name} must hold numbers, but has "${words[0]}"`);
    arrays.columns[role] = await load(source, SINGLE.includes(role));
  }
  for (const source of own) arrays.outcomes.push(await load(source, true));
  return arrays;
}

/**
 * The buffers of Stable-Baselines3 are shaped (steps, environments, …). With one environment, that differs from
 * columns of shape (N, 1) only in the extra axis that actions, or vectors of observations, then have.
 */
function environmentsOf(all: Source[], roles: Map<Role, Source>, observations: Source): number | undefined {
  const singles = SINGLE.flatMap((role) => roles.get(role) ?? []);
  const count = singles[0]?.shape[1];
  if (count === undefined || all.some(({ shape }) => shape[1] !== count)) return undefined;
  const deep = [roles.get("actions"), observations].some((source) => source?.shape.length === 3);
  return deep || (count > 1 && observations.shape.length > 2) ? count : undefined;
}
