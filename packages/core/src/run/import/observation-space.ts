// The observation space that a recording's arrays imply.

import { parse, spaceSchema } from "@elsewise/client";
import { box, type Box, type DType, isFloat, layoutOf, type Space } from "@elsewise/gym";
import type { Arrays } from "./arrays.ts";
import { fold } from "./roles.ts";
import { type ImportOptions, listed, refuse, type Source } from "./source.ts";

export function observationSpace(arrays: Arrays, options: ImportOptions): Space {
  const entries = [...arrays.observations].map(([key, source]): [string, Box] => [key, boxOf(source, key, options)]);
  const boxes = entries.map(([, inner]) => inner);
  const space: Space = entries[0][0] === "" ? boxes[0] : { type: "Dict", entries };
  parse(spaceSchema, space, "the observations");
  const { leaves } = layoutOf(space);
  const names = arrays.featureNames?.map((name) => name.trim());
  const features = leaves.flatMap((leaf) => leaf.features);
  if (names && names.length !== features.length) {
    const hint =
      leaves.some(({ grid }) => grid) && !options.channels ? ". If layers come first, add --channels first" : "";
    refuse(`there are ${names.length} feature names for ${features.length} features or layers${hint}`);
  }

  const unmatched = new Set(options.categorical?.map(fold));
  // Without this word, a grid of small whole numbers is recognised as one of ids.
  const amounts = unmatched.delete("none");
  for (const { name } of arrays.outcomes) unmatched.delete(fold(name));
  const chosen = new Set(options.categorical?.map(fold));
  let position = 0;
  leaves.forEach((leaf, i) => {
    const described = leaf.features.map((feature, j) => {
      const name = names?.[position] ?? feature.name;
      const matches = [name, leaf.name || "observations", String(position++)]
        .map(fold)
        .filter((key) => chosen.has(key));
      for (const key of matches) unmatched.delete(key);
      const stated = matches.length > 0 || (amounts && leaf.grid);
      return { ...boxes[i].features?.[j], name, ...(stated && { categorical: matches.length > 0 }) };
    });
    if (names || described.some((feature) => "categorical" in feature)) boxes[i].features = described;
  });
  const unknown = options.categorical?.find((name) => unmatched.has(fold(name)));
  if (unknown)
    refuse(`"${unknown}" cannot be categorical: it is none of ${listed(names ?? features.map(({ name }) => name))}`);
  return space;
}

function boxOf({ name, dtype, shape: [, ...shape], features }: Source, key: string, { channels }: ImportOptions): Box {
  if (dtype === "text") refuse(`${name} holds text, not numbers`);
  // One whole number for each step is the number of a state, as in FrozenLake.
  if (shape.length === 0 && !isFloat(dtype)) features = [{ ...features?.[0], name: key || name, categorical: true }];
  else if (shape.length === 0 && features) features = [{ ...features[0], name: key || name }];
  return box(shape, {
    dtype: dtype as DType,
    ...(shape.length > 2 && channels && { channels }),
    ...(features && { features }),
  });
}
