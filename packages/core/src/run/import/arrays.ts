// Sorts a recording's arrays by what they are, with one row for each step.

import type { NumericArray } from "@elsewise/gym";
import { lineUp } from "./line-up.ts";
import type { Sorted } from "./sorted.ts";
import { fold, IDENTIFIERS, partOf, type Role, roleOf, SINGLE } from "./roles.ts";
import {
  type ImportOptions,
  listed,
  readWhole,
  type Recording,
  refuse,
  rowWidth,
  shapeText,
  type Source,
  takeFrom,
} from "./source.ts";
import { categoriesOf } from "./words.ts";

/** An array that is small enough to hold whole. */
export interface Loaded extends Source {
  values: NumericArray;
  width: number;
}

/** What the actions that were taken show of their space. */
export interface Extent {
  whole: boolean;
  /** For each factor, the least choice and one more than the greatest. Zero is always a choice. */
  starts: number[];
  ends: number[];
}

export interface Arrays {
  rows: number;
  /** How many environments take turns in the rows. */
  environments: number;
  /** The rows that the arrays' very layout shows to be the last of an episode. */
  cuts: number[];
  /** One for each leaf, by its key. The key is empty when there is no Dict. */
  observations: Map<string, Source>;
  next: Map<string, Source>;
  columns: Partial<Record<Role, Loaded>>;
  outcomes: Loaded[];
  captions?: (string | null)[];
  featureNames?: string[];
  actionNames?: string[];
  extent?: Extent;
  ignored: string[];
  notes: string[];
  isText: boolean;
  place: Recording["place"];
}

export async function sortArrays(recording: Recording, options: ImportOptions): Promise<Arrays> {
  const sorted = sortSources(recording, options);
  const { observations, next, roles, own, ignored, notes } = sorted;
  const namesFor = async (role: Role, given?: string[]): Promise<string[] | undefined> => {
    const source = roles.get(role);
    roles.delete(role);
    return given ?? (source && (await textsOf(source)).map(String));
  };
  const featureNames = await namesFor("feature_names", options.featureNames);
  const actionNames = await namesFor("action_names", options.actionNames);
  const actions = roles.get("actions");
  if (actions?.dtype === "text" && !actions.fault) roles.set("actions", await asCategories(actions));

  const { rows, environments, cuts, rowOf } = await lineUp(sorted, options);
  const captions = roles.get("captions");
  roles.delete("captions");
  const arrays: Arrays = {
    ...{ rows, environments, cuts, observations, next, featureNames, actionNames, ignored, notes },
    ...{ columns: {}, outcomes: [], isText: recording.isText ?? false },
    captions: captions && (await textsOf(captions)).map((caption) => caption || null),
    place: (row) => recording.place(rowOf(row)),
  };
  for (const [role, source] of roles) {
    const words = Object.values(source.features?.find(({ labels }) => labels)?.labels ?? {});
    if (words.length > 0 && role !== "actions") refuse(`${source.name} must hold numbers, but has "${words[0]}"`);
    arrays.columns[role] = await load(source, SINGLE.includes(role));
  }
  for (const source of own) arrays.outcomes.push(await load(source, true));
  return arrays;
}

function sortSources({ sources, notes }: Recording, options: ImportOptions): Sorted {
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
    // A second way to tell the same rows apart, such as "agent_id" beside "agent_index", adds nothing.
    const isSpare = rival && whole !== "episodes" && IDENTIFIERS.includes(whole);
    if (rival && !isSpare) refuse(`both ${rival.name} and ${source.name} would be the ${role}: remove or rename one`);
    if (leaves) leaves.set(part ?? "", source);
    else if (whole && whole !== "unused" && !isSpare) roles.set(whole, source);
    else if (source.name !== "") ignored.push(source.name);
  }
  if (observations.size === 0) refuse(`there are no observations, only ${listed(names)}`);
  return { observations, next, roles, own, ignored, notes };
}

async function load(source: Source, single: boolean): Promise<Loaded> {
  const width = rowWidth(source);
  if (single && width > 1)
    refuse(`${source.name} needs one value a step, but has the shape ${shapeText(source.shape)}`);
  return { ...source, width, values: await readWhole(source) };
}

function textsOf(source: Source): Promise<(string | null)[]> {
  return source.texts?.() ?? refuse(source.fault ?? `${source.name} must hold text`);
}

async function asCategories(source: Source): Promise<Source> {
  const texts = await textsOf(source);
  const { name, shape } = source;
  const { values, labels } = categoriesOf(texts, texts.length) ?? refuse(`${name} holds too many different words`);
  return { name, shape, dtype: "float64", features: [{ name, labels }], read: () => takeFrom(values) };
}
