// A child's explainers, each kept up with its run's snapshots and policies.

import { adaptersFor } from "../../adapters/index.ts";
import type { Explainer, Proposer, Term, WorldSource } from "../../explain/index.ts";
import { modelShare } from "../memory.ts";
import type { RunRef } from "./calls.ts";
import { remoteAdapter } from "./adapters.ts";
import { setup } from "./parent.ts";
import { Cache } from "../../library/cache.ts";
import { simulatorOf } from "./simulators.ts";
import { noteOffer, offerFor } from "./witnesses.ts";

interface Open {
  explainer: Explainer;
  /** The run as the newest call described it. */
  latest: { run: RunRef };
  revision: string;
  refreshed: Promise<unknown>;
  used: number;
  /** No switch starts unasked before this time. */
  nextSwitch: number;
}

/** A live run that was asked about this recently answers first, and switches to a new snapshot afterwards. */
const RECENT_MS = 3000;

/** A switch holds up the queries that arrive meanwhile, so while they keep coming, switches get a hundredth of the time. */
const SWITCH_PAUSE = { factor: 100, longestMs: 10_000 };

const cache = new Cache<Open>(2, ({ explainer }) => explainer.close());

export function withExplainer<R>(
  run: RunRef,
  needsNewest: boolean,
  work: (explainer: Explainer) => Promise<R>,
): Promise<R> {
  noteOffer(run);
  return cache.use(
    run.key,
    () => openFor(run),
    async (open) => {
      open.latest.run = run;
      const catchUp = (): Promise<unknown> => {
        if (open.revision === run.revision) return open.refreshed;
        open.revision = run.revision;
        // If the new snapshot cannot be read, the old one goes on answering.
        const refreshing = open.refreshed.then(async () => {
          const started = performance.now();
          await open.explainer.refresh();
          const now = performance.now();
          open.nextSwitch = now + Math.min(SWITCH_PAUSE.longestMs, SWITCH_PAUSE.factor * (now - started));
        });
        return (open.refreshed = refreshing.catch(({ message }) => console.error(`warning: ${message}`)));
      };
      const isBusy = run.live && open.explainer.hasModel && performance.now() - open.used <= RECENT_MS;
      if (needsNewest || !isBusy) await catchUp();
      open.used = performance.now();
      return work(open.explainer).finally(() => performance.now() > open.nextSwitch && setImmediate(catchUp));
    },
  );
}

async function openFor(run: RunRef): Promise<Open> {
  // Most views need no engine.
  const { Explainer, predicateSource } = await import("../../explain/index.ts");
  const modules = await adaptersFor<Proposer, Term>(run.folder, setup.modules);
  const latest = { run };
  // Clients come and go, so each query looks for their rules afresh.
  const clientRules: WorldSource = (origin) => {
    const { violations } = remoteAdapter(latest.run, origin.layout);
    return (
      violations &&
      predicateSource(async (frames) => (await violations(frames)).map(({ length }) => length === 0))(origin)
    );
  };
  const explainer = await Explainer.open(run.folder, {
    device: setup.device,
    ...modules,
    worlds: [clientRules],
    masks: (layout) => remoteAdapter(latest.run, layout).mask,
    simulator: () => simulatorOf(latest.run),
    witness: offerFor(run),
    upgrade: false,
    memoryBudget: modelShare(setup.memory),
  });
  return { explainer, latest, revision: run.revision, refreshed: Promise.resolve(), used: 0, nextSwitch: 0 };
}
