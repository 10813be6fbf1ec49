// The file that the Python plugin keeps when it has no server: the messages that it would have sent, back to back.

import { open } from "node:fs/promises";
import { decodeGuarded, ElsewiseError, LIMITS, messageLength, parse, requestSchema } from "@elsewise/client";
import type { ClientMessage } from "@elsewise/client";
import { fitBatch, widthsOf } from "../fit.ts";
import type { Destination } from "./destination.ts";
import { refuse } from "./source.ts";

const CHUNK_BYTES = 1 << 20;

export async function importSpool(path: string, destination: Destination): Promise<void> {
  let [producer, widths] = ["", {}];
  for await (const [message, share] of messagesIn(path, destination.warn)) {
    if (message.type === "open") {
      widths = widthsOf((await destination.open(message.spec)).spec);
      producer = message.producer;
      continue;
    }
    const writer = producer ? await destination.open() : refuse("it does not start as a spool does");
    if (message.type === "policy") await writer.addPolicy(message.version, message.onnx);
    else if (message.type === "finish") await writer.reportDropped(producer, message.dropped);
    else if (message.type === "steps") {
      const { seq: sequence, dropped, steps } = message;
      await destination.append(fitBatch(steps, writer.layout, widths), { producer, sequence, dropped }, share);
    }
  }
}

/** Each message, with the share of the file that it completes. A killed process may have left half of the last. */
async function* messagesIn(path: string, warn: (message: string) => void): AsyncGenerator<[ClientMessage, number]> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    let [bytes, at] = [Buffer.alloc(0), 0];
    while (at < size) {
      const length = messageLength(bytes);
      // A machine that loses power can leave zeros in place of the end.
      if (length === 1 && bytes.every((byte) => byte === 0)) break;
      if (length !== undefined) {
        yield [parse(requestSchema, decodeGuarded(bytes.subarray(0, length)), `the message at byte ${at}`), at / size];
        [bytes, at] = [bytes.subarray(length), at + length];
        continue;
      }
      if (bytes.length > LIMITS.message_bytes) {
        throw new ElsewiseError("limit", `the message at byte ${at} has more than ${LIMITS.message_bytes} bytes`);
      }
      // Messages are decoded as views, so each read needs memory of its own.
      const longer = Buffer.allocUnsafeSlow(2 * bytes.length + CHUNK_BYTES);
      const { bytesRead } = await file.read(
        longer,
        bytes.copy(longer),
        longer.length - bytes.length,
        at + bytes.length,
      );
      if (bytesRead === 0) break;
      bytes = longer.subarray(0, bytes.length + bytesRead);
    }
    if (at < size) warn(`it is cut off, so its last ${size - at} bytes were left out`);
  } finally {
    await file.close();
  }
}
