// Discrete actions as numbers, where a recording has them as words or one-hot.

import { extentOf } from "./action-space.ts";
import type { Arrays, Loaded } from "./arrays.ts";
import { SCORES } from "./roles.ts";
import { type ImportOptions, listed, refuse } from "./source.ts";
import { type Labels, positionsIn } from "./words.ts";

/** The arrays with such actions, their names and their extent. */
export function numberChoices(arrays: Arrays, options: ImportOptions): Arrays {
  const { columns, place } = arrays;
  const scores = SCORES.map((role) => columns[role]).find((column) => column !== undefined);
  const notes = [...arrays.notes];
  let { actions } = columns;
  let names = arrays.actionNames ?? scores?.parts ?? actions?.parts;
  const labels = actions?.features?.find((feature) => feature.labels)?.labels;
  if (actions && labels) {
    const words = Object.values(labels);
    if (actions.width > 1)
      refuse(`${actions.name} has several columns, so it must hold numbers, but has "${words[0]}"`);
    if (!names && scores) {
      refuse(`the actions are words (${listed(words)}): give their order in ${scores.name} with --action-names`);
    }
    if (!names)
      notes.push(`the actions are numbered from 0 as ${listed(words)}. For another order, use --action-names`);
    names ??= words;
    actions = fromWords(actions, labels, names, place);
  } else if (actions && isOneHot(actions, arrays, scores, options)) {
    if (!scores && !names) {
      notes.push(
        `${actions.name} is read as one-hot. If its columns are factors or dimensions, use --action-sizes or --action-range`,
      );
    }
    const extent = { whole: true, starts: [0], ends: [actions.width] };
    return { ...arrays, columns: { ...columns, actions: fromOneHot(actions) }, actionNames: names, extent, notes };
  }
  const extent = actions && extentOf(actions);
  return { ...arrays, columns: { ...columns, actions }, actionNames: names, extent, notes };
}

function fromWords(actions: Loaded, labels: Labels, names: string[], place: Arrays["place"]): Loaded {
  const positions = positionsIn(names.map(spaced), Object.values(labels).map(spaced));
  const stray = actions.values.findIndex((id) => positions[id] < 0);
  if (stray >= 0) {
    refuse(
      `${actions.name} in ${place(stray)} is "${labels[actions.values[stray]]}", which is none of ${listed(names)}`,
    );
  }
  return { ...actions, values: Float64Array.from(actions.values, (id) => positions[id] ?? NaN) };
}

/** "turn_left" is the action whose score is in "q_turn_left" or "Q (turn left)". */
function spaced(word: string): string {
  return word.replace(/[\s_-]+/g, " ");
}

function isOneHot(
  { values, width }: Loaded,
  { columns }: Arrays,
  scores: Loaded | undefined,
  options: ImportOptions,
): boolean {
  const isOther = columns.mean ?? columns.std ?? options.actionRange ?? (options.actionSizes?.length ?? 1) > 1;
  if (isOther || width < 2 || (scores && scores.width !== width)) return false;
  for (let at = 0; at < values.length; at += width) {
    const row = values.subarray(at, at + width);
    const isHot =
      row.every((value) => value === 0 || value === 1) && row.includes(1) && row.indexOf(1) === row.lastIndexOf(1);
    if (!isHot && !row.every(Number.isNaN)) return false;
  }
  return values.includes(1);
}

function fromOneHot(actions: Loaded): Loaded {
  const { values, width, shape } = actions;
  const chosen = new Float64Array(shape[0]).fill(NaN);
  values.forEach((value, i) => value === 1 && (chosen[Math.floor(i / width)] = i % width));
  return { ...actions, values: chosen, width: 1, shape: [shape[0]] };
}
