// What a method can trade: mostly a nearer answer against time and calls to the agent.
// `npm run bench -- settings` measures what each is worth, and docs/reference/figures.md has the result.

import { KIND_SETTINGS } from "../kinds/index.ts";

export const SETTINGS = {
  // The budget.
  /** Goes on after the first answer, for as long as it gets nearer. */
  refines: true,
  /** The most observations that one search asks the agent about. More helps where the model is poor. */
  agentBudget: 250,
  /** The most in one round. More needs fewer rounds, and wastes more calls. */
  roundQuota: 48,
  /** The most rounds. More lets an answer with many changes shed them, and bounds the time less. */
  rounds: 14,
  /** An answer is far when it costs this many times the recording's reach. Lower looks harder at more queries. */
  far: 2,
  /** Rounds without progress that end the search for a far answer. More finds nearer answers, in more time. */
  farStalls: 4,
  /** What each further changed element adds to the cost, as a share of the odiff, up to double. More changes fewer. */
  crowding: 0.06,

  // The model's screening.
  /** Without it, candidates are drawn at random, which takes many times the calls. */
  screening: true,
  /** Nothing is asked that has less chance than this of being the best of its round. Lower asks about longer shots. */
  worthAsking: 0.02,
  /** How many expected errors the model's prediction is blurred by. More asks about more near misses. */
  doubt: 1.5,
  /** The model misleads once it has been this many times further off than it expected. Lower goes random sooner. */
  misled: 8,
  /** Without the agent: the share of the strangest edit's predicted change that is not believed. More is safer and further. */
  strangeShare: 0.5,

  // The proposers.
  /** Recorded frames that the first round takes parts of. More finds a nearer start, for more screening. */
  neighbours: 4,
  /** The same for a far answer, from each of four bands of frames that nearly meet the goals. */
  farNeighbours: 12,
  /** They are chosen from about so many rows. More finds nearer ones among many features, in more time. */
  farEffort: 2000,
  /** The width of such a band, as a share of the change that was asked for. */
  nearMiss: 0.15,
  /** The most ways to grow an edit in a round. More tries more places on a grid, for more screening. */
  growths: 1024,
  /** After the first round, a vector grows only in so many of the directions that did best. More finds other answers, for more screening. */
  directions: 8,
  /** Rounds after the first in which near misses are grown, for a far answer. More finds other answers, in more time. */
  growingRounds: 3,
  /** Other far answers that each round shrinks beside the best. More escapes a poor first answer, for more screening. */
  rivals: 2,
  /** Hopeful but impossible edits that a round repairs. Each costs a search of the recording. */
  repairs: 12,
  /** About the most steps of the simulator that a rewind takes. More finds nearer paths, in more time. */
  rewindSteps: 1200,
  /** The most steps that it goes back at first. More reaches further, and each rollout takes longer. */
  rewindDepth: 8,
  /** Recorded steps that meet the goals that it also goes back from. Each may cost a replay of its episode. */
  rewindNeighbours: 2,

  ...KIND_SETTINGS,
};

export type Settings = typeof SETTINGS;
