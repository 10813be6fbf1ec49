// What the recording says an observation is, where its space is silent: category ids, a stack, the place of its layers.
// The stored space stays as its producer gave it. Only a run's first steps are read, so every reader finds the same.

import { type Box, layoutOf, type Leaf, leafSpaces, type NumericArray, type Space } from "@elsewise/gym";
import { type ReaderOptions, type Recognition, RunReader } from "../run/reader.ts";
import { agesOf, type Succession } from "./sequence/stack.ts";
import { isSpatial } from "./spatial/cells.ts";
import { idLayersOf } from "./spatial/ids.ts";

/** Enough successive steps to judge by, if they hold no more values than this. A screen needs few. */
const [SUCCESSIONS, FEWEST_SUCCESSIONS, SUCCESSION_VALUES] = [512, 64, 2 ** 21];
/** With many environments side by side, a step's successor is far off. */
const MOST_STEPS = 16_384;

/** A reader whose `spec` and `layout` have what the recording shows. */
export function openRun(folder: string, options: ReaderOptions = {}): Promise<RunReader> {
  return RunReader.open(folder, { ...options, recognise });
}

async function recognise(reader: RunReader): Promise<Recognition> {
  const space = structuredClone(reader.declared.observation_space);
  const { leaves, size } = layoutOf(space);
  const wanted = Math.min(SUCCESSIONS, Math.max(FEWEST_SUCCESSIONS, Math.floor(SUCCESSION_VALUES / size)));
  const successions = await firstSuccessions(reader, wanted);
  leafSpaces(space).forEach(([, inner], i) => inner.type === "Box" && describe(inner, leaves[i], successions[i]));
  return { space, settled: successions[0]?.length === wanted || reader.count >= MOST_STEPS };
}

/** Writes into the box whatever it does not say already. */
function describe(box: Box, declared: Leaf, successions: Succession[]): void {
  const says = (key: "age" | "categorical" | "words"): boolean => box.features?.some((one) => key in one) ?? false;
  let leaf = declared;
  let ages = says("age") ? undefined : agesOf(leaf, successions);
  if (!ages && leaf.grid && box.shape.length > 2 && !box.channels && !box.features) {
    const channels = leaf.grid.cellStride > 1 ? "first" : "last";
    const turned = { ...onlyLeaf({ ...box, channels }), name: leaf.name };
    ages = agesOf(turned, successions);
    if (ages) [leaf, box.channels] = [turned, channels];
  }
  const open = box.dtype !== "bool" && !says("categorical") && !says("words");
  const ids = open && isSpatial(leaf) ? idLayersOf(leaf, successions) : undefined;
  if (!ages && !ids) return;
  box.features = leaf.features.map(({ name }, i) => ({
    ...(box.features?.[i] ?? { name: leaf === declared || !leaf.name ? name : `${leaf.name}[${i}]` }),
    ...(ages && { age: ages[i] }),
    ...(ids?.[i] && { categorical: true }),
  }));
}

function onlyLeaf(space: Space): Leaf {
  return layoutOf(space).leaves[0];
}

/** For each leaf, its values at the first `wanted` steps that have a successor in their episode. */
async function firstSuccessions(reader: RunReader, wanted: number): Promise<Succession[][]> {
  const { leaves } = reader.layout;
  const successions = leaves.map((): Succession[] => []);
  const latest = new Map<number, { time: number; values: NumericArray[] }>();
  let found = 0;
  for await (const { observations, episodes, times, count } of reader.read(0, MOST_STEPS)) {
    for (let row = 0; row < count; row++) {
      const before = latest.get(episodes[row]);
      if (!before && latest.size >= wanted) continue;
      const values = leaves.map(({ size }, i) => observations[i].slice(row * size, (row + 1) * size));
      latest.set(episodes[row], { time: times[row], values });
      if (before?.time !== times[row] - 1) continue;
      values.forEach((after, i) => successions[i].push([before.values[i], after]));
      if (++found === wanted) return successions;
    }
  }
  return successions;
}
