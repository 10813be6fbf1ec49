// What the recording says is possible for the elements outside grids.

import type { Random } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import { type Dependence, learnDependence } from "./dependence.ts";
import { elementsOf, scaled } from "./elements.ts";
import { searchOver, vectorSearch } from "./neighbours.ts";
import { poseOf, stepsIn, strideOf } from "./pose.ts";
import { type Relation, relationsOf } from "./relations.ts";
import { reachOf, Vicinity } from "./vicinity.ts";

export interface VectorRules {
  /** Over the elements in the order of `Library.vector`, without those that follow. */
  relations: Relation[];
  /** An edit must end within this odiff of a recorded frame. */
  reach: number;
  /** So must its pose, by itself. `order` is that of the rows in its k-d tree. */
  pose?: { positions: number[]; reach: number; order: Uint32Array };
  /** Present for a wide vector. */
  dependence?: Dependence;
}

/** A reach is the distance within which this share of real frames, or poses, have one of another episode. */
const [REACH_SHARE, POSE_SHARE] = [0.985, 0.8];

export function learnVectorRules(library: Library, random: Random): VectorRules {
  const elements = elementsOf(library);
  const rows = library.usualRows();
  const dependence = learnDependence(library, elements, rows);
  const [frame, u] = [library.frame(0), new Float64Array(elements.length)];
  const leaders = [...elements.keys()].filter((i) => !dependence?.followers.includes(i));
  // Arithmetic on the ids of three or more categories means nothing.
  const varying = leaders.filter((i) => {
    const { low, high, categorical, levels } = elements[i];
    return low < high && (!categorical || levels?.length === 2);
  });
  const binary = new Set(leaders.filter((i) => elements[i].levels?.length === 2));
  const rowAt = (i: number): Float64Array => scaled(elements, library.frame(rows[i], frame), u);
  const relations = relationsOf(rows.length, rowAt, varying, binary);

  const steps = library.vector.length > 0 ? stepsIn(library, rows) : [];
  const positions = poseOf(
    leaders.map((i) => elements[i]),
    steps,
  );
  // A steady gait leaves small gaps between episodes, though one action can change the velocities by much more.
  const stride = positions.length > 0 ? strideOf(library, library.vector, steps, REACH_SHARE) : 0;
  const reach = reachOf(library, vectorSearch(library), rows, REACH_SHARE, random, stride);
  if (positions.length === 0) return { relations, reach, ...(dependence && { dependence }) };
  const { search, order } = searchOver(library, positions);
  const pose = { positions, order, reach: reachOf(library, search, rows, POSE_SHARE, random) };
  return { relations, reach, pose, ...(dependence && { dependence }) };
}

/** That of poses, if there is one, and then that of whole vectors. */
export function vicinitiesOf(library: Library, { reach, pose }: VectorRules): Vicinity[] {
  const whole = new Vicinity(library, library.vector, vectorSearch(library), reach);
  if (!pose) return [whole];
  const { search } = searchOver(library, pose.positions, pose.order);
  return [new Vicinity(library, pose.positions, search, pose.reach), whole];
}
