// The server, as a child process sees it.

import { Worker } from "node:worker_threads";
import type { ServerCalls } from "./calls.ts";
import { type Calls, Channel, type Handlers, type Note } from "./channel.ts";
import type { Setup, Usage } from "./child.ts";

export const setup: Setup = JSON.parse(process.argv[2]);

/** On a thread of its own, because the main one may be deep in a computation when the server is killed. */
const WATCHDOG = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, "SIGKILL"), 500)`;

/** V8 is slow to free large arrays, which are nearly all that a child holds, and never does in a quiet process. */
const COLLECT = { everyMs: 250, growthBytes: 24e6 };

/** Filled in by the entry of whichever child this is. */
const served = {};
const post = (note: Note | Usage): unknown => process.send?.(note, undefined, undefined, () => {});
export const parent = new Channel<ServerCalls, object>(post, served);

export function serveParent<C extends Calls<C>>(handlers: Handlers<C>): void {
  Object.assign(served, handlers);
  process.on("message", (note: Note) => parent.receive(note));
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
  // Ctrl-C reaches the whole process group. The server decides when its children stop.
  process.on("SIGINT", () => {});
  new Worker(WATCHDOG, { eval: true }).unref();
  tendMemory();
}

/** Frees what V8 would not, and tells the server how much is left. */
function tendMemory(): void {
  let [least, told] = [Infinity, 0];
  setInterval(() => {
    const resident = process.memoryUsage.rss();
    if (Math.abs(resident - told) > COLLECT.growthBytes / 8) post({ resident: (told = resident) });
    least = Math.min(least, resident);
    if (resident < least + COLLECT.growthBytes) return;
    globalThis.gc?.();
    least = resident;
  }, COLLECT.everyMs).unref();
}
