// A child's explainers, each kept up with its run's snapshots and policies.

import type { Explainer, Term } from "../../explain/index.ts";
import type { Subject } from "../run.ts";
import { exported, scenes } from "./modules.ts";
import { setup } from "./parent.ts";
import { Shelf } from "./shelf.ts";
import { noteOffer, offerFor } from "./witnesses.ts";

interface Open {
  explainer: Explainer;
  edition: string;
  refreshed: Promise<unknown>;
  used: number;
  /** No switch starts unasked before this time. */
  calmUntil: number;
}

/** A live run that was asked about this recently answers first, and switches to a new snapshot afterwards. */
const RECENT_MS = 3000;

/** A switch holds up the queries that arrive meanwhile, so while they keep coming, switches get a hundredth of the time. */
const CALM = { factor: 100, longestMs: 10_000 };

const shelf = new Shelf<Open>(2, ({ explainer }) => explainer.close());

export function withExplainer<R>(
  subject: Subject,
  needsNewest: boolean,
  work: (explainer: Explainer) => Promise<R>,
): Promise<R> {
  noteOffer(subject);
  return shelf.use(
    subject.key,
    () => openFor(subject),
    async (open) => {
      const catchUp = (): Promise<unknown> => {
        if (open.edition === subject.edition) return open.refreshed;
        open.edition = subject.edition;
        // If the new snapshot cannot be read, the old one goes on answering.
        const refreshing = open.refreshed.then(async () => {
          const started = performance.now();
          await open.explainer.refresh();
          const now = performance.now();
          open.calmUntil = now + Math.min(CALM.longestMs, CALM.factor * (now - started));
        });
        return (open.refreshed = refreshing.catch(({ message }) => console.error(`warning: ${message}`)));
      };
      if (needsNewest || !subject.live || performance.now() - open.used > RECENT_MS) await catchUp();
      open.used = performance.now();
      return work(open.explainer).finally(() => performance.now() > open.calmUntil && setImmediate(catchUp));
    },
  );
}

async function openFor(subject: Subject): Promise<Open> {
  // Most views need no engine.
  const { Explainer } = await import("../../explain/index.ts");
  const terms = await exported<Record<string, Term>>("terms");
  const explainer = await Explainer.open(subject.folder, {
    device: setup.device,
    scenes: await scenes(),
    terms,
    followed: true,
    witness: offerFor(subject),
  });
  return { explainer, edition: subject.edition, refreshed: Promise.resolve(), used: 0, calmUntil: 0 };
}
