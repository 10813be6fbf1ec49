// The names and types of a run's columns. Each keeps the type that it first had, so that all segments agree.

import { ElsewiseError, type Outputs, OUTPUT_NAMES, type Steps } from "@elsewise/client";
import { ARRAYS, type DType, type Layout, type NumericArray } from "@elsewise/gym";
import { type Field, widthOf } from "./arrow.ts";

export const COLUMN_OF = {
  episodes: "episode",
  times: "time",
  policies: "policy",
  terminations: "terminated",
  truncations: "truncated",
  actions: "action",
  rewards: "reward",
  seeds: "seed",
} as const;

export const TEXT_COLUMN_OF = { captions: "caption", starts: "start", turns: "turn" } as const;
export const TEXTS = Object.keys(TEXT_COLUMN_OF) as (keyof typeof TEXT_COLUMN_OF)[];

export const CUSTOM = "custom.";
const MOST_CUSTOM = 1024;

export function leafColumn(kind: "observation" | "final", { leaves }: Layout, index: number): string {
  const { name } = leaves[index];
  // The key "a.b" and the key "b" within "a" have the same name.
  const repeated = leaves.findIndex((leaf) => leaf.name === name) !== index;
  return `${kind}${name && `.${name}`}${repeated ? `#${index}` : ""}`;
}

/** The fields that every run of this layout has. */
export function baseFields(layout: Layout): Field[] {
  const single = (dtype: DType, ...names: string[]): Field[] => names.map((name) => ({ name, dtype, shape: [] }));
  const leaves = (kind: "observation" | "final"): Field[] =>
    layout.leaves.map(({ dtype, shape }, i) => ({
      name: leafColumn(kind, layout, i),
      dtype,
      shape,
      ...(kind === "final" && { sparse: true }),
    }));
  return [
    ...single("uint32", "step", "episode", "time", "policy"),
    ...single("bool", "terminated", "truncated"),
    ...single("float64", "reward"),
    { name: "caption", dtype: "text", shape: [] },
    ...leaves("observation"),
    ...leaves("final"),
  ];
}

function fitsFloat32(values: NumericArray): boolean {
  return values instanceof Float32Array || values.BYTES_PER_ELEMENT <= 2;
}

/** The batch with its outputs in the run's types. Columns that are new to the run are added to `fields`. */
export function conform(steps: Steps, fields: Map<string, Field>): Steps {
  const added: Field[] = [];
  const fit = (name: string, values: NumericArray, dtype: DType): NumericArray => {
    const width = values.length / steps.count;
    let field = fields.get(name);
    if (!field) added.push((field = { name, dtype, shape: width > 1 ? [width] : [] }));
    if (widthOf(field) !== width) {
      throw new ElsewiseError("bad_input", `${name} has ${width} values a step, but this run has ${widthOf(field)}`);
    }
    const Type = ARRAYS[field.dtype as DType];
    if (values instanceof Type) return values;
    return name === "mask" ? Uint8Array.from(values, (legal) => Number(legal !== 0)) : new Type(values);
  };
  const outputs: Outputs = {};
  for (const name of OUTPUT_NAMES) {
    const values = steps.outputs[name];
    const dtype = name === "mask" ? "bool" : values && fitsFloat32(values) ? "float32" : "float64";
    if (values) outputs[name] = fit(name, values, dtype);
  }
  if (steps.actions) fit("action", steps.actions, "float64");
  if (steps.seeds) fit("seed", steps.seeds, "float64");
  for (const key of TEXTS) {
    const name = TEXT_COLUMN_OF[key];
    if (steps[key] && !fields.has(name)) added.push({ name, dtype: "text", shape: [] });
  }
  if (Object.hasOwn(steps.custom, "__proto__"))
    throw new ElsewiseError("bad_input", "no outcome may be named __proto__");
  for (const name in steps.custom) fit(CUSTOM + name, steps.custom[name], "float64");
  if (added.length > 0) {
    const custom = [...fields.values(), ...added].filter(({ name }) => name.startsWith(CUSTOM)).length;
    if (custom > MOST_CUSTOM) {
      throw new ElsewiseError("bad_input", `a run holds at most ${MOST_CUSTOM} custom outcomes, not ${custom}`);
    }
    for (const field of added) fields.set(field.name, field);
  }
  return { ...steps, outputs };
}
