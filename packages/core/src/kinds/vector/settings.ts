// How hard the editors of vectors try.

export const VECTOR_SETTINGS = {
  /** Step lengths tried for each unit when growing. More finds a nearer first answer, for more screening. */
  lengths: 8,
  /** Each of those is this share of the one before. Lower reaches smaller changes, with wider gaps between them. */
  lengthRatio: 0.66,
  /** Ways from a recorded frame back towards the origin. More finds sparser answers, for more screening. */
  waysBack: 3,
  /** Recorded frames near an answer that are tried as its new anchor. Each costs a share of a k-d tree search. */
  anchors: 3,
  /** An anchor is the nearest of about so many rows. More finds better ones among many features, in more time. */
  effort: 500,
  /** About the most ways to grow the origin, unless that leaves a unit under two lengths. The trade is that of `lengths`. */
  firstGrowths: 192,
  /** Amounts tried when shrinking each change. More lands nearer to the goal's edge, for more screening. */
  cuts: 5,
  /** Tries at giving up some of one change for another. More escapes poor first answers, for more screening. */
  trades: 16,
  /** Changed units that one round shrinks. It bounds a round's work on wide vectors, which then need more rounds. */
  units: 12,
};

export type VectorSettings = typeof VECTOR_SETTINGS;
