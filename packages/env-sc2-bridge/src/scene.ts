// The pictures, words and rules of StarCraft II screens. Safe to import in a browser.

import type { Scene, Space } from "@elsewise/gym";
import { SCREEN_LAYERS, type ScreenLayer } from "./layers.ts";
import { envIdOf, ID_PREFIX } from "./names.ts";
import { pictureOf, textOf } from "./scene/picture.ts";
import { assaultViolations, layerViolations } from "./scene/rules.ts";
import { screenOf, sightOf } from "./scene/things.ts";
import { withUnits } from "./scene/units.ts";
import { FIELD, MAP_NAME, ROSTER } from "./stand-in/roster.ts";

/** Any map, at any resolution. */
export const scene: Scene = {
  matches: (envId, space) => (envId === "" || envId.startsWith(ID_PREFIX)) && screenOf(space) !== undefined,
  nameObservations,
  nameActions: (space) => space,
  draw: (layout, frame) => pictureOf(sightOf(layout, frame), []),
  text: (layout, frame) => textOf(sightOf(layout, frame), []),
  violations: (layout, frame) => layerViolations(sightOf(layout, frame)),
};

/** The stand-in game's Assault scenario, seen whole at one pixel a world unit. */
export const assaultScene: Scene = {
  ...scene,
  matches(envId, space) {
    const screen = screenOf(space);
    const typed = screen?.features.some(({ name }) => name === "unit_type") ?? false;
    return envId === envIdOf(MAP_NAME) && typed && screen?.grid?.width === FIELD && screen.grid.height === FIELD;
  },
  draw: (layout, frame) => pictureOf(withUnits(sightOf(layout, frame)), ROSTER),
  text: (layout, frame) => textOf(withUnits(sightOf(layout, frame)), ROSTER),
  violations: (layout, frame) => assaultViolations(withUnits(sightOf(layout, frame))),
};

/** The bridge names its own spaces. This is for layers that came by another route, with only their names. */
function nameObservations(space: Space): Space {
  if (space.type !== "Box" || !space.features) return space;
  const features = space.features.map((feature) => {
    const { categorical, labels, words } = SCREEN_LAYERS[feature.name as ScreenLayer] ?? {};
    return { ...(categorical && { categorical }), ...(labels && { labels }), ...(words && { words }), ...feature };
  });
  return { ...space, features };
}
