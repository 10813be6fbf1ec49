// One query, made ready for a search.

import { ElsewiseError } from "@elsewise/client";
import type { Frame, Random } from "@elsewise/gym";
import type { Editor } from "../kinds/editor.ts";
import type { Edit } from "../library/edit.ts";
import type { Library } from "../library/library.ts";
import type { Calibration } from "../model/calibration.ts";
import type { Latent, Point } from "../model/latent.ts";
import type { Recall } from "../model/past/recall.ts";
import type { Place } from "../simulator/path.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { World } from "../world/world.ts";
import type { Candidate } from "./candidate.ts";
import type { Neighbours } from "./neighbours.ts";
import type { Question } from "./question.ts";

export interface Problem extends Question {
  /** Gives a row of outcomes for each edit of the origin. */
  agent?: (edits: Edit[]) => Promise<Float64Array>;
  /** The version that the answer is about. Only its own recorded outcomes are evidence. */
  policy: number | null;
  world: World;
  /** The same without what the recording teaches. */
  rules: World;
  simulation?: Simulation;
  /** For an agent with memory: the step, and the last observations before it, oldest first. */
  recent?: Recent;
  screener: Screener;
  /** Absent while the run has none. Then the agent gives every outcome that the goals name. */
  model?: Guide;
  /** The natural size of each outcome. */
  scales: number[];
  /** The library and the model describe another version of the policy than the one that is asked. */
  otherPolicy: boolean;
  /** That policy's own outcomes for some of the library's rows, if it differs too much for the model to speak for it. */
  relabelled?: Float64Array;
  library: Library;
  neighbours: Neighbours;
  editors: Editor[];
  random: Random;
  /** True once the time is up, so ask only before work that would then be left out. Throws if the query has been cancelled. */
  isOver(): boolean;
  /** The same moment with other goals or constraints, and with its random numbers started again. */
  with(changes: Partial<Pick<Question, "goals" | "constraints">>): Problem;
}

/** Each is rows × outcomes. `errors` has the expected absolute error of each. */
export type Expected = Record<"y" | "errors", Float64Array>;

export interface Screener {
  /** The outcomes are NaN for a candidate that it has no opinion of. */
  expect(problem: Problem, candidates: Candidate[]): Promise<Expected>;
  /** It is the agent's own word, and so can be believed. */
  exact: boolean;
}

export interface Recent {
  step?: number;
  frames: Frame[];
  /** They go back to the start of the episode. */
  whole: boolean;
}

/** The simulator, as one search uses it. */
export interface Simulation {
  simulator: Simulator;
  /** The query's step, if it gave one that can be played again. */
  place?: Place;
  /** That step, or else some other that can. */
  from: number;
}

/** The joint VAE, as one search uses it. */
export interface Guide extends Recall {
  /** The origin in the latent space. */
  home: Point;
  /** Scores each frame from 0, if it looks recorded, to 1, if it looks edited. */
  detect?: Latent["encode"];
  calibration: Calibration;
}

/** For the work that cannot be done without the model. */
export function modelOf({ model }: Pick<Problem, "model">): Guide {
  if (!model) throw new ElsewiseError("not_ready", "that needs the model, and the run has none yet");
  return model;
}
