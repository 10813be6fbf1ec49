// The built-in adapters. A run gets the first that matches it.

import { scene as canniballs, variantScenes } from "@elsewise/env-canniballs/scene";
import { scene as cartPole } from "@elsewise/env-cartpole/scene";
import { assaultScene, scene as starCraft } from "@elsewise/env-sc2-bridge/scene";
import type { Scene } from "@elsewise/gym";

export const scenes: Scene[] = [cartPole, ...variantScenes, canniballs, assaultScene, starCraft];
