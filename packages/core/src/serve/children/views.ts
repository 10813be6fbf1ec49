// The child that works out the viewer's pages, so that a long timeline holds up no query.

import { ElsewiseError, encodeMessage, tensorBytes } from "@elsewise/client";
import { Views } from "../../views/index.ts";
import type { Subject } from "../run.ts";
import type { CallContext } from "./channel.ts";
import { scenes } from "./modules.ts";
import { serveParent } from "./parent.ts";
import { Shelf } from "./shelf.ts";

const shelf = new Shelf<Views>(3);

serveParent({
  view({ subject, name, params }: { subject: Subject; name: string; params: unknown }, { signal }: CallContext) {
    const explainer = (): Promise<never> => Promise.reject(new ElsewiseError("not_ready", "the run has no model yet"));
    const open = async (): Promise<Views> => new Views(subject.folder, { scenes: await scenes(), explainer });
    return shelf.use(subject.key, open, async (views) => {
      const reply = await views.handle(name, params, signal);
      return encodeMessage(reply, 1024 + tensorBytes(reply));
    });
  },
});
