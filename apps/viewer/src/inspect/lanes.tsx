// Series stacked over one time axis, with a playhead. Dragging scrubs, and the wheel zooms.

import type { OutcomeValues, Series, Timeline } from "@elsewise/client";
import { categoryColour, formatRange, formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import uPlot from "uplot";
import { Plot, withGaps } from "../parts/chart.tsx";
import { count } from "../parts/controls.tsx";
import type { Run } from "../run.ts";

interface LanesProps {
  run: Run;
  label: string;
  timeline: Timeline;
  series: Series[];
  step: number;
  /** Exact values at the playhead. Without one, a lane reads out the point that the playhead is on. */
  values: OutcomeValues;
  onSeek(step: number): void;
  onZoom?(factor: number, around: number): void;
}

export function Lanes({ run, label, timeline, series, step, values, onSeek, onZoom }: LanesProps): VNode {
  const { steps, times = steps, width } = timeline;
  const last = steps.length - 1;
  const point = steps.findLastIndex((first) => first <= step);
  const onAxis =
    point >= 0 && (point < last || step < steps[last] + width * Math.max(1, steps[last] - steps[last - 1] || 1));
  const percent = (index: number): string => `${(100 * index) / Math.max(1, last)}%`;
  const stepAt = (event: MouseEvent): number => {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    return steps[Math.round(last * Math.max(0, Math.min(1, (event.clientX - box.left) / box.width)))];
  };
  const drag = (event: PointerEvent): void => {
    const track = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown" && event.button === 0) track.setPointerCapture(event.pointerId);
    if (track.hasPointerCapture(event.pointerId)) onSeek(stepAt(event));
  };
  const zoom = (event: WheelEvent): void => {
    // Over many lanes the wheel scrolls them, unless Ctrl is held.
    const list = (event.currentTarget as HTMLElement).closest(".timeline-lanes");
    if (!onZoom || (list && list.scrollHeight > list.clientHeight && !event.ctrlKey)) return;
    event.preventDefault();
    onZoom(Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY / 250))), stepAt(event));
  };

  return (
    <div class="lanes" style={{ "--count": series.length, "--letters": lettersOf(run) }}>
      <div class="lane-names">
        {series.map(({ name, mean }) => (
          <div key={name}>
            <span title={name}>{run.title(name)}</span>
            <b>
              {formatValue(Object.hasOwn(values, name) ? values[name] : onAxis ? mean[point] : NaN, run.outcome(name))}
            </b>
          </div>
        ))}
        <small>{label}</small>
      </div>
      <div
        class="track"
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-valuemin={steps[0]}
        aria-valuemax={steps[last]}
        aria-valuenow={step}
        onPointerDown={drag}
        onPointerMove={drag}
        onWheel={zoom}
      >
        {series.map((one) => (
          <Lane
            key={one.name}
            series={one}
            colour={colourOf(run, one.name)}
            stepped={!!run.outcome(one.name)?.categorical}
          />
        ))}
        <div class="ticks">
          {ticksOf(times).map(([index, time]) => (
            <span key={time} style={{ left: percent(index) }}>
              {count(time)}
            </span>
          ))}
        </div>
        {onAxis && <div class="playhead" style={{ left: percent(point) }} />}
      </div>
    </div>
  );
}

/** The room that any lane's name and value may need. It must not change as the playhead moves. */
function lettersOf(run: Run): number {
  const number = "−0.0000000";
  const lengths = run.outcomes.map(({ name, labels = { number } }) => {
    const values = Object.values(labels).map(({ length }) => length);
    return run.title(name).length + 2 + Math.max(0, ...values);
  });
  return Math.max(0, ...lengths);
}

function colourOf(run: Run, name: string): string {
  const index = run.outcomes.findIndex((outcome) => outcome.name === name);
  return categoryColour(index < 0 ? 7 : [0, 2, 1, 3, 5, 6, 4, 8][index % 8]);
}

function Lane({ series, colour, stepped }: { series: Series; colour: string; stepped: boolean }): VNode {
  return useMemo(() => {
    const { low, mean, high } = series;
    const [least, most] = [Math.min(...low.filter(Number.isFinite)), Math.max(...high.filter(Number.isFinite))];
    const line = { points: { show: false }, spanGaps: true };
    const options = (): Omit<uPlot.Options, "width" | "height"> => ({
      padding: [4, 0, 4, 0],
      legend: { show: false },
      cursor: { show: false },
      axes: [{ show: false }, { show: false }],
      scales: { x: { time: false }, y: { range: (_, min, max) => (min < max ? [min, max] : [min - 1, max + 1]) } },
      series: [
        {},
        { ...line, stroke: "transparent" },
        { ...line, stroke: "transparent" },
        { ...line, stroke: colour, width: 1.25, ...(stepped && { paths: uPlot.paths.stepped?.({ align: 1 }) }) },
      ],
      bands: [{ series: [1, 2], fill: `${colour}40` }],
    });
    const data: uPlot.AlignedData = [Array.from(mean, (_, i) => i), withGaps(high), withGaps(low), withGaps(mean)];
    return (
      <div class="lane">
        <Plot kind={colour} options={options} data={data} />
        {!stepped && least < most && <small>{formatRange(least, most)}</small>}
      </div>
    );
  }, [series, colour]);
}

/** Round times, each with its place among the points. */
function ticksOf(times: Float64Array): [number, number][] {
  const [first, last] = [times[0], times[times.length - 1]];
  const power = 10 ** Math.floor(Math.log10(Math.max(1, (last - first) / 8)));
  const gap = power * ([1, 2, 5].find((factor) => (last - first) / (power * factor) <= 10) ?? 10);
  const ticks: [number, number][] = [];
  for (let time = Math.ceil(first / gap) * gap; time < last - gap / 3; time += gap) {
    ticks.push([times.findIndex((at) => at >= time), time]);
  }
  return ticks;
}
