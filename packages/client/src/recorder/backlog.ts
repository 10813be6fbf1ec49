// The batches that the server has not acknowledged, bounded in bytes.

import { encodeMessage } from "../protocol/codec.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Steps } from "../steps.ts";

interface Entry {
  seq: number;
  count: number;
  bytes: Uint8Array;
}

export class Backlog {
  stored = 0;
  dropped = 0;
  /** The newest batch's number. */
  seq = 0;
  private readonly limit: number;
  /** The server may hold any of these, so they cannot be given up without miscounting. */
  private readonly sent: Entry[] = [];
  private readonly unsent: Entry[] = [];
  /** How many of `sent` went out on the present connection. */
  private resent = 0;
  private sentBytes = 0;
  private unsentBytes = 0;

  constructor(limit: number) {
    this.limit = limit;
  }

  /** Every batch up to this one is stored or given up. */
  get settled(): number {
    return ((this.sent[0] ?? this.unsent[0])?.seq ?? this.seq + 1) - 1;
  }

  /** Makes room by giving up the oldest batches that were never sent. */
  add(steps: Steps): void {
    const message = { type: "steps", seq: ++this.seq, dropped: this.dropped, steps };
    const bytes = encodeMessage(message, 512 + tensorBytes(steps));
    if (bytes.length > LIMITS.message_bytes) return void (this.dropped += steps.count);
    this.unsent.push({ seq: this.seq, count: steps.count, bytes });
    this.unsentBytes += bytes.length;
    while (this.sentBytes + this.unsentBytes > this.limit && this.unsent.length > 0) {
      this.dropped += this.takeUnsent().count;
    }
  }

  /** The next message to send. At most half of the room is in flight, which leaves the rest for the newest steps. */
  next(): Uint8Array | undefined {
    if (this.resent === this.sent.length) {
      if (this.unsent.length === 0 || this.sentBytes > this.limit / 2) return undefined;
      this.sent.push(this.takeUnsent());
      this.sentBytes += this.sent[this.resent].bytes.length;
    }
    return this.sent[this.resent++].bytes;
  }

  acknowledge(seq: number): void {
    while (this.sent.length > 0 && this.sent[0].seq <= seq) this.stored += this.takeSent(0).count;
  }

  refuse(seq: number): void {
    const index = this.sent.findIndex((entry) => entry.seq === seq);
    if (index >= 0) this.dropped += this.takeSent(index).count;
  }

  /** For a new connection, whose server holds everything up to `seq`. */
  resume(seq: number): void {
    this.acknowledge(seq);
    this.resent = 0;
  }

  abandon(): void {
    while (this.sent.length > 0) this.dropped += this.takeSent(0).count;
    while (this.unsent.length > 0) this.dropped += this.takeUnsent().count;
  }

  private takeSent(index: number): Entry {
    const [entry] = this.sent.splice(index, 1);
    this.sentBytes -= entry.bytes.length;
    if (index < this.resent) this.resent--;
    return entry;
  }

  private takeUnsent(): Entry {
    const [entry] = this.unsent.splice(0, 1);
    this.unsentBytes -= entry.bytes.length;
    return entry;
  }
}

/** The size of all the tensors in a batch. */
export function tensorBytes(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((sum: number, inner) => sum + tensorBytes(inner), 0);
}
