// The Assault scenario on the stand-in game, learned by PPO through the StarCraft II bridge.

import { ASSAULT } from "@elsewise/env-sc2-bridge";
import { sc2Environment } from "../sc2/environment.ts";
import type { Environment } from "./environment.ts";

export const assault: Environment = sc2Environment(ASSAULT, true);
