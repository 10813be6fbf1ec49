// For an agent with memory: the first earlier observation that an answer changed, beside what was really seen.

import type { Counterfactual } from "@elsewise/client";
import { flatten } from "@elsewise/gym";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { SceneView } from "../parts/scene.tsx";
import type { Run } from "../run.ts";

interface Props {
  run: Run;
  found: Counterfactual;
}

export function Earlier({ run, found }: Props): VNode | null {
  const { earlier, history } = found;
  const frames = useMemo(
    () => earlier && history && [earlier.actual, history[0]].map((one) => flatten(run.layout, one)),
    [found],
  );
  if (!earlier || !frames) return null;
  const [actual, changed] = frames;
  const when = `${earlier.steps} ${earlier.steps === 1 ? "step" : "steps"} earlier`;
  return (
    <div class="sides">
      <article>
        <h3>Actual, {when}</h3>
        <SceneView run={run} frame={actual} against={changed} />
      </article>
      <article>
        <h3>Counterfactual, {when}</h3>
        <SceneView run={run} frame={changed} against={actual} changes={earlier.changes} />
      </article>
    </div>
  );
}
