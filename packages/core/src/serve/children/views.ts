// The child that works out the viewer's pages, so that a long timeline holds up no query.

import { encodeMessage, tensorBytes } from "@elsewise/client";
import type { Explainer } from "../../explain/index.ts";
import { Views } from "../../views/index.ts";
import type { Subject } from "../run.ts";
import { withExplainer } from "./explainers.ts";
import { scenes } from "./modules.ts";
import { serveParent } from "./parent.ts";
import { Shelf } from "./shelf.ts";

interface Open {
  views: Views;
  subject: Subject;
  /** Resolves when the views that are under way have ended. Until then, their explainer is held open. */
  ended: Promise<unknown>;
}

const shelf = new Shelf<Open>(3, ({ views }) => views.close());

serveParent({
  view: ({ subject, name, params }: { subject: Subject; name: string; params: unknown }, { signal }) =>
    shelf.use(
      subject.key,
      () => openFor(subject),
      async (open) => {
        open.subject = subject;
        const handling = Promise.resolve().then(() => open.views.handle(name, params, signal));
        open.ended = Promise.allSettled([open.ended, handling]).then(() => {});
        const reply = await handling;
        return encodeMessage(reply, 1024 + tensorBytes(reply));
      },
    ),
});

async function openFor(subject: Subject): Promise<Open> {
  const explainer = (): Promise<Explainer> =>
    new Promise((resolve, reject) => {
      withExplainer(open.subject, true, (lent) => (resolve(lent), open.ended)).catch(reject);
    });
  const views = new Views(subject.folder, { scenes: await scenes(), explainer });
  const open: Open = { views, subject, ended: Promise.resolve() };
  return open;
}
