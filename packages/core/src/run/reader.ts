// Reads a run, also while another process appends to it and merges its segments.

import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ElsewiseError, type RunSpec, type Steps } from "@elsewise/client";
import { type Layout, layoutOf, type Space } from "@elsewise/gym";
import type { Block } from "./arrow.ts";
import { joinSteps, sliceSteps } from "./batches.ts";
import { unpackBlock } from "./blocks.ts";
import { type Allocate, recycling } from "./buffers.ts";
import { codeOf } from "./files.ts";
import type { Ledger } from "./ledger.ts";
import { readManifest } from "./manifest.ts";
import { listPolicies, readPolicy } from "./policies.ts";
import { listSegments, lost, readLedger, readSegment, type Segment, STEPS } from "./segments.ts";

/** Its arrays may share memory with other batches: copy them before changing them. */
export interface StoredSteps extends Steps {
  /** The number of the first row in the run. */
  first: number;
}

export interface ReaderOptions {
  /** Hears once of each damaged or missing segment that `read` skips. By default, standard error does. */
  onDamage?: (error: ElsewiseError) => void;
  /** Describes the observations further than run.json does. It is asked again as the run grows, until it is settled. */
  recognise?: (reader: RunReader) => Promise<Recognition>;
}

export interface ReadOptions {
  /** If false, that list is empty and there are no finals. */
  observations?: boolean;
  /** Lets each batch overwrite the one before, which is quicker and leaves no garbage. Copy whatever is to be kept. */
  reuse?: boolean;
}

export interface Recognition {
  space: Space;
  settled: boolean;
}

/** The steps of one segment, or the reason that they cannot be had. */
type Span = { from: number; to: number } & ({ blocks: Block[] } | { damage: ElsewiseError });

/** A listing that races with a merge can miss both the parts and the whole. The next one will not. */
const ATTEMPTS = 4;
const CACHED_SPANS = 4;
const CACHED_BLOCKS = 8;

export class RunReader {
  readonly folder: string;
  /** As run.json has it. */
  readonly declared: RunSpec;
  /** With what has been recognised. These are replaced only when that changes. */
  spec: RunSpec;
  layout: Layout;
  #recognise: ReaderOptions["recognise"];
  #count = 0;
  #segments: Segment[] = [];
  #recent: Span[] = [];
  readonly #unpacked = new Map<Block, Steps>();
  readonly #reported = new Set<string>();
  readonly #onDamage: (error: ElsewiseError) => void;

  static async open(folder: string, options: ReaderOptions = {}): Promise<RunReader> {
    const reader = new RunReader(folder, await readManifest(folder), options);
    await reader.refresh();
    return reader;
  }

  private constructor(folder: string, spec: RunSpec, { onDamage, recognise }: ReaderOptions) {
    this.folder = folder;
    this.declared = spec;
    this.spec = spec;
    this.#recognise = recognise;
    this.layout = layoutOf(spec.observation_space);
    this.#onDamage = onDamage ?? (({ message }) => console.error(`warning: ${message}`));
  }

  /** How many steps the run had at the last refresh. */
  get count(): number {
    return this.#count;
  }

