// The kinds of subscription. Each runs until its signal is aborted, or throws the error that ends it.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type AuditJob,
  type ClientMessage,
  ElsewiseError,
  encodeMessage,
  type TrainingProgress,
} from "@elsewise/client";
import { Broadcast } from "./broadcast.ts";
import { asElsewiseError } from "./children/channel.ts";
import type { EventQueue } from "./outbox.ts";
import { checkExists } from "./questions.ts";
import type { AdapterCalls } from "./remote-adapter.ts";
import type { RemoteWorkers } from "./remote-simulator.ts";
import type { Run } from "./run.ts";
import type { Services } from "./services.ts";

type Subscribe = ClientMessage<"subscribe">;

export interface Subscriber {
  signal: AbortSignal;
  /** Tells the client that the subscription has begun, and returns the queue of its events. */
  accept(capacity?: number): EventQueue;
  adapterCalls: AdapterCalls;
  workers: RemoteWorkers;
}

const LIST_MS = 250;
/** A standing question looks this far back for a step that qualifies. */
const RECENT_STEPS = 65_536;

const broadcasts = [new WeakMap<Run, Broadcast>(), new WeakMap<Run, Broadcast>()];

export function subscribe(request: Subscribe, subscriber: Subscriber, services: Services): Promise<unknown> {
  if (request.topic === "runs") return followList(subscriber, services);
  return services.catalogue.use(request.run, async (run) => {
    await run.look();
    subscriber.signal.throwIfAborted();
    if (request.topic === "training") return followTraining(run, subscriber, services);
    if (request.topic === "adapter") return lendAdapter(run, request, subscriber);
    if (request.topic === "simulator") return lendSimulator(run, request, subscriber);
    if (request.topic === "steps") return followSteps(run, request.observations ?? false, subscriber, services);
    if (request.topic === "answers") return standingQuestion(run, request, subscriber, services);
    return followAudit(run, request, subscriber, services);
  });
}

async function followList({ signal, accept }: Subscriber, { catalogue }: Services): Promise<void> {
  await catalogue.scan();
  const queue = accept(1);
  for (let last: Uint8Array | undefined; ;) {
    const list = encodeMessage(catalogue.list);
    if (!last || Buffer.compare(last, list) !== 0) queue.push((last = list));
    await Promise.all([once(catalogue, "change", { signal }), sleep(LIST_MS, undefined, { signal })]);
  }
}

async function followTraining(run: Run, { signal, accept }: Subscriber, { training }: Services): Promise<void> {
  const queue = accept();
  training.prefer(run);
  const report = (progress: TrainingProgress): void => queue.push(encodeMessage(progress));
  run.on("progress", report);
  await once(signal, "abort");
  run.off("progress", report);
}

function followAudit(run: Run, job: AuditJob, { signal, accept }: Subscriber, services: Services): Promise<void> {
  checkExists(run);
  // The newest event says everything.
  return services.audits.follow(services.questions.withTeam(run), job, accept(1), signal);
}

async function lendAdapter(
  run: Run,
  { id, parts }: Subscribe & { topic: "adapter" },
  { signal, accept, adapterCalls }: Subscriber,
): Promise<void> {
  accept();
  await keepOffer(run, run.adapters, adapterCalls.offer(id, parts, signal), signal);
}

async function lendSimulator(
  run: Run,
  request: Subscribe & { topic: "simulator" },
  { signal, accept, workers }: Subscriber,
): Promise<void> {
  accept();
  await keepOffer(run, run.simulators, workers.offer(request.id, request.name, request.workers, signal), signal);
}

async function keepOffer<T>(run: Run, offers: Set<T>, offer: T, ended: AbortSignal): Promise<void> {
  offers.add(offer);
  run.changed();
  await once(ended, "abort");
  offers.delete(offer);
  run.changed();
}

async function followSteps(
  run: Run,
  observations: boolean,
  subscriber: Subscriber,
  { children }: Services,
): Promise<void> {
  const all = broadcasts[Number(observations)];
  const broadcast = all.get(run) ?? new Broadcast(run, observations, children.feed);
  const queue = subscriber.accept();
  all.set(run, broadcast);
  broadcast.add(queue);
  try {
    await Promise.race([broadcast.ended, once(subscriber.signal, "abort")]);
  } finally {
    if (broadcast.remove(queue)) all.delete(run);
  }
}

async function standingQuestion(
  run: Run,
  { when, question, every_ms }: Subscribe & { topic: "answers" },
  { signal, accept }: Subscriber,
  { questions, children }: Services,
): Promise<void> {
  const queue = accept();
  for (let seen = run.steps; ;) {
    await run.until(() => (seen = Math.min(seen, run.steps)) < run.steps, signal);
    if (!run.model) await questions.awaitModel(run, true, signal);
    const known = run.model?.outcomes.map(({ name }) => name) ?? [];
    if (when && !known.includes(when.outcome)) {
      throw new ElsewiseError("bad_input", `unknown outcome "${when.outcome}": the run has ${known.join(", ")}`);
    }
    const range = { run: run.ref, from: Math.max(seen, run.steps - RECENT_STEPS), to: run.steps };
    let step: number | undefined = range.to - 1;
    try {
      if (when) step = await children.feed.call("match", { ...range, when }, { signal });
      if (step !== undefined) queue.push(await questions.explain(run, { ...question, step }, true, signal));
      seen = range.to;
    } catch (error) {
      const { code } = asElsewiseError(error);
      // One step that cannot be explained, such as one that holds NaN, is no reason to end the question.
      const isStepAtFault =
        code === "bad_input" && step !== undefined && !(await questions.isExplainable(run, step, signal));
      if (isStepAtFault) seen = range.to;
      else if (!["unavailable", "limit", "not_ready"].includes(code)) throw error;
    }
    await sleep(step === undefined ? Math.min(every_ms, 100) : every_ms, undefined, { signal });
  }
}
