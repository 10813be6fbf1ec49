// Arrays with two axes before a step's own: (steps, environments, …), as in the buffers of Stable-Baselines3, or
// (episodes, steps, …), where short episodes are padded.

import type { NumericArray } from "@elsewise/gym";
import { widthOf } from "../arrow.ts";
import type { Arrangement, Sorted } from "./sorted.ts";
import { ENDS, type Role, SINGLE } from "./roles.ts";
import { type ImportOptions, readWhole, refuse, shapeText, type Source } from "./source.ts";
import { isLength, rowsOf } from "./trajectories.ts";

type FirstAxis = NonNullable<ImportOptions["firstAxis"]>;

/** Observations that follow one another differ this many times less than those side by side, or it is no sign. */
const SMOOTHER = 2;
/** So many rows do not have exactly one end each by chance. */
const FEWEST_PADDED = 8;
const SAMPLED_VALUES = 2 ** 24;

/** Nothing if the arrays have one such axis. */
export async function twoAxes(
  sorted: Sorted,
  observations: Source,
  options: ImportOptions,
): Promise<Arrangement | undefined> {
  const lead = leadOf(sorted, observations, options);
  if (!lead) return undefined;
  const [rows, columns] = lead.shape;
  const grid = new Grid(sorted.roles, rows, columns);
  const ends = await grid.flags(ENDS);
  const firstAxis = options.firstAxis ?? (await firstAxisOf(sorted, observations, grid, ends));
  const [extraRows, extraColumns] = [observations.shape[0] - rows, observations.shape[1] - columns];
  if (firstAxis === "steps" ? extraColumns : extraRows) {
    refuse(
      `${observations.name} has the shape ${shapeText(observations.shape)}, so its first axis is not of ${firstAxis}`,
    );
  }
  if (firstAxis === "steps") {
    return {
      lead,
      axes: 2,
      environments: columns,
      observed: extraRows ? rowsOf([rows * columns], () => 0) : undefined,
    };
  }
  const lengths = await lengthsOf(sorted, grid, ends);
  const isWhole = lengths.every((length) => length === columns);
  const hasResets = lengths.some((length, row) => ends.subarray(row * columns, row * columns + length - 1).includes(1));
  return {
    ...{ lead, axes: 2, environments: 1, lengths, hasFinals: extraColumns > 0 && !hasResets },
    steps: isWhole ? undefined : rowsOf(lengths, () => columns),
    observed: rowsOf(lengths, () => columns + extraColumns),
  };
}

/**
 * An array that shows both axes, if there are two. With one environment, they differ from columns of shape (N, 1)
 * only in the extra axis that actions, or vectors of observations, then have.
 */
function leadOf({ roles }: Sorted, { shape, dtype }: Source, { firstAxis }: ImportOptions): Source | undefined {
  const singles = SINGLE.flatMap((role) => (role === "seeds" ? [] : (roles.get(role) ?? [])));
  const actions = roles.get("actions");
  const isStated = firstAxis !== undefined || roles.get("lengths")?.shape[0] === shape[0];
  const wide = singles.find((source) => source.shape.length > 1);
  // Without single values, one step's continuous action must not pass for a choice at each of many steps.
  const isTelling = singles.length === 0 && (actions?.shape.length === 3 || !actions?.dtype.startsWith("float"));
  const areAlike = [...roles.values()].every((source) => source.shape[1] === actions?.shape[1]);
  const lead = wide ?? (isStated || (isTelling && areAlike) ? actions : undefined);
  const [rows, columns] = (actions && actions.shape.length > 1 ? actions : lead)?.shape ?? [];
  const extras = [shape[0] - rows, shape[1] - columns].join();
  if (!lead || !rows || !columns || !["0,0", "0,1", "1,0"].includes(extras)) return undefined;
  // Values, like observations, may go on for one more step.
  const fitting = [lead, actions].find((source) => source?.shape[0] === rows && source.shape[1] === columns);
  if (wide && ![columns, shape[1]].includes(wide.shape[1])) return undefined;
  if (columns === 1) {
    const isDeep = [actions?.shape, shape].some((one) => one?.length === 3);
    return wide && isDeep && extras !== "0,1" && singles.every((one) => one.shape[1] === 1) ? fitting : undefined;
  }
  const hasStepAxis = shape.length > 2 || actions?.shape.length === 3;
  return hasStepAxis || firstAxis || (wide && dtype.includes("int")) ? fitting : undefined;
}

/** The arrays that have one value for each of `rows` × `columns` steps. */
class Grid {
  readonly rows: number;
  readonly columns: number;
  readonly #roles: Sorted["roles"];