  /** Looks for new steps, and returns the count. */
  async refresh(): Promise<number> {
    const listed = await this.#list();
    if (listed <= this.#count) return this.#count;
    this.#count = listed;
    const recognised = await this.#recognise?.(this);
    if (recognised?.settled) this.#recognise = undefined;
    if (recognised && !isDeepStrictEqual(recognised.space, this.spec.observation_space)) {
      this.spec = { ...this.declared, observation_space: recognised.space };
      this.layout = layoutOf(recognised.space);
    }
    return this.#count;
  }

  /** Steps `from` up to `to`, in batches of a few megabytes. Damaged steps are skipped, so number rows from `first`. */
  async *read(from = 0, to = this.count, options: ReadOptions = {}): AsyncGenerator<StoredSteps> {
    const { observations = true, reuse = false } = options;
    const end = Math.min(to, this.count);
    // One file is in use while the next is read.
    const forFiles = reuse ? recycling(2) : undefined;
    let reached = from;
    for await (const [block, start] of this.#blocks(Math.max(0, from), end, forFiles)) {
      // After a merge, a block may begin with steps that have already come from its parts.
      const first = Math.max(reached, start);
      reached = start + block.count;
      const steps = unpackBlock(block, observations ? this.layout : undefined);
      yield { ...sliceSteps(steps, first - start, Math.min(block.count, end - start)), first };
    }
  }

  /** One row, in memory of its own. */
  async step(index: number): Promise<StoredSteps> {
    if (index >= this.count) await this.refresh();
    if (!Number.isInteger(index) || index < 0 || index >= this.count) {
      const range = this.count > 0 ? `steps 0 to ${this.count - 1}` : "no steps";
      throw new ElsewiseError("bad_input", `step ${index} is out of range: the run has ${range}`);
    }
    const span = await this.#spanAt(index);
    if ("damage" in span) throw span.damage;
    const [[block, start]] = overlapping(span, index, index + 1);
    const unpacked = this.#unpacked.get(block) ?? unpackBlock(block, this.layout);
    this.#unpacked.set(block, unpacked);
    if (this.#unpacked.size > CACHED_BLOCKS) this.#unpacked.delete([...this.#unpacked.keys()][0]);
    return { ...joinSteps([sliceSteps(unpacked, index - start, index - start + 1)]), first: index };
  }

  /** How many episodes have begun, how many steps producers have dropped, and the latest gaps that this left. */
  async summary(): Promise<Pick<Ledger, "episodes" | "dropped" | "gaps">> {
    for (let attempt = 1; ; attempt++) {
      await this.#list();
      try {
        const { episodes, dropped, gaps } = await readLedger(this.folder, this.#segments);
        return { episodes, dropped, gaps };
      } catch (error) {
        if (codeOf(error) !== "ENOENT" || attempt === ATTEMPTS) throw error;
      }
    }
  }

  /** The versions that the run keeps, oldest first. */
  policies(): Promise<number[]> {
    return listPolicies(this.folder);
  }

  readPolicy(version: number): Promise<Uint8Array> {
    return readPolicy(this.folder, version);
  }

  async #list(): Promise<number> {
    const { segments, count } = await listSegments(this.folder);
    this.#segments = segments;
    return count;
  }

  async *#blocks(from: number, to: number, recycled?: Allocate): AsyncGenerator<[Block, number]> {
    for (let at = from, next: Promise<Span> | undefined; at < to;) {
      const span: Span = await (next ?? this.#spanAt(at, recycled));
      // The next file is read while the caller works on this one. The caller may stop before its turn comes.
      next = span.to < to ? this.#spanAt(span.to, recycled) : undefined;
      next?.catch(() => undefined);
      if ("blocks" in span) yield* overlapping(span, at, to);
      else if (!this.#reported.has(span.damage.message)) {
        this.#reported.add(span.damage.message);
        this.#onDamage(span.damage);
      }
      at = span.to;
    }
  }

  async #spanAt(step: number, recycled?: Allocate): Promise<Span> {
    const cached = this.#recent.find(({ from, to }) => from <= step && step < to);
    if (cached) return cached;
    for (let attempt = 1; ; attempt++) {
      const segment = this.#segments.find(({ to }) => step < to);
      try {
        if (segment && segment.from <= step) {
          const span = { ...segment, blocks: (await readSegment(this.folder, segment, recycled)).blocks };
          if (!recycled) this.#recent = [span, ...this.#recent.slice(0, CACHED_SPANS - 1)];
          return span;
        }
      } catch (error) {
        if (segment && error instanceof ElsewiseError) return { ...segment, damage: error };
        if (codeOf(error) !== "ENOENT" || attempt >= ATTEMPTS) throw error;
      }
      if (attempt >= ATTEMPTS) {
        const [from, to] = [this.#segments.findLast(({ to }) => to <= step)?.to ?? 0, segment?.from ?? this.count];
        return { from, to, damage: lost(`a file is missing from ${join(this.folder, STEPS)}`, from, to) };
      }
      await this.#list();
    }
  }
}

/** The blocks that hold any of steps `from` up to `to`, each with the number of its first step. */
function* overlapping(span: { from: number; blocks: Block[] }, from: number, to: number): Generator<[Block, number]> {
  let start = span.from;
  for (const block of span.blocks) {
    if (start < to && start + block.count > from) yield [block, start];
    start += block.count;
  }
}
