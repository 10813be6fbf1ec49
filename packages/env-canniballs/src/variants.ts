// The variants of the game, and the codes of its native observation.

export const BALLS = ["walker", "bouncer", "chaser"] as const;
export type BallKind = (typeof BALLS)[number];
export type Kind = BallKind | "empty" | "wall" | "food" | "player";

export interface Variant {
  /** The side of the board, with its wall. */
  size: number;
  food: number;
  foodRespawns: boolean;
  /** Of walkers, bouncers and chasers. */
  counts: [number, number, number];
  strengths: [number, number, number];
}

export const VARIANTS = {
  "Easy-12x12": { size: 12, food: 2, foodRespawns: true, counts: [2, 1, 1], strengths: [1, 2, 3] },
  "Medium-12x12": { size: 12, food: 4, foodRespawns: false, counts: [3, 2, 1], strengths: [2, 4, 5] },
  "Hard-12x12": { size: 12, food: 2, foodRespawns: false, counts: [2, 1, 1], strengths: [2, 4, 5] },
  "Easy-22x22": { size: 22, food: 3, foodRespawns: true, counts: [4, 3, 2], strengths: [1, 2, 3] },
  "Easy-42x42": { size: 42, food: 3, foodRespawns: true, counts: [4, 3, 2], strengths: [1, 2, 3] },
} satisfies Record<string, Variant>;

export type VariantName = keyof typeof VARIANTS;

export const STEP_LIMIT = 300;

export const CODES: Record<Kind, [type: number, colour: number]> = {
  empty: [0, 0],
  wall: [2, 7],
  food: [7, 4],
  walker: [6, 2],
  bouncer: [6, 6],
  chaser: [6, 1],
  player: [11, 3],
};

/** Every ball that the variant starts with, in the order in which they move. */
export function ballsOf({ counts, strengths }: Variant): { kind: BallKind; strength: number }[] {
  return BALLS.flatMap((kind, i) => Array.from({ length: counts[i] }, () => ({ kind, strength: strengths[i] })));
}

export function isBorder(size: number, x: number, y: number): boolean {
  return x === 0 || y === 0 || x === size - 1 || y === size - 1;
}
