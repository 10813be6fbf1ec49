// Other ends to an episode, for observations of any kind: parts of what came before a recorded step that meets the
// goals take the place of the same parts here. A lag is a number of steps before the present.

import { cast, type Frame, type Layout, locate } from "@elsewise/gym";
import { amend, distanceOf, type Edit, editBetween, hashOf, NO_EDIT, only } from "../../library/edit.ts";
import { grouped } from "../../library/grouped.ts";
import { mix } from "../../library/hash.ts";
import type { Library } from "../../library/library.ts";
import type { History } from "../editor.ts";
import { comesAndGoesAsUsual } from "./entrances.ts";
import { couldBegin, oddMoves, rowsBack } from "./steps.ts";
import { substitutesIn } from "./substitutes.ts";

/** By lag: the edit of that step's observation. */
type Splice = Map<number, Edit>;

/** Splices with one label, and about one cost, are a family: the failure of one speaks against the rest. */
type Labelled = [label: string, splice: Splice];

/** So many recorded steps lend their past: those that are most like the present. */
const NEIGHBOURS = 24;
/** A drift towards a neighbour goes these shares of the way. */
const DRIFTS = [0.125, 0.25, 0.5, 0.75, 1];

/** `frames` end with the present, and `whole` says that they begin with the episode. A row with slack meets the goals. */
export function splicedHistories(
  library: Library,
  frames: Frame[],
  whole: boolean,
  slackOf: (row: number) => number,
  isPossible: (frame: Frame) => boolean,
): History[][] {
  const own = frames.toReversed();
  const wanted = new Set(library.usualRows().filter((row) => slackOf(row) >= 0));
  const neighbours = library.nearest(own[0], NEIGHBOURS, { row: (row) => wanted.has(row) });
  const splices = new Map<number, Labelled>();
  const add = ([label, splice]: Labelled): void => {
    const key = [...splice].reduce((hash, [lag, edit]) => mix(mix(hash, lag), hashOf(edit)), 0);
    if (splice.size > 0 && !splices.has(key)) splices.set(key, [label, splice]);
  };
  const pasts = neighbours.map(({ row }) =>
    rowsBack(library, row, own.length - Number(!whole)).map((earlier) => library.frame(earlier)),
  );
  for (const leaf of library.leavesOf("grid")) {
    for (const edits of substitutesIn(library.layout.leaves[leaf], own, pasts))
      add(["substitute", new Map([...edits.entries()].filter(([, edit]) => edit.at.length > 0))]);
  }
  for (const past of pasts) {
    const differences = past.map((frame, lag) => editBetween(own[lag], frame));
    [...partsOf(library, own, differences), ...driftsTo(library, own, differences)].forEach(add);
  }

  const usual: number[] = [];
  const oddInto = (lag: number): number => (usual[lag] ??= oddMoves(library, own[lag + 1], own[lag]).length);
  const framesOf = (splice: Splice): Frame[] | undefined => {
    const oldest = Math.max(...splice.keys());
    const shown = own.slice(0, oldest + 2).map((frame, lag) => applied(frame, splice.get(lag)));
    if (![...splice.keys()].every((lag) => isPossible(shown[lag]))) return undefined;
    if (oldest === own.length - 1 && !couldBegin(library, shown[oldest])) return undefined;
    for (let lag = shown.length - 2; lag >= 0; lag--) {
      const changed = [lag, lag + 1].flatMap((each) => splice.get(each)?.at ?? []);
      if (changed.length === 0) continue;
      if (!comesAndGoesAsUsual(library, [shown[lag + 1], shown[lag]], [own[lag + 1], own[lag]])) return undefined;
      const odd = oddMoves(library, shown[lag + 1], shown[lag]);
      if (odd.some((position) => changed.includes(position)) || (odd.length > 0 && odd.length > oddInto(lag)))
        return undefined;
    }
    return shown.slice(0, oldest + 1).reverse();
  };
  const historyOf = (splice: Splice): History => ({
    cost: [...splice].reduce((sum, [lag, edit]) => sum + distanceOf(library.metric, own[lag], edit), 0),
    frames: () => framesOf(splice),
    smaller: () => lessOneFeature(library, splice).map(historyOf),
  });
  const histories = [...splices.values()].map(([label, splice]) => ({ label, ...historyOf(splice) }));
  return [...grouped(histories, ({ label, cost }) => `${label} ${Math.round(Math.log2(cost))}`).values()];
}

