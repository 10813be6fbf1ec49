// The environment ids of StarCraft II runs, which pick their scene.

export const ID_PREFIX = "StarCraftII/";

export function envIdOf(mapName: string | undefined): string {
  return ID_PREFIX + (mapName || "unknown map");
}
