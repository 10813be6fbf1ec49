// Gives a run its environment's picture and words.

import type { Scene } from "@elsewise/gym";
import type { RunSpec } from "./steps.ts";

export function sceneFor({ env_id = "", observation_space }: RunSpec, scenes: readonly Scene[]): Scene | undefined {
  return scenes.find((scene) => scene.matches(env_id, observation_space));
}

/** The spec with its scene's names wherever the user gave none. */
export function withSceneNames(spec: RunSpec, scenes: readonly Scene[]): RunSpec {
  const scene = sceneFor(spec, scenes);
  if (!scene) return spec;
  const action_space = spec.action_space && scene.nameActions(spec.action_space);
  return { ...spec, observation_space: scene.nameObservations(spec.observation_space), action_space };
}
