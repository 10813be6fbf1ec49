// The action space that a recording's actions and outputs imply, and whether they agree with each other.

import { actionShapeOf, box, discrete, type Feature, type LeafSpace, multiDiscrete, type Space } from "@elsewise/gym";
import type { Arrays, Extent, Loaded } from "./arrays.ts";
import { type ImportOptions, refuse } from "./source.ts";

export function extentOf({ values, width }: Loaded): Extent {
  const extent = { whole: true, starts: Array<number>(width).fill(0), ends: Array<number>(width).fill(1) };
  values.forEach((value, i) => {
    extent.whole &&= Number.isInteger(value) || Number.isNaN(value);
    if (value < extent.starts[i % width]) extent.starts[i % width] = value;
    if (value >= extent.ends[i % width]) extent.ends[i % width] = value + 1;
  });
  return extent;
}

export function actionSpace(arrays: Arrays, options: ImportOptions): Space | undefined {
  const [space, names] = [impliedSpace(arrays, options), arrays.actionNames?.map((name) => name.trim())];
  if (!names) return space;
  if (!space) refuse("there are action names, but no actions");
  if (names.includes("")) refuse("an action's name is empty");
  return { ...space, features: actionFeatures(space, names) };
}

function actionFeatures(space: LeafSpace, names: string[]): Feature[] {
  const { factors = [], starts = [], ranges = factors } = actionShapeOf(space);
  const choices = factors.reduce((sum, size) => sum + size, 0);
  if (names.length === choices) {
    const waiting = [...names];
    return factors.map((size, factor) => ({
      name: factors.length === 1 ? "action" : `action[${factor}]`,
      labels: Object.fromEntries(waiting.splice(0, size).map((label, i) => [starts[factor] + i, label])),
    }));
  }
  if (names.length === ranges.length && factors.length !== 1) return names.map((name) => ({ name }));
  const has = choices > 0 ? `${factors.join(" + ")} choices` : `${ranges.length} dimensions`;
  return refuse(`there are ${names.length} action names, but the action has ${has}`);
}

function impliedSpace(
  { columns, place, actionNames, extent }: Arrays,
  { actionSizes, actionRange }: ImportOptions,
): LeafSpace | undefined {
  const { actions, probs, logits, q, mask, mean, std } = columns;
  const choosing = !mean && (probs ?? logits ?? mask);
  if (!choosing && !actionSizes && (mean ?? std ?? actionRange ?? (extent && !extent.whole))) {
    const width = sameWidth([actions, mean, std]);
    return width ? box([width], actionRange && { low: actionRange[0], high: actionRange[1] }) : undefined;
  }

  const width = sameWidth([probs, logits, q, mask]);
  const factors = actions?.width ?? actionSizes?.length ?? 1;
  const { starts = Array<number>(factors).fill(0), ends = Array<number>(factors).fill(1) } = extent ?? {};
  const sizes = actionSizes ?? (factors === 1 && width ? [width] : ends.map((end, i) => end - starts[i]));
  // Without scores, only the names tell of choices that the agent never made.
  if (factors === 1 && !width && !actionSizes) sizes[0] = Math.max(sizes[0], actionNames?.length ?? 0);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (sizes.length !== factors) refuse(`${actions?.name} has ${factors} columns, but ${sizes.length} sizes were given`);
  if (width && total !== width) {
    const source = (probs ?? logits ?? q ?? mask)?.name;
    refuse(`${source} has ${width} columns, but the actions have ${sizes.join(" + ")} choices: set --action-sizes`);
  }
  const stray = actions?.values.findIndex(
    (value, i) => value % 1 > 0 || value % 1 < 0 || value >= starts[i % factors] + sizes[i % factors],
  );
  if (actions && stray !== undefined && stray >= 0) {
    const [start, size] = [starts[stray % factors], sizes[stray % factors]];
    const where = `${actions.name} in ${place(Math.floor(stray / factors))}`;
    refuse(`${where} is ${actions.values[stray]}, but the choices are ${start} to ${start + size - 1}`);
  }
  if (probs) checkProbabilities(probs, sizes, place);
  if (!actions && !width) return undefined;
  if (factors === 1) return discrete(sizes[0], starts[0] < 0 ? { start: starts[0] } : {});
  return multiDiscrete(sizes, starts.some((start) => start < 0) ? { start: starts } : {});
}

function sameWidth(columns: (Loaded | undefined)[]): number | undefined {
  const [first, ...others] = columns.filter((column) => column !== undefined);
  const odd = others.find(({ width }) => width !== first.width);
  if (odd) refuse(`${odd.name} has ${odd.width} columns, but ${first.name} has ${first.width}`);
  return first?.width;
}

/** Rows with NaN or infinity pass: they are stored, and kept out of training. */
function checkProbabilities({ name, values, width }: Loaded, sizes: number[], place: Arrays["place"]): void {
  for (let at = 0, factor = 0; at < values.length; factor = (factor + 1) % sizes.length) {
    let [sum, least] = [0, 0];
    for (const end = at + sizes[factor]; at < end; at++) {
      sum += values[at];
      least = Math.min(least, values[at]);
    }
    // Enough slack for probabilities that were rounded to two decimals.
    const slack = Math.min(0.05, 0.0051 * sizes[factor]);
    if (!Number.isFinite(sum) || (least === 0 && Math.abs(sum - 1) <= slack)) continue;
    const found = least < 0 ? `include ${Number(least.toPrecision(4))}` : `sum to ${Number(sum.toPrecision(4))}`;
    const where = place(Math.floor((at - 1) / width));
    refuse(
      `${name} must be probabilities that sum to 1, but in ${where} they ${found}. Other scores go in logits or q`,
    );
  }
}
