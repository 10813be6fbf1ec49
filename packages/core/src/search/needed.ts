// Which changes of an answer the goals need. Each is tested by undoing it, whether or not the result could occur.

import { type Edit, NO_EDIT, only } from "../library/edit.ts";
import type { Problem } from "./problem.ts";

/** Where the model judges: undoing may lose this share of what it expects the whole answer to gain. */
const MODEL_TOLERANCE = 0.02;
/** With more changes than this, neighbouring ones are undone together, since each test costs as much as the whole edit. */
const MOST_TESTS = 400;

/** The part of the answer that meets the goals by itself. The rest only keeps the scene possible, or the constraints. */
export async function neededPart(problem: Problem, answer: Edit, restsOnModel: boolean): Promise<Edit> {
  const changes = problem.editors.flatMap((editor) => editor.pieces(answer));
  const each = Math.ceil(changes.length / MOST_TESTS) || 1;
  const pieces = Array.from({ length: Math.ceil(changes.length / each) }, (_, i) =>
    changes.slice(i * each, (i + 1) * each).flat(),
  );
  if (problem.recent ? !isApartFromItsPast(problem, answer) : pieces.length < 2) return answer;
  const isUndone = new Uint8Array(problem.origin.length);
  const without = (undone: number[][]): Edit => {
    isUndone.fill(0);
    for (const piece of undone) for (const position of piece) isUndone[position] = 1;
    return { ...only(answer, (position) => !isUndone[position]), ...(answer.past && { past: answer.past }) };
  };
  const slacksOf = (edits: Edit[]): Promise<number[]> => slacks(problem, edits, restsOnModel);

  // The agent has confirmed the answer. The model's own opinion of it may lie on either side of the goals.
  const [whole, nothing] = restsOnModel ? await slacksOf([answer, NO_EDIT]) : [0, 0];
  const enough = whole - MODEL_TOLERANCE * Math.abs(whole - nothing);
  const alone = await slacksOf(pieces.map((piece) => without([piece])));
  const spare = [...pieces.keys()].filter((i) => alone[i] >= enough).sort((a, b) => alone[b] - alone[a]);

  // Two changes may each be needless only because of the other, so ever more of them are undone together.
  const together = spare.map((_, count) => without(spare.slice(0, count + 1).map((i) => pieces[i])));
  if (together.length < 2) return together[0] ?? answer;
  const kept = await slacksOf(together.slice(1));
  return together[kept.findLastIndex((slack) => slack >= enough) + 1];
}

/**
 * What an agent with memory sees now is mostly of a piece with what it saw before. But another recorded moment may differ
 * in the present by mere chance, unless that is a screen, whose things have come there by its past.
 */
function isApartFromItsPast({ recent, library }: Problem, { past, at }: Edit): boolean {
  const isOtherMoment = past?.back === 0 && past.cost !== undefined && past.step !== recent?.step;
  return isOtherMoment && at.length > 0 && library.leavesOf("image").length === 0;
}

async function slacks({ goals, agent, model, library }: Problem, edits: Edit[], guessed: boolean): Promise<number[]> {
  const [told, predicted] = await Promise.all([agent?.(edits), guessed ? model?.predict(edits) : undefined]);
  const y = predicted?.y.map((guess, i) => (told && Number.isFinite(told[i]) ? told[i] : guess)) ?? told ?? [];
  return edits.map((_, i) => goals.slack(y, y, i * library.schema.width));
}
