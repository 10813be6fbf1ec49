// An observation on the page.

import type { Change, Region } from "@elsewise/client";
import type { Frame } from "@elsewise/gym";
import { columnsFor, movesIn, type Panel, panelsOf, svgOf } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { usePictures } from "../pictures.ts";
import type { Run } from "../run.ts";

export interface Touch {
  cells: NonNullable<Panel["cells"]>;
  row: number;
  column: number;
  /** In pixels of the page. */
  x: number;
  y: number;
  phase: "down" | "move" | "up";
}

interface SceneProps {
  run: Run;
  frame: Frame;
  /** What differs from this frame is marked. */
  against?: Frame;
  /** Set for the altered side of a pair. */
  changes?: Change[];
  /** Regions to shade. */
  frozen?: Region[];
  /** Leaves out what a small picture has no room for. An exact one prefers bars, where slight changes show, to a drawing. */
  small?: boolean | "exact";
  onTouch?(touch: Touch): void;
}

export function SceneView({ run, frame, against, changes, frozen, small, onTouch }: SceneProps): VNode {
  const { layout, ranges } = run;
  const request = useMemo(
    // The altered side shows the other one faintly.
    () => ({ frames: against && changes ? [frame, against] : [frame], against, changes }),
    [frame, against, JSON.stringify(changes)],
  );
  const shown = usePictures(run, request);
  const drawn = useMemo(() => {
    if (!shown) return [];
    const [{ frames, against, changes = [] }, [picture, ghost]] = [shown.request, shown.pictures];
    const panels = panelsOf(layout, frames[0], { picture, ranges, against, ghost, frozen, moves: movesIn(changes) });
    const kept = small === "exact" && !panels[0].cells ? panels.slice(-1) : panels.slice(0, 1);
    return (small && picture ? kept : panels).map((panel) => ({ panel, svg: svgOf(panel) }));
  }, [layout, ranges, shown, JSON.stringify(frozen)]);
  const panels = drawn.map(({ panel }) => panel);
  const keys = small ? [] : panels.flatMap((panel) => panel.legend ?? []);
  const legend = [...new Map(keys.map((key) => [key.label, key])).values()];

  const touch =
    ({ cells }: Panel, phase: Touch["phase"]) =>
    (event: PointerEvent) => {
      const holder = event.currentTarget as HTMLElement;
      const toCells = holder.querySelector("svg")?.getScreenCTM()?.inverse();
      const grid = cells?.leaf.grid;
      if (!onTouch || !cells || !grid || !toCells) return;
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(toCells);
      const [x, y] = cells.transposed ? [point.y, point.x] : [point.x, point.y];
      const inside = x >= 0 && y >= 0 && x < grid.width && y < grid.height;
      if (phase === "down" && inside && event.button === 0) holder.setPointerCapture(event.pointerId);
      if (!holder.hasPointerCapture(event.pointerId)) return;
      const within = (at: number, length: number): number => Math.max(0, Math.min(length - 1, Math.floor(at)));
      onTouch({
        cells,
        row: within(y, grid.height),
        column: within(x, grid.width),
        x: event.clientX,
        y: event.clientY,
        phase,
      });
    };

  const figure = ({ panel, svg }: (typeof drawn)[number]): VNode => (
    <figure class={panel.bars ? "bars" : panel.cells ? "picture grid" : "picture"}>
      {panel.title && !small && <figcaption title={panel.title}>{panel.title}</figcaption>}
      <div
        class={onTouch && panel.cells ? "art touchable" : "art"}
        onPointerDown={touch(panel, "down")}
        onPointerMove={touch(panel, "move")}
        onPointerUp={touch(panel, "up")}
        // svgOf escapes every value that it writes.
        dangerouslySetInnerHTML={{ __html: svg }}
      />
    </figure>
  );
  const pictures = drawn.filter(({ panel }) => !panel.bars);
  return (
    <div class={small ? "scene small" : "scene"} aria-busy={shown?.request !== request}>
      {shown?.error && !small && (
        <p class="bad" role="alert">
          {shown.error.message}
        </p>
      )}
      {pictures.length > 0 && (
        <div class="pictures" style={{ gridTemplateColumns: `repeat(${columnsFor(panels)}, minmax(0, 1fr))` }}>
          {pictures.map(figure)}
        </div>
      )}
      {legend.length > 0 && <Legend keys={legend} />}
      {drawn.filter(({ panel }) => panel.bars).map(figure)}
    </div>
  );
}

export function Legend({ keys }: { keys: { label: string; colour: string }[] }): VNode {
  return (
    <ul class="legend">
      {keys.map(({ label, colour }) => (
        <li>
          <i style={{ background: colour === "ink" || colour === "faint" ? `var(--${colour})` : colour }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
