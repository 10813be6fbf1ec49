// The child that works out the viewer's pages, so that a long timeline holds up no query.

import { encodeMessage, tensorBytes } from "@elsewise/client";
import { adaptersFor } from "../../adapters/index.ts";
import type { Explainer } from "../../explain/index.ts";
import { Views } from "../../views/index.ts";
import type { RunRef, ViewCalls } from "./calls.ts";
import { withExplainer } from "./explainers.ts";
import { remoteAdapter } from "./adapters.ts";
import { serveParent, setup } from "./parent.ts";
import { Cache } from "../../library/cache.ts";

interface Open {
  views: Views;
  run: RunRef;
  /** Resolves when the views that are under way have ended. Until then, their explainer is held open. */
  ended: Promise<unknown>;
}

const cache = new Cache<Open>(3, ({ views }) => views.close());

serveParent<ViewCalls>({
  view: ({ run, name, params }, { signal }) =>
    cache.use(
      run.key,
      () => openFor(run),
      async (open) => {
        open.run = run;
        const handling = Promise.resolve().then(() => open.views.handle(name, params, signal));
        open.ended = Promise.allSettled([open.ended, handling]).then(() => {});
        const reply = await handling;
        return encodeMessage(reply, 1024 + tensorBytes(reply));
      },
    ),
});

async function openFor(run: RunRef): Promise<Open> {
  const explainer = (): Promise<Explainer> =>
    new Promise((resolve, reject) => {
      withExplainer(open.run, true, (lent) => (resolve(lent), open.ended)).catch(reject);
    });
  const views = new Views(run.folder, {
    ...(await adaptersFor(run.folder, setup.modules)),
    remoteAdapter: (layout) => remoteAdapter(open.run, layout),
    offered: () => open.run.witness,
    explainer,
  });
  const open: Open = { views, run, ended: Promise.resolve() };
  return open;
}
