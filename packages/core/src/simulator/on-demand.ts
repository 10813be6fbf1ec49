// A simulator that starts with the first question that needs it.

import type { SimulatorSource } from "./copy.ts";
import { Simulator } from "./simulator.ts";

export interface OnDemand {
  get(): Promise<Simulator>;
  close(): Promise<void>;
}

/** A failure to start is kept for this long, so that a file of queries does not wait for it at each. */
const RETRY_AFTER_MS = 10_000;

export function simulatorOnDemand(folder: string, source: SimulatorSource, workers = 1): OnDemand {
  let opening: Promise<Simulator> | undefined;
  const open = async (): Promise<Simulator> => {
    try {
      const { RunReader } = await import("../run/reader.ts");
      return await Simulator.open(await RunReader.open(folder), source, workers);
    } catch (error) {
      setTimeout(() => (opening = undefined), RETRY_AFTER_MS).unref();
      throw error;
    }
  };
  return {
    get: () => (opening ??= open()),
    close: async () => (await opening?.catch(() => undefined))?.close(),
  };
}
