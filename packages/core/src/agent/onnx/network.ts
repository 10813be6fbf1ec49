// An ONNX model that can be run on any number of rows, whatever batch size it was exported with.

import { onnxRuntime, openSession } from "@elsewise/engine";
import type { NumericArray } from "@elsewise/gym";
import { nearlyEqual } from "../difference.ts";
import { refusal } from "./errors.ts";
import { type Graph, graphOf, type Input, opened } from "./graph.ts";
import { withWeights } from "./weights.ts";

/** What one input is given, with its rows one after another. */
export interface Fed {
  input: Input;
  /** `null` stands for the number of rows. Without one, the input takes a single row. */
  shape: (number | null)[];
  values: NumericArray;
}

/** Outputs by name, each with its rows one after another. */
export type Tensors = Map<string, NumericArray>;

type Session = Awaited<ReturnType<typeof openSession>>;

/** By ONNX's number for the element type. */
const ELEMENTS = {
  1: ["float32", Float32Array],
  2: ["uint8", Uint8Array],
  3: ["int8", Int8Array],
  4: ["uint16", Uint16Array],
  5: ["int16", Int16Array],
  6: ["int32", Int32Array],
  7: ["int64", BigInt64Array],
  9: ["bool", Uint8Array],
  11: ["float64", Float64Array],
  12: ["uint32", Uint32Array],
} as const;

/** So many rows are asked about again, each alone. */
const ROWS_ALONE = 4;

export class Network {
  readonly graph: Graph;
  private readonly session: Session;
  /** How many rows one pass takes, if the model is not right for any number. */
  private passRows?: number;
  /** The length of one row of each output. */
  private readonly widths = new Map<string, number>();

  static async open(given: Uint8Array): Promise<Network> {
    const model = withWeights(given, {});
    const graph = graphOf(model);
    const odd = graph.inputs.find(({ type }) => !(type in ELEMENTS));
    if (odd) throw refusal(`takes "${odd.name}" as ONNX element type ${odd.type}, which is not supported: use float32`);
    const session = await openSession(opened(model, graph, true))
      .catch(() => openSession(opened(model, graph, false)))
      .catch((error: Error) => Promise.reject(refusal(`cannot be loaded: ${error.message}`)));
    return new Network(graph, session);
  }

  private constructor(graph: Graph, session: Session) {
    this.graph = graph;
    this.session = session;
  }

  /**
   * The first run. It asks about some rows twice, to learn which outputs are random, and whether a batch gives what
   * its rows give alone: a traced reshape can fix the batch size, and a norm in training mode mixes rows.
   */
  async probe(feeds: Fed[], count: number, names: string[]): Promise<{ tensors: Tensors; random: Set<string> }> {
    const exported = feeds.find(({ shape }) => shape[0] === null)?.input.shape?.[0] ?? 1;
    const few = Math.min(count, ROWS_ALONE);
    const first = feeds.map((fed) => rowsOf(fed, count, 0, few));
    this.passRows = exported;
    const [alone, again] = [await this.run(first, few, names), await this.run(first, few, names)];
    const random = new Set(names.filter((name) => !nearlyEqual(alone.get(name), again.get(name))));

    this.passRows = undefined;
    const batched = feeds.every(({ shape }) => shape.includes(null));
    const tensors = batched ? await this.run(feeds, count, names).catch(() => undefined) : undefined;
    const holds = (name: string): boolean =>
      random.has(name) || nearlyEqual(alone.get(name), tensors?.get(name)?.subarray(0, alone.get(name)?.length));
    if (tensors && names.every(holds)) return { tensors, random };
    this.passRows = exported;
    return { tensors: await this.run(feeds, count, names), random };
  }

  async run(feeds: Fed[], count: number, names: string[]): Promise<Tensors> {
    const { passRows } = this;
    if (passRows === undefined) return this.pass(feeds, count, names);
    const joined: Tensors = new Map();
    for (let start = 0; start < count; start += passRows) {
      const part = feeds.map((fed) => rowsOf(fed, count, start, passRows));
      for (const [name, values] of await this.pass(part, passRows, names)) {
        const width = values.length / passRows;
        const all = joined.get(name) ?? new Float64Array(count * width);
        all.set(values.subarray(0, (count - start) * width), start * width);
        joined.set(name, all);
      }
    }
    return joined;
  }

  close(): Promise<void> {
    return this.session.release();
  }

  private async pass(feeds: Fed[], count: number, names: string[]): Promise<Tensors> {
    const { Tensor } = onnxRuntime();
    const tensors = feeds.map(({ input, shape, values }) => {
      const [type, Type] = ELEMENTS[input.type as keyof typeof ELEMENTS];
      const data = Type === BigInt64Array ? BigInt64Array.from(values, (x) => BigInt(Math.trunc(x))) : values;
      const dimensions = shape.map((length) => length ?? count);
      return [
        input.name,
        new Tensor(type, (data instanceof Type ? data : new Type(data as never)) as never, dimensions),
      ];
    });
    const results = await this.session
      .run(Object.fromEntries(tensors), names)
      .catch((error: Error) => Promise.reject(refusal(`fails when it is run: ${error.message}`)));
    return new Map(
      names.map((name) => {
        const { type, data, dims } = results[name];
        if (type === "float16" || type === "string") throw refusal(`gives "${name}" as ${type}: use float32`);
        const values = data instanceof BigInt64Array ? Float64Array.from(data, Number) : (data as NumericArray);
        const width = this.widths.get(name) ?? (dims[0] === count ? values.length / count : values.length);
        this.widths.set(name, width);
        if (values.length === count * width) return [name, values];
        // A deviation that is a parameter has one row for all.
        if (values.length === width) return [name, new Float64Array(count * width).map((_, i) => values[i % width])];
        throw refusal(`gives ${values.length} numbers in "${name}" for ${count} rows`);
      }),
    );
  }
}

/** `rows` rows from `start`. Past the end, the last row is repeated. */
function rowsOf(fed: Fed, count: number, start: number, rows: number): Fed {
  const { values } = fed;
  const width = values.length / count;
  if (start + rows <= count) return { ...fed, values: values.subarray(start * width, (start + rows) * width) };
  const at = (i: number): number => Math.min(start + Math.floor(i / width), count - 1) * width + (i % width);
  return { ...fed, values: new Float64Array(rows * width).map((_, i) => values[at(i)]) };
}
