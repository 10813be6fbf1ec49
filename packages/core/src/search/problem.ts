// One query, made ready for a search.

import type { Frame, Random } from "@elsewise/gym";
import type { Editors } from "../kinds/rules.ts";
import type { Library } from "../library/library.ts";
import type { Neighbour } from "../library/nearest.ts";
import type { Calibration } from "../model/calibration.ts";
import type { FrameList } from "../library/batched.ts";
import type { Constraints } from "./constraints.ts";
import type { Latent, Point } from "./latent.ts";
import type { Target } from "./goals.ts";

/** What one snapshot gives every search. */
export interface Knowledge {
  library: Library;
  latent: Latent;
  /** Labels each frame from 0, if it looks recorded, to 1, if it looks edited. */
  detect?: Latent["encode"];
  editors: Editors;
  /** Whether a frame keeps the environment's own rules, where those are known. */
  isLawful?(frame: Frame): boolean;
  calibration: Calibration;
  /** The natural size of each label. */
  scales: number[];
  /** How far from the recording the elements outside grids may go. */
  reach: number;
}

export interface Problem extends Knowledge {
  origin: Frame;
  /** The origin in the latent space. */
  home: Point;
  /** The origin's labels: by the witness, else as recorded, else by the model. */
  before: Float64Array;
  target: Target;
  constraints: Constraints;
  /** Gives the labels of frames. */
  witness?: (frames: FrameList) => Promise<Float64Array>;
  /** The witness is another version of the policy than the one that the library describes. */
  otherPolicy: boolean;
  /** Replace the method's own. */
  weights: Record<string, number>;
  toward?: Frame;
  random: Random;
  /** True once the time is up. Throws if the query has been cancelled. */
  isOver(): boolean;
  /** Every point that the search has visited, if anyone wants to know. */
  path?: Float32Array[];
}

/**
 * Nearest unlike neighbours: the `k` recorded frames nearest to the origin that come within `shortfall` of the goals
 * and, within `leeway`, keep the constraints on elements outside grids.
 */
export function neighboursOf(
  { library, origin, target, constraints }: Problem,
  k: number,
  leeway = Infinity,
  shortfall = 0,
): Neighbour[] {
  const { row: meets, box } = target.filter(library.cases.labels, library.schema.width, shortfall);
  if (constraints.rules.length === 0 || leeway === Infinity) return library.nearest(origin, k, { row: meets, box });
  const frame = origin.slice();
  const keeps = (row: number): boolean =>
    constraints.excess(library.frame(row, frame), library.vector, library.metric) <= leeway;
  return library.nearest(origin, k, { row: (row) => meets(row) && keeps(row), box });
}
