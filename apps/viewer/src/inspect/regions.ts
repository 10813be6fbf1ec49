// Freezing regions of a grid with the pointer: a drag adds one, and a click frees those under it.

import type { Region } from "@elsewise/client";
import { useState } from "preact/hooks";
import type { Touch } from "../parts/scene.tsx";
import type { ModeProps } from "./mode.ts";

/** A pointer that moves fewer pixels than this has clicked. */
const DRAG_PIXELS = 4;

/** The regions to shade on the actual scene, and the handler that changes them. */
export function useRegions({ question, setQuestion }: ModeProps): { frozen?: Region[]; onTouch?(touch: Touch): void } {
  const [drag, setDrag] = useState<{ start: Touch; region?: Region }>();
  if (question.raw) return {};
  const frozen = question.freeze ?? [];
  const regions = frozen.filter((item) => typeof item !== "string");
  const set = (freeze: typeof frozen): void =>
    setQuestion({ ...question, freeze: freeze.length > 0 ? freeze : undefined });
  const outside = (region: Region): typeof frozen =>
    frozen.filter((item) => typeof item === "string" || !covers(region, item));

  return {
    frozen: drag?.region ? [...regions, drag.region] : regions,
    onTouch(touch) {
      const start = touch.phase === "down" ? touch : (drag?.start ?? touch);
      const span = (a: number, b: number): [number, number] => [Math.min(a, b), Math.max(a, b)];
      const region = { rows: span(start.row, touch.row), columns: span(start.column, touch.column) };
      const isDrag =
        (start === drag?.start && drag.region) || Math.hypot(touch.x - start.x, touch.y - start.y) >= DRAG_PIXELS;
      setDrag(touch.phase === "up" ? undefined : { start, region: isDrag ? region : undefined });
      if (touch.phase !== "up") return;
      const over = regions.filter((other) => covers(other, region));
      if (isDrag && over.every(({ layer }) => layer !== undefined)) set([...outside(region), region]);
      if (!isDrag && over.length > 0) set(frozen.filter((item) => typeof item === "string" || !over.includes(item)));
    },
  };
}

/** Whether the cells of one region include those of another. */
function covers(outer: Region, inner: Region): boolean {
  return (["rows", "columns"] as const).every((axis) => {
    const [[from, to], [first, last]] = [outer, inner].map((region) => region[axis] ?? [0, Infinity]);
    return from <= first && last <= to;
  });
}
