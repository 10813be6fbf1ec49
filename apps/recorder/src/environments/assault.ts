// The Assault scenario on the stand-in game, learned by PPO through the StarCraft II bridge.

import { ASSAULT, ROSTER } from "@elsewise/env-sc2-bridge";
import { sc2Environment } from "../sc2/environment.ts";
import type { Demo } from "./environment.ts";

export const assault: Demo = {
  ...sc2Environment(ASSAULT, true),
  about: [
    "Assault, on the stand-in game for StarCraft II: PPO learns to destroy the enemy's CommandCenter.",
    "Units are friendly (+), enemy (-) or neutral (·). Destroying a Barracks or Factory brings reinforcements.",
    `${ROSTER.map(({ mark, name }) => `${mark} ${name}`).join(", ")}.`,
  ].join("\n"),
};
