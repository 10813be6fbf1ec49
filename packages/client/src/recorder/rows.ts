// Gathers single steps into the columns of a batch. Everything is copied at once, so the caller may reuse its arrays.

import {
  ARRAYS,
  checkedSeed,
  type Columns,
  columnsOf,
  flatten,
  type Frame,
  type Layout,
  type Observation,
} from "@elsewise/gym";
import { ElsewiseError } from "../errors.ts";
import { OUTPUT_NAMES, type Steps } from "../steps.ts";

/** What the agent made of one observation. */
export type StepOutputs = Partial<Record<(typeof OUTPUT_NAMES)[number], number | ArrayLike<number>>>;

export interface Step {
  /** Which of several environments took the step. Defaults to 0. */
  env?: number;
  /** What the agent acted on. */
  observation: Observation;
  action?: Observation;
  reward?: number;
  terminated?: boolean;
  truncated?: boolean;
  /** The observation that followed. It is kept when the episode ends here. */
  next?: Observation;
  /** The seed that the episode was reset with, so that a simulator can play it again. One of its steps is enough. */
  seed?: number;
  outputs?: StepOutputs;
  /** The user's own outcomes. */
  custom?: Record<string, number>;
  caption?: string;
}

export interface Layouts {
  observation: Layout;
  action?: Layout;
}

const BATCH = { bytes: 2 ** 20, rows: 4096 };

const widthOf = (output: StepOutputs["value"]): number => (typeof output === "number" ? 1 : (output?.length ?? 0));

export class Rows {
  count = 0;
  private readonly capacity: number;
  private readonly layouts: Layouts;
  private readonly widths: number[];
  private readonly columns: Omit<Steps, "count" | "finals">;
  private readonly finals: { row: number; frame: Frame }[] = [];
  private readonly frame: Frame;
  private readonly action: Frame;

  /** The first step decides which columns there are. */
  constructor(layouts: Layouts, first: Step) {
    const { leaves, size } = layouts.observation;
    if (first.action !== undefined && !layouts.action) {
      throw new ElsewiseError("bad_input", "a step has an action, but the recorder was given no action space");
    }
    this.layouts = layouts;
    this.widths = OUTPUT_NAMES.map((name) => widthOf(first.outputs?.[name]));
    this.frame = new Float64Array(size);
    this.action = new Float64Array(layouts.action?.size ?? 0);
    const observed = leaves.reduce((sum, leaf) => sum + leaf.size * ARRAYS[leaf.dtype].BYTES_PER_ELEMENT, 0);
    const bytes = this.widths.reduce((sum, width) => sum + 8 * width, observed);
    const rows = (this.capacity = Math.max(1, Math.min(BATCH.rows, Math.floor(BATCH.bytes / bytes))));
    this.columns = {
      observations: leaves.map((leaf) => new ARRAYS[leaf.dtype](rows * leaf.size)),
      actions: first.action === undefined ? undefined : new Float64Array(rows * this.action.length),
      rewards: first.reward === undefined ? undefined : new Float64Array(rows),
      terminations: new Uint8Array(rows),
      truncations: new Uint8Array(rows),
      episodes: new Uint32Array(rows),
      times: new Uint32Array(rows),
      policies: new Uint32Array(rows),
      outputs: Object.fromEntries(
        OUTPUT_NAMES.flatMap((name, i) => (this.widths[i] ? [[name, new Float64Array(rows * this.widths[i])]] : [])),
      ),
      custom: Object.create(null),
    };
  }

  /** Whether there is room, and the step has the same columns as those before it. */
  takes({ action, reward, outputs }: Step): boolean {
    return (
      this.count < this.capacity &&
      (action === undefined) === !this.columns.actions &&
      (reward === undefined) === !this.columns.rewards &&
      OUTPUT_NAMES.every((name, i) => widthOf(outputs?.[name]) === this.widths[i])
    );
  }

  /** Throws, and adds nothing, if the step does not fit the spaces. */
  add(step: Step, episode: number, time: number, policy: number): void {
    const { columns, layouts, count: row } = this;
    try {
      if (step.seed !== undefined) checkedSeed(step.seed);
      this.writeObservation(step.observation, columns.observations);
      if (layouts.action && columns.actions) {
        columns.actions.set(flattenAction(layouts.action, step.action, this.action), row * this.action.length);
      }
      if ((step.terminated || step.truncated) && step.next !== undefined) {
        this.finals.push({ row, frame: flatten(layouts.observation, step.next) });
      }
    } catch (error) {
      throw new ElsewiseError("bad_input", (error as Error).message);
    }
    if (columns.rewards) columns.rewards[row] = step.reward ?? NaN;
    columns.terminations[row] = step.terminated ? 1 : 0;
    columns.truncations[row] = step.truncated ? 1 : 0;
    columns.episodes[row] = episode;
    columns.times[row] = time;
    columns.policies[row] = policy;
    for (let i = 0; i < OUTPUT_NAMES.length; i++) {
      if (this.widths[i] === 0) continue;
      const [output, column] = [step.outputs?.[OUTPUT_NAMES[i]], columns.outputs[OUTPUT_NAMES[i]]];
      if (output === undefined || !column) continue;
      if (typeof output === "number") column[row] = output;
      else column.set(output, row * output.length);
    }
    for (const name in step.custom) {
      (columns.custom[name] ??= new Float64Array(this.capacity).fill(NaN))[row] = step.custom[name];
    }
    if (step.seed !== undefined) (columns.seeds ??= new Float64Array(this.capacity).fill(NaN))[row] = step.seed;
    if (step.caption !== undefined) (columns.captions ??= Array(this.capacity).fill(null))[row] = step.caption;
    this.count++;
  }

  steps(): Steps {
    const { count, capacity, finals, columns } = this;
    const filled = (value: unknown): unknown => {
      if (value instanceof Object && "subarray" in value) {
        const column = value as Uint8Array;
        return column.subarray(0, (column.length / capacity) * count);
      }
      if (Array.isArray(value)) return value.map(filled);
      return value && Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, filled(inner)]));
    };
    const frames = finals.map(({ frame }) => frame);
    const rows = Uint32Array.from(finals, ({ row }) => row);
    return {
      ...(filled({ ...columns, captions: undefined }) as typeof columns),
      count,
      captions: columns.captions?.slice(0, count),
      finals: rows.length > 0 ? { rows, observations: columnsOf(this.layouts.observation, frames) } : undefined,
    };
  }

  private writeObservation(observation: Observation, columns: Columns): void {
    const { leaves } = this.layouts.observation;
    const [{ name, dtype, size }] = leaves;
    // An array of the very type of its space needs no checking, which for pictures is nearly all the work.
    if (name === "" && observation instanceof ARRAYS[dtype] && observation.length === size) {
      return columns[0].set(observation, this.count * size);
    }
    const frame = flatten(this.layouts.observation, observation, this.frame);
    leaves.forEach(({ size, offset }, i) => {
      columns[i].set(leaves.length === 1 ? frame : frame.subarray(offset, offset + size), this.count * size);
    });
  }
}

function flattenAction(layout: Layout, action: unknown, frame: Frame): Frame {
  if (frame.length === 1 && Number.isInteger(action)) return frame.fill(action as number);
  return flatten(layout, action, frame, "the action");
}
