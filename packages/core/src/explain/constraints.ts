// Turns what a query forbids, by name and in the user's units, into bounds on elements.

import { ElsewiseError, frozenText, type Question, type Region } from "@elsewise/client";
import { cellIndex, type Frame, type Layout, type Leaf } from "@elsewise/gym";
import type { Library } from "../library/library.ts";
import type { FeatureProfile } from "../library/profile.ts";
import { frozen, type Constraint } from "../search/constraints.ts";
import { named } from "../library/names.ts";

type Limits = Pick<Question, "freeze" | "ranges" | "one_way" | "max_changes">;

/** A named feature or layer, or a whole part of a Dict. */
interface Named {
  name: string;
  members: { leaf: number; feature: number }[];
}

/** `layout` gives the names; it has the library's shapes. */
export function constraintsOf(
  { freeze = [], ranges = {}, one_way: oneWay = {} }: Limits,
  layout: Layout,
  library: Library,
  origin: Frame,
): Constraint[] {
  const find = (name: string): Named => named(namesIn(layout), name, "feature");
  const positionsOf = ({ members }: Named): number[] =>
    members.flatMap(({ leaf, feature }) => cellsOf(layout.leaves[leaf], feature));

  const freezes = freeze.map((item) =>
    typeof item === "string"
      ? frozen(origin, positionsOf(find(item)), `freezing ${find(item).name}`)
      : frozen(
          origin,
          regionOf(item, layout, item.layer === undefined ? undefined : find(item.layer)),
          `freezing ${frozenText(item)}`,
        ),
  );
  const ways = Object.entries(oneWay).map(([name, way]): Constraint => ({
    text: `letting ${find(name).name} go only ${way}`,
    positions: positionsOf(find(name)),
    bounds: (position) => (way === "up" ? [origin[position], Infinity] : [-Infinity, origin[position]]),
  }));
  const limits = Object.entries(ranges).flatMap(([name, range]) => {
    const [low, high] = [range[0] ?? -Infinity, range[1] ?? Infinity];
    if (low > high) throw new ElsewiseError("bad_input", `the range of ${name} runs from ${low} down to ${high}`);
    return find(name).members.map(({ leaf, feature }): Constraint => {
      const profile = library.cases.profile[leaf][feature];
      const { empty } = profile;
      const bounds = valuesWithin(profile, layout.leaves[leaf], low, high);
      // On a sparse grid, the range is for what stands in a cell. An empty cell that is out of range stays empty.
      const staysEmpty = (position: number): boolean => origin[position] === empty && (empty < low || empty > high);
      return {
        text: `keeping ${find(name).name} ${spanText(low, high)}`,
        positions: cellsOf(layout.leaves[leaf], feature),
        bounds: (position) => (staysEmpty(position) ? [origin[position], origin[position]] : bounds),
      };
    });
  });
  return [...freezes, ...ways, ...limits];
}

/** The range, narrowed to values that the feature can hold. */
function valuesWithin({ levels, whole }: FeatureProfile, { dtype }: Leaf, low: number, high: number): [number, number] {
  const inside = levels?.filter((level) => level >= low && level <= high);
  if (inside?.length) return [inside[0], inside[inside.length - 1]];
  if (whole) return [Math.ceil(low), Math.floor(high)];
  return dtype === "float32" ? [float32Above(low), -float32Above(-high)] : [low, high];
}

function spanText(low: number, high: number): string {
  if (high === Infinity) return `at ${low} or more`;
  return low === -Infinity ? `at ${high} or less` : `from ${low} to ${high}`;
}

function namesIn({ leaves }: Layout): Named[] {
  const features = leaves.flatMap(({ features: own }, leaf) =>
    own.map(({ name }, feature) => ({ name, members: [{ leaf, feature }] })),
  );
  const paths = leaves.flatMap(({ name }) =>
    name ? name.split(".").map((_, i, keys) => keys.slice(0, i + 1).join(".")) : [],
  );
  const parts = [...new Set(paths)].filter((path) => !features.some(({ name }) => name === path));
  const under = (path: string): Named["members"] =>
    features.flatMap(({ members }) => members).filter(({ leaf }) => `${leaves[leaf].name}.`.startsWith(`${path}.`));
  return [...features, ...parts.map((name) => ({ name, members: under(name) }))];
}

/** The positions of one feature, or of one layer within some rows and columns. */
function cellsOf(
  leaf: Leaf,
  feature: number,
  { rows = [0, Infinity], columns = [0, Infinity] }: Region = {},
): number[] {
  const { grid } = leaf;
  if (!grid) return [leaf.offset + feature];
  const within = (index: number, [first, last]: [number, number]): boolean => index >= first && index <= last;
  return [...Array(grid.height * grid.width).keys()]
    .filter((cell) => within(Math.floor(cell / grid.width), rows) && within(cell % grid.width, columns))
    .map((cell) => cellIndex(leaf, grid, cell, feature));
}

function regionOf(region: Region, layout: Layout, layer: Named | undefined): number[] {
  const members =
    layer?.members ?? layout.leaves.flatMap(({ features }, leaf) => features.map((_, feature) => ({ leaf, feature })));
  const positions = members
    .filter(({ leaf }) => layout.leaves[leaf].grid)
    .flatMap(({ leaf, feature }) => cellsOf(layout.leaves[leaf], feature, region));
  if (positions.length === 0)
    throw new ElsewiseError("bad_input", `the region of ${frozenText(region)} holds no cell of a grid`);
  return positions;
}

/** The least float32 that is not below the value, so that rounding cannot take an element out of its range. */
function float32Above(value: number): number {
  const nearest = Math.fround(value);
  return nearest >= value ? nearest : Math.fround(nearest + Math.max(Math.abs(nearest) * 2 ** -24 * 1.01, 2 ** -149));
}
