// A child's simulators: the one that a client offers for a run, or else the one that the server was started with.

import type { RunSpec } from "@elsewise/client";
import { readManifest } from "../../run/manifest.ts";
import type { SimulatorSource } from "../../simulator/copy.ts";
import { gymnasium } from "../../simulator/gymnasium.ts";
import { type OnDemand, simulatorOnDemand } from "../../simulator/on-demand.ts";
import { rayWorkers } from "../../simulator/ray.ts";
import type { Simulator } from "../../simulator/simulator.ts";
import type { Connect } from "../../simulator/worker-process.ts";
import { namedFor } from "../named-simulator.ts";
import type { RunRef } from "./calls.ts";
import type { NamedSimulator } from "./roles.ts";
import { parent, setup } from "./parent.ts";
import { offerFor } from "./witnesses.ts";

/** Workers are heavy, so only the runs that were asked about last keep theirs. */
const MOST_OPEN = 4;

const open = new Map<string, OnDemand>();

export function simulatorOf(run: RunRef): Promise<Simulator> | undefined {
  const found = simulatorSourceOf(run);
  if (!found) return undefined;
  const key = `${run.key} ${run.simulator?.key}`;
  const simulator = open.get(key) ?? simulatorOnDemand(run.folder, found.source, found.workers);
  open.delete(key);
  open.set(key, simulator);
  for (const [oldest, spare] of [...open].slice(0, -MOST_OPEN)) {
    open.delete(oldest);
    void spare.close();
  }
  return simulator.get();
}

export function simulatorSourceOf(run: RunRef): { source: SimulatorSource; workers?: number } | undefined {
  const [offer, named] = [run.simulator, namedFor(setup.simulator, run.envId)];
  const source = offer
    ? gymnasium(offer.name, { connect: by(run.name, offer.key) })
    : named && namedSource(named, run.folder);
  if (!source) return undefined;
  return { source: { ...source, offered: (name) => offerFor({ name })() }, workers: (offer ?? named)?.workers };
}

export function simulatorNameOf(run: RunRef): string | undefined {
  return run.simulator?.name ?? namedFor(setup.simulator, run.envId)?.env;
}

function namedSource({ env, module, ray, workers = 1 }: NamedSimulator, folder: string): SimulatorSource {
  const connect = ray === undefined ? undefined : rayWorkers(ray, workers);
  if (!module) return gymnasium(env, { connect });
  return {
    name: env,
    async open(options) {
      const { sourceOf }: { sourceOf(id: string, spec: RunSpec, connect?: Connect): SimulatorSource } = await import(
        module
      );
      return sourceOf(env, await readManifest(folder), connect).open(options);
    },
  };
}

/** Workers in the client's process, by way of the server. */
function by(run: string, offer: string): Connect {
  return ({ data, gone }) => {
    const [link, stop] = [{ run, offer, worker: crypto.randomUUID() }, new AbortController()];
    const onEvent = (bytes: Uint8Array): void => data(Buffer.from(bytes));
    parent.call("runWorker", link, { signal: stop.signal, onEvent }).then(gone, (error: Error) => gone(error.message));
    // A failure to write shows as the worker's end.
    const write = (bytes?: Uint8Array): void => void parent.call("writeToWorker", { ...link, bytes }).catch(() => {});
    return { write, end: write, kill: () => stop.abort(), hold: () => {} };
  };
}
