// The strongest source of the world: a simulator whose state can be set. It is put in the state that an edit shows,
// computes the features that follow from the others, and says whether anything could stand there.

import { cast, type Frame, frameAt, locate } from "@elsewise/gym";
import { Canvas, type Edit, editBetween } from "../library/edit.ts";
import type { Library } from "../library/library.ts";
import { featuresOf } from "../library/profile.ts";
import { isClose } from "../simulator/matching.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { Standing, Trajectory } from "../simulator/types.ts";
import type { WorldSource } from "./world.ts";

type Limits = Omit<Standing, "ended">;

/** Real bodies sink into the floor and press past their joints' limits a little. So many recorded frames show how far. */
const SAMPLE = 256;
/** An edit may do so as far as this share of them does, or as the query itself. */
const USUAL = 0.99;

const usualLimits = new WeakMap<Simulator, Promise<Limits>>();

/** `from` is a step that the simulator can go back to. It lends whatever an observation hides. */
export function simulatorSource(simulator: Simulator, library: Library, from: number): WorldSource {
  const show = (frames: Frame[]): Promise<Trajectory[]> =>
    simulator.run(frames.map((observation) => ({ from, observation, observe: "last" })));
  const limitsOf = (): Promise<Limits> => {
    const limits = usualLimits.get(simulator) ?? limitsIn(library, show);
    usualLimits.set(simulator, limits);
    limits.catch(() => usualLimits.delete(simulator));
    return limits;
  };

  return async ({ layout, origin }) => {
    if (!simulator.canSetState) return undefined;
    const [usual, [home]] = await Promise.all([limitsOf(), show([origin])]);
    if (!home.standing || home.standing.ended) return undefined;
    const overlap = Math.max(usual.overlap, home.standing.overlap);
    const overreach = Math.max(usual.overreach, home.standing.overreach);
    const shownHome = frameAt(layout, home.observations, 0);
    const ranges = rangesOf(library);
    const canvas = new Canvas(origin);

    const completed = (edit: Edit, { standing, observations }: Trajectory): Edit | undefined => {
      if (!standing || standing.ended || standing.overlap > overlap || standing.overreach > overreach) return undefined;
      const wanted = canvas.show(edit);
      // A step leaves derived features slightly behind the state. The query's own lag is kept, so that what an edit
      // does not touch stays as it was.
      const frame = frameAt(layout, observations, 0).map((shown, at) => {
        const value = origin[at] + (shown - shownHome[at]);
        return isClose(value, wanted[at]) ? wanted[at] : cast(locate(layout, at).leaf.dtype, value);
      });
      return frame.every((value, at) => value === wanted[at]) ? edit : editBetween(origin, frame);
    };
    return {
      replaces: true,
      // A simulator takes any speed, but the agent has met only some.
      allows: ({ at, to }) =>
        at.every((position, i) => to[i] >= ranges[position].low && to[i] <= ranges[position].high),
      async review(edits) {
        const open = edits.filter(({ real }) => !real).map(({ edit }) => edit);
        const shown = await show(open.map((edit) => canvas.show(edit).slice()));
        return edits.map(({ edit, real }) => (real ? edit : completed(edit, shown[open.indexOf(edit)])));
      },
    };
  };
}

async function limitsIn(library: Library, show: (frames: Frame[]) => Promise<Trajectory[]>): Promise<Limits> {
  const count = Math.min(SAMPLE, library.count);
  const shown = await show(
    Array.from({ length: count }, (_, i) => library.frame(Math.floor((i * library.count) / count))),
  );
  const usual = (key: keyof Limits): number =>
    Float64Array.from(shown, ({ standing }) => standing?.[key] ?? 0).sort()[Math.floor(USUAL * (count - 1))];
  return { overlap: usual("overlap"), overreach: usual("overreach") };
}

/** The recorded range at each position of a frame. */
export function rangesOf({ layout, cases }: Library): Record<"low" | "high", number>[] {
  return layout.leaves.flatMap((leaf, i) =>
    Array.from(featuresOf(layout, leaf), (feature) => cases.profile[i][feature]),
  );
}
