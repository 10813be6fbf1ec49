// The stand-in game's Assault scenario: its field and its units. Ids and names are the real game's; strengths are not.

import { ENEMY, NEUTRAL, SELF } from "../protocol/codes.ts";

export const MAP_NAME = "Assault (stand-in)";
/** The side of the square field, in world units. */
export const FIELD = 64;
/** Positions are fixed-point numbers, with this many steps to a world unit. */
export const GRAIN = 32;

export interface Kind {
  id: number;
  name: string;
  /** Its letter in pictures. */
  mark: string;
  /** Whose it can be. */
  sides: number[];
  /** The field never has two. */
  unique?: boolean;
  radius: number;
  health: number;
  armoured: boolean;
  /** Game loops to move one world unit. Absent for what never moves. */
  pace?: number;
  /** Damage a shot against light and armoured targets, the range from rim to rim, and game loops between shots. */
  weapon?: { light: number; armoured: number; range: number; reload: number };
  /** The score for destroying it. */
  bounty: number;
  /** Destroying it frees these for the player. */
  frees?: { kind: Kind; count: number };
}

export const MARINE: Kind = {
  id: 48,
  name: "Marine",
  mark: "m",
  sides: [SELF, ENEMY],
  radius: 1,
  health: 45,
  armoured: false,
  pace: 2,
  weapon: { light: 6, armoured: 4, range: 8, reload: 4 },
  bounty: 1,
};
export const MARAUDER: Kind = {
  id: 51,
  name: "Marauder",
  mark: "M",
  sides: [SELF],
  radius: 1.5,
  health: 125,
  armoured: true,
  pace: 2,
  weapon: { light: 8, armoured: 22, range: 8, reload: 8 },
  bounty: 0,
};
export const TANK: Kind = {
  id: 33,
  name: "SiegeTank",
  mark: "T",
  sides: [SELF],
  radius: 2,
  health: 175,
  armoured: true,
  pace: 2,
  weapon: { light: 18, armoured: 34, range: 11, reload: 8 },
  bounty: 0,
};
export const HELLION: Kind = {
  id: 53,
  name: "Hellion",
  mark: "H",
  sides: [ENEMY],
  radius: 1.5,
  health: 90,
  armoured: false,
  pace: 2,
  weapon: { light: 16, armoured: 7, range: 5, reload: 8 },
  bounty: 2,
};
export const EMPLACEMENT: Kind = {
  id: 32,
  name: "SiegeTankSieged",
  mark: "S",
  sides: [ENEMY],
  radius: 2,
  health: 175,
  armoured: true,
  weapon: { light: 24, armoured: 40, range: 13, reload: 12 },
  bounty: 3,
};
export const BARRACKS: Kind = {
  id: 21,
  name: "Barracks",
  mark: "B",
  sides: [NEUTRAL],
  unique: true,
  radius: 2.9,
  health: 120,
  armoured: true,
  bounty: 3,
  frees: { kind: MARINE, count: 3 },
};
export const FACTORY: Kind = {
  id: 27,
  name: "Factory",
  mark: "F",
  sides: [NEUTRAL],
  unique: true,
  radius: 2.9,
  health: 120,
  armoured: true,
  bounty: 3,
  frees: { kind: TANK, count: 2 },
};
export const POST: Kind = {
  id: 18,
  name: "CommandCenter",
  mark: "C",
  sides: [ENEMY],
  unique: true,
  radius: 3.9,
  health: 600,
  armoured: true,
  bounty: 15,
};
export const ROCK: Kind = {
  id: 370,
  name: "DestructibleRock4x4",
  mark: "#",
  sides: [NEUTRAL],
  radius: 2.5,
  health: 2000,
  armoured: true,
  bounty: 0,
};

export const ROSTER = [MARINE, MARAUDER, TANK, HELLION, EMPLACEMENT, BARRACKS, FACTORY, POST, ROCK];
