// Workers on a Ray cluster. One Python process on this machine is the driver of them all.

import { decoder, encode } from "./messages.ts";
import { type Connect, pythonProcess, type WorkerLink } from "./worker-process.ts";

type Events = Parameters<Connect>[0];

/** `address` is what `ray.init` takes. At most `workers` of the cluster's CPUs are held. */
export function rayWorkers(address: string, workers: number): Connect {
  const running = new Map<number, Events>();
  const busy = new Set<number>();
  let driver: WorkerLink | undefined;
  let started = 0;

  const finish = (worker: number, why: string): void => {
    running.get(worker)?.gone(why);
    running.delete(worker);
    busy.delete(worker);
    driver?.hold(busy.size > 0);
    if (running.size > 0) return;
    // Ray ends the actors of a driver that has gone.
    driver?.kill();
    driver = undefined;
  };
  const finishAll = (why: string): void => [...running.keys()].forEach((worker) => finish(worker, why));

  const startDriver = (): WorkerLink => {
    const decode = decoder();
    const link = pythonProcess("simulator.relay", {
      data(chunk) {
        for (const { type, worker, bytes, gone, message } of driver === link ? decode(chunk) : []) {
          if (type === "error") finishAll(String(message));
          else if (gone !== undefined) finish(worker as number, String(gone));
          else running.get(worker as number)?.data(Buffer.from(bytes as Uint8Array));
        }
      },
      gone: (why) => void (driver === link && finishAll(`Ray's driver is gone: ${why}`)),
    });
    link.write(encode({ type: "join", address, workers }));
    return link;
  };

  return (events) => {
    const worker = started++;
    const link = (driver ??= startDriver());
    const send = (type: string, bytes?: Uint8Array): void => link.write(encode({ type, worker, bytes }));
    running.set(worker, events);
    send("start");
    return {
      write: (bytes) => send("write", bytes),
      end: () => send("end"),
      kill() {
        send("kill");
        // A cluster that hangs would never say so.
        finish(worker, "it was stopped");
      },
      hold(isBusy) {
        if (isBusy && running.has(worker)) busy.add(worker);
        else busy.delete(worker);
        driver?.hold(busy.size > 0);
      },
    };
  };
}