  constructor(roles: Sorted["roles"], rows: number, columns: number) {
    [this.#roles, this.rows, this.columns] = [roles, rows, columns];
  }

  async values(role: Role): Promise<NumericArray | undefined> {
    const source = this.#roles.get(role);
    return source?.shape[0] === this.rows && source.shape[1] === this.columns ? readWhole(source) : undefined;
  }

  /** 1 where any of them is. */
  async flags(roles: Role[]): Promise<Uint8Array> {
    const flags = new Uint8Array(this.rows * this.columns);
    for (const role of roles) (await this.values(role))?.forEach((value, i) => value === 1 && (flags[i] = 1));
    return flags;
  }
}

async function firstAxisOf(
  { roles, notes }: Sorted,
  observations: Source,
  grid: Grid,
  ends: Uint8Array,
): Promise<FirstAxis> {
  const { rows, columns } = grid;
  if (observations.shape[1] > columns || (roles.get("lengths")?.shape.join() === `${rows}` && columns > 1))
    return "episodes";
  if (observations.shape[0] > rows || columns === 1) return "steps";
  if (rows === 1) return "episodes";
  // Episodes start or end at the edge of the steps' axis, all of them together.
  const starts = await grid.flags(["episode_starts"]);
  const allOf = (flags: Uint8Array, from: number, count: number, stride: number): boolean =>
    Array.from({ length: count }, (_, i) => flags[from + i * stride]).every(Boolean);
  const endsIn = (row: number): number => ends.subarray(row * columns, (row + 1) * columns).reduce((a, b) => a + b);
  const isPadded = rows >= FEWEST_PADDED && Array.from({ length: rows }, (_, row) => endsIn(row)).every((n) => n === 1);
  const inColumn = isPadded || allOf(starts, 0, rows, columns) || allOf(ends, columns - 1, rows, columns);
  const inRow = allOf(starts, 0, columns, 1) || allOf(ends, (rows - 1) * columns, columns, 1);
  if (inColumn !== inRow) return inColumn ? "episodes" : "steps";
  // Only the buffers of Stable-Baselines3 have this name.
  if (roles.get("episode_starts")?.name === "episode_starts") return "steps";

  const [longer, smoother] = [rows >= columns ? "steps" : "episodes", await smootherAxis(observations)] as const;
  if (smoother === longer) return longer;
  const shape = `${observations.name} has the shape ${shapeText(observations.shape)}`;
  if (smoother || longer === "episodes") {
    const readings = `${rows} steps of ${columns} environments, or ${rows} episodes of ${columns} steps`;
    refuse(`${shape}, which could be ${readings}: add --first-axis steps or --first-axis episodes`);
  }
  notes.push(`${shape}, read as ${rows} steps of ${columns} environments. For episodes, use --first-axis episodes`);
  return "steps";
}

/** What the first axis is, if observations change far less along one axis than along the other. */
async function smootherAxis(source: Source): Promise<FirstAxis | undefined> {
  const [rows, columns, ...inner] = source.shape;
  const width = widthOf({ shape: inner });
  const stride = columns * width;
  const sampled = Math.min(rows, Math.floor(SAMPLED_VALUES / stride));
  if (sampled < 2 || source.dtype === "text") return undefined;
  const values = await source.read()(sampled * stride);
  let [down, across] = [0, 0];
  for (let at = 0; at < values.length - stride; at++) {
    if (at % stride >= stride - width) continue;
    down += Math.abs(values[at + stride] - values[at]) || 0;
    across += Math.abs(values[at + width] - values[at]) || 0;
  }
  // Copies of one trajectory do not differ at all.
  if (down === 0 || across === 0) return undefined;
  if (across > SMOOTHER * down) return "steps";
  // Environments that were reset together are alike at first, so the first rows of many prove nothing.
  return down > SMOOTHER * across && (sampled === rows || columns > rows) ? "episodes" : undefined;
}

/** What follows the first end in a row is padding if nothing happens in it, in any row. Else it is the next episode. */
async function lengthsOf({ roles, notes }: Sorted, grid: Grid, ends: Uint8Array): Promise<number[]> {
  const { rows, columns } = grid;
  const stated = roles.get("lengths");
  if (stated) {
    const lengths = Array.from(await readWhole(stated));
    if (lengths.length === rows && lengths.every((length) => isLength(length) && length <= columns)) return lengths;
    refuse(`${stated.name} must hold ${rows} whole numbers up to ${columns}, one for each episode`);
  }
  const lengths = Array.from({ length: rows }, (_, row) => {
    const end = ends.subarray(row * columns, (row + 1) * columns).indexOf(1);
    return end < 0 ? columns : end + 1;
  });
  const after = lengths.flatMap((length, row) =>
    Array.from({ length: columns - length }, (_, i) => row * columns + length + i),
  );
  const isStill = (values: NumericArray): boolean => {
    const width = values.length / (rows * columns);
    const isSame = (step: number): boolean =>
      values
        .subarray(step * width, (step + 1) * width)
        .every((value, i) => Object.is(value, values[after[0] * width + i]));
    return after.every(isSame);
  };
  const [actions, rewards] = [await grid.values("actions"), await grid.values("rewards")];
  const isIdle = actions && isStill(actions) && isStill(ends) && (!rewards || after.every((step) => !rewards[step]));
  if (!isIdle && !after.every((step) => ends[step])) return Array<number>(rows).fill(columns);
  if (after.length > 0) notes.push(`${after.length} rows after the episodes' ends are left out as padding`);
  return lengths;
}
