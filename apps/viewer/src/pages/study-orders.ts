// Studies that have been ordered and are not built yet. An order outlasts the view, and the page too.

import { type ElsewiseError, type ViewParams, viewSchemas } from "@elsewise/client";
import { useEffect } from "preact/hooks";
import * as z from "zod";
import { cell } from "../cell.ts";
import { lastingProblem, view } from "../server.ts";
import { storedCell } from "../storage.ts";

type Design = Omit<ViewParams<"create_study">, "id" | "seed">;

const RETRY_MS = 1000;

const orders = storedCell("studies", z.array(z.object({ run: z.string(), order: viewSchemas.create_study })), []);
/** By run: why its last order waits, or failed. */
const setbacks = cell(new Map<string, ElsewiseError | undefined>());
const pursued = new Set<string>();

export function useOrder(run: string): { building: boolean; error?: ElsewiseError; order(design: Design): void } {
  const pending = orders.use().find((one) => one.run === run)?.order;
  useEffect(() => void (pending && !pursued.has(run) && pursue(run, pending)), [pending]);
  return {
    building: pending !== undefined,
    error: setbacks.use().get(run),
    order(design) {
      const random = crypto.getRandomValues(new Uint32Array(5));
      const id = Array.from(random.slice(1), (word) => word.toString(16).padStart(8, "0")).join("");
      const order = viewSchemas.create_study.parse({ ...design, id, seed: random[0] >>> 1 });
      orders.set([...orders.get(), { run, order }]);
      void pursue(run, order);
    },
  };
}

/** The order's id makes it safe to repeat. */
async function pursue(run: string, order: ViewParams<"create_study">): Promise<void> {
  const note = (error?: ElsewiseError): void => setbacks.set(new Map(setbacks.get()).set(run, error));
  pursued.add(run);
  note();
  for (;;) {
    const error = await view(run, "create_study", order).then(
      () => undefined,
      (error: ElsewiseError) => error,
    );
    note(error?.code === "cancelled" ? undefined : error);
    const passing = ["unavailable", "cancelled", ...(lastingProblem(run) ? [] : ["not_ready"])];
    if (!error || !passing.includes(error.code)) break;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  pursued.delete(run);
  orders.set(orders.get().filter((one) => one.run !== run));
}
