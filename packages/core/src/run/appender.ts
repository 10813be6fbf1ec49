// The disk side of a writer: turns a group of batches into one segment, and merges small segments meanwhile.

import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Steps } from "@elsewise/client";
import type { Layout } from "@elsewise/gym";
import type { Field } from "./arrow.ts";
import { packSteps } from "./blocks.ts";
import { removeUnfinished } from "./files.ts";
import { enter, type Ledger, ledgerFromText, ledgerToText, type Origin } from "./ledger.ts";
import { merge, planMerge } from "./merge.ts";
import { listSegments, pathOf, readLedger, readSegment, type SizedSegment, STEPS } from "./segments.ts";
import { markEnd, writeSchema, writeSegment } from "./segments.ts";

/** Where a batch went: the number of its first step, and the run's number for the episode of each row. */
export interface Receipt {
  first: number;
  episodes: Uint32Array;
}

export class Appender {
  /** It runs ahead of the disk while a commit is under way. */
  ledger: Ledger;
  /** Steps on disk. */
  count: number;
  readonly #folder: string;
  readonly #layout: Layout;
  readonly #segments: SizedSegment[];
  /** The ledger as it is on disk. */
  #note: string;
  #fieldsInSchema = 0;
  #merging?: Promise<void>;

  /** Clears up after a writer that was killed. The caller holds the lock. */
  static async recover(folder: string, layout: Layout): Promise<Appender> {
    await removeUnfinished(join(folder, STEPS));
    const { segments, replaced, count } = await listSegments(folder);
    for (const whole of segments) {
      const parts = replaced.filter(({ from, to }) => whole.from <= from && to <= whole.to);
      if (parts.length === 0 || !(await readSegment(folder, whole).catch(() => false))) continue;
      for (const part of parts) await rm(pathOf(folder, part));
    }
    const sized = segments.map(async (segment) => ({ ...segment, bytes: (await stat(pathOf(folder, segment))).size }));
    return new Appender(folder, layout, await Promise.all(sized), await readLedger(folder, segments), count);
  }

  private constructor(folder: string, layout: Layout, segments: SizedSegment[], ledger: Ledger, count: number) {
    this.#folder = folder;
    this.#layout = layout;
    this.#segments = segments;
    this.ledger = ledger;
    this.count = count;
    this.#note = ledgerToText(ledger);
  }

  get bytes(): number {
    return this.#segments.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Stores all of the batches or none. A resend has no receipt. */
  async commit(batches: { steps: Steps; origin?: Origin }[], fields: Field[]): Promise<(Receipt | undefined)[]> {
    try {
      if (fields.length !== this.#fieldsInSchema) await writeSchema(this.#folder, fields, this.#note);
      this.#fieldsInSchema = fields.length;
      const fresh: Steps[] = [];
      let first = this.count;
      const receipts = batches.map(({ steps, origin }) => {
        const episodes = enter(this.ledger, steps, first, origin);
        if (!episodes) return undefined;
        if (steps.count > 0) fresh.push({ ...steps, episodes });
        first += steps.count;
        return { first: first - steps.count, episodes };
      });
      if (receipts.some(Boolean)) await this.#write(fresh, fields);
      return receipts;
    } catch (error) {
      this.ledger = ledgerFromText(this.#note);
      throw error;
    }
  }

  async finish(): Promise<void> {
    await this.#merging;
    await this.#mergeAll(true);
  }

  async #write(batches: Steps[], fields: Field[]): Promise<void> {
    const note = ledgerToText(Object.assign(this.ledger, { revision: this.ledger.revision + 1, fields }));
    if (batches.length === 0) await writeSchema(this.#folder, fields, note);
    else {
      const blocks = await packSteps(batches, this.#layout, this.count);
      const segment = await writeSegment(this.#folder, this.count, fields, { blocks, note });
      await markEnd(this.#folder, segment);
      this.#segments.push(segment);
      this.count = segment.to;
    }
    this.#note = note;
    this.#merging ??= this.#mergeAll(false).finally(() => (this.#merging = undefined));
  }

  async #mergeAll(finishing: boolean): Promise<void> {
    for (let parts; (parts = planMerge(this.#segments, finishing));) {
      // A merge that fails leaves its parts, which hold the same steps. Readers report any that is damaged.
      const whole = await merge(this.#folder, this.#layout, parts).catch(() => undefined);
      if (whole) this.#segments.splice(this.#segments.indexOf(parts[0]), parts.length, whole);
      else if (!parts.some(({ settled }) => settled)) return;
    }
  }
}
