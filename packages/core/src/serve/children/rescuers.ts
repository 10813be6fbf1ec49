// A child's rescuers. Unlike an explainer, one needs no model, so it does not wait for training.

import type { RescueAnswer, RescueQuery } from "@elsewise/client";
import { adaptersFor } from "../../adapters/index.ts";
import type { Rescuer } from "../../rescue/index.ts";
import { Cache } from "../../library/cache.ts";
import type { RunRef } from "./calls.ts";
import { setup } from "./parent.ts";
import { simulatorOf } from "./simulators.ts";
import { noteOffer, offerFor } from "./witnesses.ts";

const cache = new Cache<{ rescuer: Rescuer; latest: { run: RunRef } }>(2, ({ rescuer }) => rescuer.close());

export function rescueIn(run: RunRef, query: RescueQuery, signal: AbortSignal): Promise<RescueAnswer> {
  return withRescuer(run, (rescuer) => rescuer.rescue(query, { signal }));
}

export function withRescuer<T>(run: RunRef, work: (rescuer: Rescuer) => Promise<T>): Promise<T> {
  noteOffer(run);
  return cache.use(
    run.key,
    async () => {
      const [{ Rescuer }, adapters] = await Promise.all([
        import("../../rescue/index.ts"),
        adaptersFor(run.folder, setup.modules),
      ]);
      const latest = { run };
      return {
        latest,
        rescuer: new Rescuer({ ...adapters, simulator: () => simulatorOf(latest.run), witness: offerFor(run) }),
      };
    },
    ({ rescuer, latest }) => {
      latest.run = run;
      return work(rescuer);
    },
  );
}
