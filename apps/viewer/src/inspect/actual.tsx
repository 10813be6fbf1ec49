// The real scene, as the left card of each mode.

import type { ComponentProps, VNode } from "preact";
import { count } from "../parts/controls.tsx";
import { SceneView } from "../parts/scene.tsx";
import type { Moment } from "./moments.ts";
import { ActedTag } from "./policy.tsx";

export function Actual({
  moment,
  ...look
}: { moment: Moment } & Omit<ComponentProps<typeof SceneView>, "frame">): VNode {
  return (
    <article>
      <h3>
        Actual <small>step {count(moment.step)}</small>
        <ActedTag moment={moment} />
      </h3>
      <SceneView {...look} frame={moment.frame} />
    </article>
  );
}
