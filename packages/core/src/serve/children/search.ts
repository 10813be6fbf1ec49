// The child that answers queries.

import { ElsewiseError, encodeMessage } from "@elsewise/client";
import { onnxRuntime } from "@elsewise/engine";
import type { Snapshot } from "../../model/snapshot.ts";
import type { RunRef, SearchCalls } from "./calls.ts";
import { withExplainer } from "./explainers.ts";
import { futureView } from "./futures.ts";
import { serveParent } from "./parent.ts";
import { rescueIn } from "./rescuers.ts";

function isBehind({ complete, steps, policy }: Snapshot, run: RunRef): boolean {
  const knowsPolicy = run.policy === undefined || policy === `stored ${run.policy}`;
  return !(complete && knowsPolicy && steps >= run.steps);
}

serveParent<SearchCalls>({
  start: () => import("../../explain/index.ts").then(() => void onnxRuntime()),

  explain: ({ run, query }, { signal, emit }) =>
    withExplainer(run, false, async (explainer) => {
      // The server was stopped before the trainer had finished with this run.
      if (!run.live && explainer.hasModel && isBehind(explainer.snapshot, run)) emit("behind");
      return encodeMessage(await explainer.explain(query, { signal }));
    }),

  rescue: async ({ run, query }, { signal }) => encodeMessage(await rescueIn(run, query, signal)),

  view: async ({ run, name, params }, { signal }) => encodeMessage(await futureView(run, name, params, signal)),

  assess: ({ run, observation, policy, step }) =>
    withExplainer(run, false, async (explainer) => encodeMessage(await explainer.assess(observation, policy, step))),

  async check({ run, request: { onnx, weights, map, other_policy: otherPolicy } }) {
    const { withWeights, witnessForRun } = await import("../../agent/index.ts");
    const witness = await witnessForRun(run.folder, withWeights(onnx, weights), { map, otherPolicy });
    await witness.close();
    return encodeMessage({ onnx: witness.toOnnx() });
  },

  isExplainable: ({ run, step }) =>
    withExplainer(run, false, async (explainer) => {
      try {
        await explainer.frameOf({ step });
        return true;
      } catch (error) {
        if (error instanceof ElsewiseError && error.code === "bad_input") return false;
        throw error;
      }
    }),
});
