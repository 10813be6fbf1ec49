// Gives a space a scene's names and words, without overruling the user's.

import type { Space } from "./space.ts";
import type { Feature } from "./vocabulary.ts";

/** `features` has one entry for each feature or layer of the space. A Dict or Tuple is returned as it is. */
export function nameFeatures(space: Space, features: Feature[]): Space {
  if (space.type === "Dict" || space.type === "Tuple") return space;
  const named = features.map((feature, i) => {
    const { name = feature.name, ...own } = space.features?.[i] ?? {};
    // A layout's own numbering is nobody's name.
    return { ...feature, ...own, name: /^(layer|feature) \d+$/.test(name) ? feature.name : name };
  });
  return { ...space, features: named };
}
