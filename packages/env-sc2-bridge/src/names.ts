// Names that users choose among, and the ids of runs. It loads nothing, so that a command line can use it.

export const RACES = ["Terran", "Zerg", "Protoss", "Random"] as const;
export const DIFFICULTIES = [
  "VeryEasy",
  "Easy",
  "Medium",
  "MediumHard",
  "Hard",
  "Harder",
  "VeryHard",
  "CheatVision",
  "CheatMoney",
  "CheatInsane",
] as const;

/** An environment id picks the scene. */
export const ID_PREFIX = "StarCraftII/";

export function envIdOf(mapName: string | undefined): string {
  return ID_PREFIX + (mapName || "unknown map");
}
