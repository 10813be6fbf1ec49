// Which witness judges a query, and how it is asked: in batches, and with a deadline.

import { ElsewiseError } from "@elsewise/client";
import { ARRAYS } from "@elsewise/gym";
import { witnessLabels } from "../library/labels.ts";
import type { Library } from "../library/library.ts";
import { storedWitness } from "../agent/onnx/witness.ts";
import type { Witness } from "../agent/witness.ts";
import { listPolicies } from "../run/policies.ts";
import { batched, type FrameList, joined } from "../library/batched.ts";

/** A witness that is slow or gone. The query is then answered without it. */
export class WitnessFailure extends Error {}

export interface Hearing extends FrameList {
  /** The legal actions at the query. */
  mask?: ArrayLike<number>;
}

const DEADLINE_MS = 3000;
/** After a failure, a witness is left alone for this long, so that queries do not each wait for it. */
const RESPITE_MS = 5000;

type Hear = (hearing: Hearing) => Promise<Float64Array>;

export class Witnesses {
  private readonly folder: string;
  private readonly library: Library;
  private readonly preferred: number | null;
  private readonly given?: () => Witness | undefined;
  private readonly stored = new Map<number, Promise<Witness>>();
  private readonly hearings = new WeakMap<Witness["ask"], Hear>();
  private versions?: Promise<number[]>;
  private failedAt = -Infinity;

  constructor(folder: string, library: Library, preferred: number | null, given?: () => Witness | undefined) {
    this.folder = folder;
    this.library = library;
    this.preferred = preferred;
    this.given = given;
  }

  /**
   * The version that was asked for. By default: an agent from outside the run, else the preferred policy, else the
   * latest that the run keeps, else a producer that answers for its own.
   */
  async choose(asked: number | undefined): Promise<Witness | undefined> {
    const given = this.given?.();
    if (given && given.version === (asked ?? null)) return given;
    if (asked !== undefined) this.forgetVersions();
    const versions = await (this.versions ??= listPolicies(this.folder));
    if (asked !== undefined && !versions.includes(asked)) {
      throw new ElsewiseError(
        "not_found",
        `the run does not keep policy ${asked}: it has ${versions.join(", ") || "none"}`,
      );
    }
    if (asked !== undefined) return this.open(asked);
    const version = versions.find((kept) => kept === this.preferred) ?? versions.at(-1);
    const stored = version === undefined ? undefined : await this.open(version).catch(() => undefined);
    return stored ?? (performance.now() - this.failedAt > RESPITE_MS ? given : undefined);
  }

  /** Looks again, at the next query, for which policies the run keeps. */
  forgetVersions(): void {
    this.versions = undefined;
  }

  hearingsOf(witness: Witness): Hear {
    const hear =
      this.hearings.get(witness.ask) ?? hearingsOf(witness, this.library, () => (this.failedAt = performance.now()));
    this.hearings.set(witness.ask, hear);
    return hear;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.stored.values()].map(async (witness) => (await witness).close?.()));
  }

  private open(version: number): Promise<Witness> {
    const witness = this.stored.get(version) ?? storedWitness(this.folder, this.library.layout, version);
    this.stored.set(version, witness);
    return witness;
  }
}

/** Asks the witness for the labels of frames, on behalf of all searches at once. */
function hearingsOf(witness: Witness, { layout, schema }: Library, onFailure: () => void): Hear {
  return batched(async (hearings) => {
    const { count, frameAt, starts } = joined(hearings);
    const columns = layout.leaves.map(({ dtype, size }) => new ARRAYS[dtype](count * size));
    for (let row = 0; row < count; row++) {
      const frame = frameAt(row);
      layout.leaves.forEach(({ offset, size }, leaf) => {
        for (let i = 0; i < size; i++) columns[leaf][row * size + i] = frame[offset + i];
      });
    }
    const masks = hearings.some(({ mask }) => mask)
      ? hearings.flatMap(({ mask, count: rows }) => Array(rows).fill(mask))
      : [];
    const labelled = async (): Promise<Float64Array> =>
      witnessLabels(schema, await witness.ask(columns, count), count, (row) => masks[row]);
    // The errors of an agent that the user named are the user's to see. One of the run's own may just be gone.
    const labels = await (witness.version === null ? labelled() : withDeadline(labelled(), onFailure));
    return hearings.map((_, i) => labels.subarray(starts[i] * schema.width, starts[i + 1] * schema.width));
  });
}

async function withDeadline<T>(work: Promise<T>, onFailure: () => void): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error("it did not answer in time")), DEADLINE_MS);
  });
  try {
    return await Promise.race([work, late]);
  } catch (error) {
    onFailure();
    throw new WitnessFailure(error instanceof Error ? error.message : String(error));
  } finally {
    clearTimeout(timer);
  }
}
