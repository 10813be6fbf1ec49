// What varies in the recording, and yet does not move the agent's choice.

import { type Box, regionInput, tilesOf } from "../../kinds/image/inputs.ts";
import type { Input } from "../../kinds/inputs.ts";
import { spatial } from "../../kinds/spatial/cells.ts";
import { effectOn, type Effects, type Sensitivity } from "./effects.ts";
import { effectsOfEach, rowsEach } from "./survey.ts";

export interface Ignored {
  input: Input;
  effects: Effects;
}

/** An effect up to this is none to speak of. A trained network never gives an input a weight of exactly nothing. */
export const SLIGHT = 0.03;
/** On fewer rows, no effect could be chance. */
const FEWEST_ROWS = 30;
/** Halves and thirds of a screen are whole tiles. */
const TILES = 6;
const MOST_REGIONS = 2;

/** The action alone would miss an input that only ever tips close choices, which confidence shows. */
export function effectOnChoice(effects: Effects): number {
  return Math.max(effectOn("action", effects), effectOn("confidence", effects));
}

/** The clearest first. They can all be replaced at once, which small effects that add up could not. */
export async function ignoredAmong(
  sensitivity: Sensitivity,
  inputs: readonly Input[],
  effects: readonly Effects[],
  signal?: AbortSignal,
): Promise<Ignored[]> {
  const candidates = inputs.map((input, i) => ({ input, effects: effects[i] })).filter(({ input }) => !input.box);
  for (const leaf of new Set(inputs.filter(({ box }) => box).map(({ leaf }) => leaf)))
    candidates.push(...(await blindRegions(sensitivity, leaf, signal)));
  const slight = candidates
    .filter(isIgnored)
    .sort((a, b) => effectOnChoice(a.effects) - effectOnChoice(b.effects) || b.effects.changed - a.effects.changed);
  let [few, many] = [Math.min(1, slight.length), slight.length];
  for (let count = many; few < many; count = Math.ceil((few + many) / 2)) {
    const together = slight.slice(0, count).map(({ input }) => input);
    const joint = await sensitivity.effectsOf(together, rowsEach(sensitivity.subject.layout, inputs.length));
    if (effectOnChoice(joint) <= SLIGHT) few = count;
    else many = count - 1;
  }
  // Where each of hundreds of features matters a little, the least of them is not ignored.
  const mean = effects.reduce((sum, one) => sum + effectOnChoice(one), 0) / effects.length;
  return slight.slice(0, few).filter((one) => effectOnChoice(one.effects) <= mean / 5);
}

function isIgnored({ effects }: Ignored): boolean {
  return effects.asked >= FEWEST_ROWS && effectOnChoice(effects) <= SLIGHT;
}

/** The boxes of a screen in which the most happens, of those in which no tile has an effect. */
async function blindRegions(sensitivity: Sensitivity, index: number, signal?: AbortSignal): Promise<Ignored[]> {
  const { layout } = sensitivity.subject;
  const leaf = spatial(layout.leaves[index]);
  const tiles = tilesOf(leaf.grid, TILES).flat();
  const inputs = tiles.map((box) => regionInput(leaf, index, box));
  const effects = await effectsOfEach(sensitivity, inputs, { signal });
  const within = ([top, left, bottom, right]: Box): number[] =>
    [...tiles.keys()].filter(
      (i) => tiles[i][0] >= top && tiles[i][1] >= left && tiles[i][2] <= bottom && tiles[i][3] <= right,
    );
  const boxes = tiles
    .flatMap(([top, left]) => tiles.map(([, , bottom, right]): Box => [top, left, bottom, right]))
    .map((box) => ({ box, own: within(box) }))
    .filter(({ own }) => own.length > 0 && own.every((i) => effectOnChoice(effects[i]) <= SLIGHT))
    .map((one) => ({ ...one, activity: one.own.reduce((sum, i) => sum + effects[i].changed, 0) }))
    .filter(({ activity }) => activity > 0)
    .sort((a, b) => b.activity - a.activity || a.own.length - b.own.length);

  const found: Ignored[] = [];
  const covered = new Set<number>();
  let tries = TILES;
  for (const { box, own } of boxes) {
    if (own.some((i) => covered.has(i))) continue;
    if (found.length === MOST_REGIONS || tries-- === 0) break;
    const input = regionInput(leaf, index, box);
    const region = { input, effects: await sensitivity.effectsOf([input], rowsEach(layout, TILES)) };
    if (!isIgnored(region)) continue;
    found.push(region);
    for (const i of own) covered.add(i);
  }
  return found;
}
