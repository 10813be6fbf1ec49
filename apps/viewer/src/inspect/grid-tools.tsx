// Editing a grid with the pointer: dragging what is there, or painting one layer.

import { cast, cellIndex, type Frame, type Grid, isFine, type Leaf } from "@elsewise/gym";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Values } from "../links.ts";
import { NumberField, Segments, Select } from "../parts/controls.tsx";
import type { Touch } from "../parts/scene.tsx";
import type { Run } from "../run.ts";
import type { Editing } from "./edits.ts";

type Cell = Pick<Touch, "row" | "column">;

interface Brush {
  leaf: Leaf;
  /** Every layer that a picture shows, when absent. */
  layer?: number;
  value: number;
}

export function useGridTools(
  run: Run,
  frame: Frame,
  { change, finish }: Editing,
): { tools?: VNode; onTouch(touch: Touch): void } {
  const brushes = run.layout.leaves.flatMap((leaf, part) =>
    (leaf.grid ? leaf.features : []).map(({ name }, layer) => ({
      name,
      leaf,
      layer,
      value: run.ranges[part][layer][1] || 1,
    })),
  );
  const [painting, setPainting] = useState(false);
  const [brush, setBrush] = useState<Brush | undefined>(brushes[0]);
  const stroke = useRef<(touch: Touch) => Values>(() => []);

  const onTouch = (touch: Touch): void => {
    const { grid } = touch.cells.leaf;
    if (!brush || !grid) return;
    if (touch.phase === "down")
      stroke.current = painting ? paintFrom(touch, grid, frame, brush) : dragFrom(touch, grid, frame);
    change(stroke.current(touch));
    if (touch.phase === "up") finish();
  };
  if (!brush) return { onTouch };

  const labels = brush.layer === undefined ? undefined : brush.leaf.features[brush.layer].labels;
  const tools = (
    <fieldset class="fields">
      <legend>Grid</legend>
      <div class="wide">
        <Segments
          label="Tool"
          value={painting}
          options={[
            [false, "Move"],
            [true, "Paint"],
          ]}
          onChange={setPainting}
        />
      </div>
      {painting && (
        <>
          <label>
            Layer
            <Select
              label="Layer"
              value={brushes.findIndex(({ leaf, layer }) => leaf === brush.leaf && layer === brush.layer)}
              options={[...brushes.map(({ name }, i) => [i, name] as const), [-1, "all layers"]]}
              onChange={(i) => setBrush(brushes[i] ?? { leaf: brush.leaf, value: 0 })}
            />
          </label>
          <label>
            Value
            {labels ? (
              <Select
                label="Brush value"
                value={brush.value}
                options={Object.entries(labels).map(([id, label]) => [Number(id), label] as const)}
                onChange={(value) => setBrush({ ...brush, value })}
              />
            ) : (
              <NumberField
                label="Brush value"
                value={brush.value}
                onChange={(value = 0) => setBrush({ ...brush, value })}
              />
            )}
          </label>
        </>
      )}
      <p class="hint wide">
        {painting
          ? "Click or drag on the edited scene to paint. Click again to rub out."
          : "Drag a thing on the edited scene. It swaps places with what it lands on."}
      </p>
    </fieldset>
  );
  return { tools, onTouch };
}

function paintFrom(start: Touch, grid: Grid, frame: Frame, brush: Brush): (touch: Touch) => Values {
  const { leaf, layers } = start.cells;
  const chosen =
    brush.leaf === leaf && brush.layer !== undefined && layers.includes(brush.layer) ? [brush.layer] : layers;
  const under = ({ row, column }: Cell): number[] =>
    chosen.map((layer) => cellIndex(leaf, grid, row * grid.width + column, layer));
  // A stroke that starts on what the brush would paint rubs out instead.
  const erasing = under(start).every((index) => frame[index] === cast(leaf.dtype, brush.value));
  let last = start;
  return (touch) => {
    const crossed = lineBetween(last, touch);
    last = touch;
    return crossed.flatMap(under).map((index) => [index, erasing ? 0 : brush.value]);
  };
}

/** A fast pointer reports only some of the cells that it crosses. */
function lineBetween(from: Cell, to: Cell): Cell[] {
  const [down, right] = [to.row - from.row, to.column - from.column];
  const length = Math.max(1, Math.abs(down), Math.abs(right));
  return Array.from({ length: length + 1 }, (_, i) => ({
    row: from.row + Math.round((i * down) / length),
    column: from.column + Math.round((i * right) / length),
  }));
}

function dragFrom(start: Touch, grid: Grid, frame: Frame): (touch: Touch) => Values {
  const { width, height } = grid;
  const { leaf } = start.cells;
  const indicesOf = (cell: number): number[] => leaf.features.map((_, layer) => cellIndex(leaf, grid, cell, layer));
  const first = start.row * width + start.column;
  const look = indicesOf(first).map((index) => frame[index]);
  const body = new Set([first]);
  for (const cell of isFine(grid) ? body : []) {
    const beside = [
      cell - width,
      cell + width,
      cell % width > 0 ? cell - 1 : -1,
      (cell + 1) % width > 0 ? cell + 1 : -1,
    ];
    for (const next of beside.filter((one) => one >= 0 && one < width * height)) {
      if (indicesOf(next).every((index, layer) => frame[index] === look[layer])) body.add(next);
    }
    // Whatever is this large is the ground.
    if (body.size > (width * height) / 8) return () => [];
  }

  const cells = [...body];
  const [rows, columns] = [cells.map((cell) => Math.floor(cell / width)), cells.map((cell) => cell % width)];
  const within = (by: number, places: number[], length: number): number =>
    Math.max(-Math.min(...places), Math.min(length - 1 - Math.max(...places), by));
  const copy = (from: number, to: number): Values => {
    const source = indicesOf(from);
    return indicesOf(to).map((index, layer) => [index, frame[source[layer]]]);
  };
  let landing: number[] = [];
  return ({ row, column }) => {
    const undone = landing.flatMap((cell) => copy(cell, cell));
    const shift = within(row - start.row, rows, height) * width + within(column - start.column, columns, width);
    landing = cells.map((cell) => cell + shift);
    const covered = landing.filter((cell) => !body.has(cell));
    const vacated = cells.filter((cell) => !body.has(cell - shift));
    return [
      ...undone,
      ...vacated.flatMap((cell, i) => copy(covered[i], cell)),
      ...cells.flatMap((cell) => copy(cell, cell + shift)),
    ];
  };
}
