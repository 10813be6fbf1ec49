// A run's spec in its domain's own words.

import type { RunSpec } from "@elsewise/client";
import type { Scene } from "@elsewise/gym";
import { scenes } from "./scenes.ts";

export function sceneOf({ env_id = "", observation_space }: RunSpec): Scene | undefined {
  return scenes.find((scene) => scene.matches(env_id, observation_space));
}

export function namedSpec(spec: RunSpec): RunSpec {
  const scene = sceneOf(spec);
  if (!scene) return spec;
  const action_space = spec.action_space && scene.nameActions(spec.action_space);
  return { ...spec, observation_space: scene.nameObservations(spec.observation_space), action_space };
}
