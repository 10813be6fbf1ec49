// The file that the Python plugin keeps when it has no server: the messages that it would have sent, back to back.

import { open } from "node:fs/promises";
import { decodeGuarded, ElsewiseError, LIMITS, messageLength, parse, requestSchema } from "@elsewise/client";
import type { AgentIdentity, ClientMessage } from "@elsewise/client";
import { resumption } from "../fingerprints.ts";
import { fitBatch, widthsOf } from "../fit.ts";
import type { Author, PolicyWriter } from "../policy-writer.ts";
import type { Destination } from "./destination.ts";
import { refuse } from "./source.ts";

const CHUNK_BYTES = 1 << 20;

export async function importSpool(path: string, destination: Destination): Promise<void> {
  let author: Author | undefined;
  let widths = {};
  for await (const [message, share] of messagesIn(path, destination.warn)) {
    if (message.type === "open") {
      const writer = await destination.open(message.spec);
      if (message.agent) await admit(writer.policies, message.agent, message.run);
      widths = widthsOf(writer.spec);
      author = { producer: message.producer, agent: message.agent?.id };
      if (!message.agent && writer.count > 0 && (await isSelfContained(path))) {
        destination.warn("it names no agent, so its policies are numbered on from those of the files before it");
        writer.policies.versions.enter(message.producer);
      }
      continue;
    }
    if (!author) return refuse("it does not start as a spool does");
    const writer = await destination.open();
    if (message.type === "policy") await writer.addPolicy(message.version, message.onnx, author);
    else if (message.type === "fingerprint") writer.policies.addFingerprint(message.fingerprint);
    else if (message.type === "finish") await writer.reportDropped(author.producer, message.dropped);
    else if (message.type === "steps") {
      const { seq: sequence, dropped, steps } = message;
      await destination.append(fitBatch(steps, writer.layout, widths), { ...author, sequence, dropped }, share);
    }
  }
}

/** Spools make one run only if they are of one agent, or each resumes the one before. */
function admit(policies: PolicyWriter, agent: AgentIdentity, name: string): Promise<void> {
  const { versions, trail } = policies;
  const { id, resumes, fingerprint } = agent;
  const isKnown = versions.has(id) || resumes === true || (resumes !== undefined && versions.has(resumes));
  const isResumed = fingerprint !== undefined && resumption(trail, fingerprint, false) !== undefined;
  if (versions.agents.length > 0 && !isKnown && !isResumed) {
    refuse("it was recorded by another agent than the files before it: import each agent into a run of its own");
  }
  return policies.admit(agent, name);
}

/** Spools of the first release name no agent. One with both steps and policies counted its versions by itself. */
async function isSelfContained(path: string): Promise<boolean> {
  const types = new Set<string>();
  for await (const [{ type }] of messagesIn(path, () => {})) {
    if (types.add(type).has("steps") && types.has("policy")) return true;
  }
  return false;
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
