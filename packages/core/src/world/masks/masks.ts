// The action mask that belongs to an edited observation, which need not be the mask of its origin.

import { ElsewiseError } from "@elsewise/client";
import type { Frame } from "@elsewise/gym";
import type { Agent, Context } from "../../agent/agent.ts";
import { Canvas, type Edit, framesOf, only } from "../../library/edit.ts";
import type { Library } from "../../library/library.ts";
import { NEGLIGIBLE } from "../../library/odiff.ts";
import { type OutcomeSchema, widthOf } from "../../library/outcomes.ts";
import type { Knowledge } from "../world.ts";
import { type MaskRule, maskRulesOf } from "./rules.ts";
import { isLegalBy } from "./tree.ts";

/** Non-zero where an action is legal, with the factors side by side. */
export type Mask = ArrayLike<number>;

/** The user's own function, which may run elsewhere. */
export type MaskFunction = (frames: Frame[]) => Mask[] | Promise<Mask[]>;

/** The agent around one origin, with each edit judged under its own mask. */
export interface MaskedAgent {
  /** Outcomes that rest on an unknown mask are NaN. */
  ask(edits: Edit[]): Promise<Float64Array>;
  /** Keeps a search to the edits whose mask is known. Absent if all are. */
  world?: Knowledge;
  /** False for a position that the mask may depend on, in a way that is not known. */
  isFree(position: number): boolean;
  /** There is such a position. */
  withholds?: boolean;
}

/** An agent is asked about so many rows to see whether it needs to be told their masks. */
const TRIAL_ROWS = 32;

const selfMasking = new WeakMap<Agent, Promise<boolean>>();

/** A mask comes from the user's function, else the agent itself, a simulator, a learned rule, or a recorded frame. */
export async function maskedAgent(
  agent: Agent,
  library: Library,
  { origin, context }: { origin: Frame; context: Context },
  given?: MaskFunction,
): Promise<MaskedAgent> {
  const { schema } = library;
  const askUnder = (edits: Edit[], masks: (Mask | undefined)[]): Promise<Float64Array> =>
    agent.ask(framesOf(origin, edits), (i) => ({
      ...context,
      episode: edits[i].episode ?? context.episode,
      past: edits[i].past,
      mask: masks[i],
    }));
  const isFree = (): boolean => true;
  if (given && schema.context.factors) {
    return { isFree, ask: async (edits) => askUnder(edits, await masksFrom(given, origin, edits, schema)) };
  }
  const rules = maskRulesOf(library);
  if (!rules)
    return {
      isFree,
      ask: (edits) =>
        askUnder(
          edits,
          edits.map(() => context.mask),
        ),
    };
  if (await masksItself(agent, library)) return { isFree, ask: (edits) => askUnder(edits, []) };

  const canvas = new Canvas(origin);
  const ruled = (edit: Edit): Mask | undefined => maskByRules(rules, schema, canvas.show(edit), edit, context.mask);
  const recorded = (edit: Edit): Mask | undefined => {
    const [{ row, distance }] = library.nearest(canvas.show(edit), 1);
    return distance < NEGLIGIBLE ? library.mask(row) : undefined;
  };
  const ask: MaskedAgent["ask"] = async (edits) => {
    const masks = edits.map((edit) => edit.mask ?? ruled(edit) ?? recorded(edit));
    const y = (await askUnder(edits, masks)).slice();
    masks.forEach((mask, row) => mask || forgetMasked(schema, y, row));
    return y;
  };
  // With no mask at the origin, there is none to keep.
  if (!context.mask) return { ask, isFree };

  const unruled = rules.filter(({ tree }) => !tree);
  const anywhere = unruled.some(({ reads }) => !reads);
  const fixed = new Set(unruled.flatMap(({ reads = [] }) => reads));
  const free = (position: number): boolean => !anywhere && !fixed.has(position);
  const world: Knowledge = {
    allows: (edit) => (edit.mask ?? ruled(edit)) !== undefined,
    repair: (edit) => (edit.at.every(free) ? edit : only(edit, free)),
  };
  return { ask, world, isFree: free, withholds: unruled.length > 0 };
}

/** The mask of `frame`, which is `edit` of a frame with the mask `base`. Undefined if the rules cannot tell. */
export function maskByRules(
  rules: MaskRule[],
  { context }: OutcomeSchema,
  frame: Frame,
  edit: Edit,
  base: Mask | undefined,
): Mask | undefined {
  if (base && edit.at.length === 0) return base;
  const mask = new Uint8Array(rules.length);
  for (const [choice, { tree, reads }] of rules.entries()) {
    const kept = base && reads && !reads.some((position) => edit.at.includes(position));
    const legal = kept ? base[choice] !== 0 : tree && isLegalBy(tree, frame);
    if (legal === undefined) return undefined;
    mask[choice] = Number(legal);
  }
  // An agent is never asked to act where it cannot.
  let end = 0;
  return (context.factors ?? []).every((size) => mask.subarray(end, (end += size)).includes(1)) ? mask : undefined;
}

async function masksFrom(
  given: MaskFunction,
  origin: Frame,
  edits: Edit[],
  { context }: OutcomeSchema,
): Promise<Mask[]> {
  const canvas = new Canvas(origin);
  const masks = await given(edits.map((edit) => canvas.show(edit).slice()));
  const width = context.factors?.reduce((a, b) => a + b);
  const misfit = edits.findIndex((_, i) => masks[i]?.length !== width);
  if (misfit < 0) return masks;
  const message = `the mask function must give ${width} values for each observation, but gave ${masks[misfit]?.length ?? "none"}`;
  throw new ElsewiseError("bad_input", message);
}

/** True if the agent says the same with and without the recorded masks: it works them out, or they do not matter to it. */
function masksItself(agent: Agent, library: Library): Promise<boolean> {
  const trial = async (): Promise<boolean> => {
    const masked = [...library.steps.keys()].filter((row) => library.mask(row)?.includes(0));
    const count = Math.min(TRIAL_ROWS, masked.length);
    if (count === 0) return false;
    const rowAt = (i: number): number => masked[Math.floor((i * masked.length) / count)];
    const frames = { count, frameAt: (i: number) => library.frame(rowAt(i)) };
    const episode = async (): Promise<Frame[]> => [];
    const told = await agent.ask(frames, (i) => ({ episode, mask: library.mask(rowAt(i)) }));
    const untold = await agent.ask(frames, () => ({ episode }));
    // A chosen action alone may have been legal by luck. Confidence counts the legal actions, so it cannot be.
    const gives = (name: RegExp): boolean =>
      library.schema.outcomes.some((outcome) => name.test(outcome.name) && Number.isFinite(told[outcome.column]));
    return (gives(/^confidence$/) || !gives(/^action/)) && told.every((value, i) => Object.is(value, untold[i]));
  };
  const known = selfMasking.get(agent) ?? trial();
  selfMasking.set(agent, known);
  known.catch(() => selfMasking.delete(agent));
  return known;
}

/** Of the agent's outcomes, only a critic's value does not depend on which actions are legal. */
function forgetMasked({ outcomes, width, scores }: OutcomeSchema, y: Float64Array, row: number): void {
  for (const outcome of outcomes) {
    const start = row * width + outcome.column;
    if (outcome.name !== "value" || scores === "q") y.fill(NaN, start, start + widthOf(outcome));
  }
}
