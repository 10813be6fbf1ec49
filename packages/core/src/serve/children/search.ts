// The child that answers queries.

import { encodeMessage, type Query } from "@elsewise/client";
import { onnxRuntime } from "@elsewise/engine";
import type { Subject } from "../run.ts";
import { withExplainer } from "./explainers.ts";
import { serveParent } from "./parent.ts";

serveParent({
  start: () => import("../../explain/index.ts").then(() => void onnxRuntime()),

  explain: ({ subject, about: query }: { subject: Subject; about: Query }, { signal, emit }) =>
    withExplainer(subject, query.policy !== undefined, async (explainer) => {
      // The server was stopped before the trainer had finished with this run.
      const { complete, steps, policy } = explainer.snapshot;
      const knowsPolicy = subject.policy === undefined || policy === `stored ${subject.policy}`;
      if (!subject.live && !(complete && knowsPolicy && steps >= subject.steps)) emit("behind");
      return encodeMessage(await explainer.explain(query, { signal }));
    }),

  assess: ({ subject, about }: { subject: Subject; about: unknown }) =>
    withExplainer(subject, false, async (explainer) => encodeMessage(await explainer.assess(about))),
});