/** Each feature, and all at once: over each run of steps in which they differ, and over all. */
function* partsOf({ layout }: Library, own: Frame[], differences: Edit[]): Generator<Labelled> {
  const features = new Set(differences.flatMap(({ at }) => at.map((position) => featureOf(layout, position))));
  for (const part of [...features, "all"]) {
    const edits = differences.map((edit) => only(edit, (at) => part === "all" || featureOf(layout, at) === part));
    const all: Splice = new Map();
    let run: Splice = new Map();
    for (const [lag, edit] of [...edits, NO_EDIT].entries()) {
      if (edit.at.length > 0) for (const splice of [all, run]) splice.set(lag, edit);
      else if (run.size > 0) {
        const label = `${part} from ${Math.round(Math.log2(lag))}`;
        for (const splice of [run, lasting(own, run)]) yield [label, splice];
        run = new Map();
      }
    }
    yield [part, all];
  }
}

function lessOneFeature({ layout }: Library, splice: Splice): Splice[] {
  const features = new Set([...splice.values()].flatMap(({ at }) => at.map((position) => featureOf(layout, position))));
  if (features.size < 2) return [];
  return [...features].map((feature) => {
    const rest = [...splice].map(
      ([lag, edit]) => [lag, only(edit, (at) => featureOf(layout, at) !== feature)] as const,
    );
    return new Map(rest.filter(([, edit]) => edit.at.length > 0));
  });
}

function featureOf(layout: Layout, position: number): string {
  const { leaf, feature } = locate(layout, position);
  return `${leaf.offset} ${feature}`;
}

/** The oldest change of a run, through all the steps around it in which those elements keep their values. */
function lasting(own: Frame[], run: Splice): Splice {
  const lag = Math.max(...run.keys());
  const edit = run.get(lag) as Edit;
  const holds = (other: number): boolean => edit.at.every((position) => own[other]?.[position] === own[lag][position]);
  let latest = lag;
  while (holds(latest - 1)) latest--;
  const splice: Splice = new Map();
  for (let other = latest; holds(other); other++) splice.set(other, edit);
  return splice;
}

/** Over the last 1, 2, 4 … steps, the observations move evenly from their own towards the neighbour's. */
function* driftsTo({ layout, cases }: Library, own: Frame[], differences: Edit[]): Generator<Labelled> {
  const between = (from: number, to: number, position: number, share: number): number => {
    const { leaf, feature } = locate(layout, position);
    const { levels, whole } = cases.profile[layout.leaves.indexOf(leaf)][feature];
    if (levels) return share < 0.5 ? from : to;
    const value = from + share * (to - from);
    return cast(leaf.dtype, whole ? Math.round(value) : value);
  };
  for (let length = 1; length <= Math.min(32, differences.length); length *= 2) {
    for (const drift of DRIFTS) {
      const splice: Splice = new Map();
      differences.slice(0, length).forEach(({ at, to }, lag) => {
        const share = drift * (1 - lag / length);
        const values = at.map((position, i) => between(own[lag][position], to[i], position, share));
        const edit = amend(own[lag], NO_EDIT, at, values);
        if (edit.at.length > 0) splice.set(lag, edit);
      });
      yield [`drift for ${length}`, splice];
    }
  }
}

function applied(frame: Frame, edit: Edit | undefined): Frame {
  if (!edit) return frame;
  const result = frame.slice();
  edit.at.forEach((position, i) => (result[position] = edit.to[i]));
  return result;
}
