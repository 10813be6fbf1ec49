// The points of the latent map on a canvas, with the search's path over them.

import type { LatentMap, RecordedOutcome } from "@elsewise/client";
import { categoryColour, CHANGED, formatNumber, formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { theme } from "../theme.ts";
import { Legend } from "./scene.tsx";

const MARGIN = 28;
/** From violet to green, with the lightness rising so that the order reads without hue too. */
const shade = (share: number): string => `oklch(${0.5 + 0.3 * share} 0.15 ${295 - 160 * share})`;

interface ScatterProps {
  map: LatentMap;
  outcome?: RecordedOutcome;
  onPick(row: number): void;
}

export function Scatter({ map, outcome, onPick }: ScatterProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const values = map.outcomes[outcome?.name ?? ""] ?? new Float32Array();
  const finite = values.filter(Number.isFinite).sort();
  // A few outliers would leave all the rest one colour.
  const [low, high] = [0.02, 0.98].map((share) => finite[Math.floor(share * finite.length)]);
  const colourOf = (value: number): string =>
    !Number.isFinite(value)
      ? "gray"
      : outcome?.categorical
        ? categoryColour(value)
        : shade(Math.max(0, Math.min(1, (value - low) / (high - low || 1))));

  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const watcher = new ResizeObserver(() => draw(element, map, (row) => colourOf(values[row])));
    watcher.observe(element);
    return () => watcher.disconnect();
  }, [map, outcome?.name, theme.use()]);

  const pick = ({ offsetX, offsetY, currentTarget }: MouseEvent): void => {
    const distances = placesOf(currentTarget as HTMLElement, map).points.map(([x, y]) =>
      Math.hypot(x - offsetX, y - offsetY),
    );
    onPick(distances.indexOf(Math.min(...distances)));
  };
  const keys = outcome?.categorical
    ? [...new Set(finite)].map((id) => ({ label: formatValue(id, outcome), colour: colourOf(id) }))
    : [0, 0.25, 0.5, 0.75, 1].map((share) => ({
        label: formatNumber(low + share * (high - low)),
        colour: shade(share),
      }));
  return (
    <>
      <div class="scatter card">
        <canvas ref={canvas} role="img" aria-label="Map of the latent space" onClick={pick} />
      </div>
      <Legend keys={[...(finite.length > 0 ? keys : []), { label: "path of the search", colour: CHANGED }]} />
    </>
  );
}

type Point = [number, number];

/** In pixels. Each axis is stretched to fill the canvas. */
function placesOf({ clientWidth, clientHeight }: HTMLElement, map: LatentMap): { points: Point[]; path: Point[] } {
  const all = [...map.points, ...(map.path ?? [])];
  const [toX, toY] = [clientWidth, clientHeight].map((size, axis) => {
    const along = all.filter((_, i) => i % 2 === axis);
    const [least, most] = [Math.min(...along), Math.max(...along)];
    return (value: number): number => MARGIN + ((value - least) / (most - least || 1)) * (size - 2 * MARGIN);
  });
  const places = Array.from({ length: all.length / 2 }, (_, i): Point => [toX(all[2 * i]), toY(all[2 * i + 1])]);
  return { points: places.slice(0, map.steps.length), path: places.slice(map.steps.length) };
}

function draw(canvas: HTMLCanvasElement, map: LatentMap, colourOf: (row: number) => string): void {
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const style = getComputedStyle(canvas);
  const [ink, paper] = ["--ink", "--panel"].map((name) => style.getPropertyValue(name));
  const { points, path } = placesOf(canvas, map);
  const dot = ([x, y]: Point, radius: number, colour: string): void => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.globalAlpha = 0.7;
  points.forEach((point, row) => dot(point, 2.5, colourOf(row)));
  if (path.length === 0) return;

  Object.assign(pen, { globalAlpha: 1, lineJoin: "round", textAlign: "center", font: `600 12px ${style.fontFamily}` });
  for (const [lineWidth, strokeStyle] of [
    [6, paper],
    [2.5, CHANGED],
  ]) {
    Object.assign(pen, { lineWidth, strokeStyle });
    pen.beginPath();
    for (const [x, y] of path) pen.lineTo(x, y);
    pen.stroke();
  }
  const [start, end] = [path[0], path[path.length - 1]];
  const mark = (point: Point, colour: string, label: string, above: boolean): void => {
    const place = [label, point[0], point[1] + (above ? -13 : 21)] as const;
    dot(point, 8, paper);
    dot(point, 5.5, colour);
    Object.assign(pen, { lineWidth: 4, strokeStyle: paper, fillStyle: ink });
    pen.strokeText(...place);
    pen.fillText(...place);
  };
  mark(start, ink, "actual", start[1] < end[1]);
  if (map.answer?.found) mark(end, CHANGED, "counterfactual", start[1] >= end[1]);
}
