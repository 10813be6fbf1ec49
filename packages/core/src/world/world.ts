// The world says which edits of an observation could occur, and repairs those that nearly could.

import type { Frame, Layout } from "@elsewise/gym";
import type { Edit } from "../library/edit.ts";

/** What is possible around one observation. */
export interface World {
  /** Asked about hundreds of edits a round, so it must be quick. */
  allows(edit: Edit): boolean;
  /** The edit moved towards one that could occur. */
  repair(edit: Edit): Edit;
  /**
   * A slower look, for a source in another process, at the few edits that are about to be judged. Each comes back as it
   * is if it could occur, as another edit if the source has completed it, or as undefined.
   */
  review?(edits: Reviewed[]): Promise<(Edit | undefined)[]>;
}

export interface Reviewed {
  edit: Edit;
  /** It has been recorded, or a simulator has shown it. */
  real: boolean;
}

/** The observation that a query asks about. */
export interface Origin {
  layout: Layout;
  origin: Frame;
  /** Absent when the query gave an observation. */
  step?: number;
}

/** What one source knows. With `replaces`, it knows all that is possible, and weaker sources only repair. */
export type Knowledge = Partial<World> & { replaces?: boolean };

/** A simulator, a predicate or an adapter's rules. It gives nothing for an origin that it cannot speak for. */
export type WorldSource = (origin: Origin) => Knowledge | undefined | Promise<Knowledge | undefined>;

/** An edit must satisfy every source. They come strongest first, and the strongest has the last word on a repair. */
export function worldOf(sources: readonly Knowledge[]): World {
  const complete = sources.findIndex(({ replaces }) => replaces);
  const judges = (complete < 0 ? sources : sources.slice(0, complete + 1)).toReversed();
  const reviews = judges.flatMap(({ review }, i) => (review ? heldTo(judges.slice(i + 1), review) : []));
  return {
    allows: (edit) => judges.every(({ allows }) => allows?.(edit) ?? true),
    repair: (edit) => sources.reduceRight((rough, { repair }) => repair?.(rough) ?? rough, edit),
    ...(reviews.length > 0 && { review: (edits) => reviewedBy(reviews, edits) }),
  };
}

/** What a source completes is taken as real from then on, so the quick tests of the stronger sources see it here. */
function heldTo(stronger: Knowledge[], review: Required<World>["review"]): Required<World>["review"] {
  const holds = (edit: Edit): boolean => stronger.every(({ allows }) => allows?.(edit) ?? true);
  return async (edits) =>
    (await review(edits)).map((edit, i) => (edit && (edit === edits[i].edit || holds(edit)) ? edit : undefined));
}

/** The first source that refuses or completes an edit decides. A completed edit is a new one, and is reviewed anew. */
async function reviewedBy(reviews: Required<World>["review"][], edits: Reviewed[]): Promise<(Edit | undefined)[]> {
  const results: (Edit | undefined)[] = edits.map(({ edit }) => edit);
  for (const review of reviews) {
    const open = [...edits.keys()].filter((i) => results[i] === edits[i].edit);
    if (open.length === 0) break;
    const reviewed = await review(open.map((i) => edits[i]));
    open.forEach((i, rank) => (results[i] = reviewed[rank]));
  }
  return results;
}
