// uPlot as a component that fills its box and follows the theme.

import "uplot/dist/uPlot.min.css";
import { categoryColour, formatNumber } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { theme } from "../theme.ts";

type Options = Omit<uPlot.Options, "width" | "height">;

interface PlotProps {
  /** `options` is called again only when this or the theme changes. */
  kind: string;
  options(colour: (variable: string) => string): Options;
  data: uPlot.AlignedData;
}

export function Plot({ kind, options, data }: PlotProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const style = getComputedStyle(element);
    const size = (): { width: number; height: number } => ({
      width: element.clientWidth,
      height: element.clientHeight,
    });
    const made = new uPlot({ ...options((variable) => style.getPropertyValue(variable)), ...size() }, data, element);
    const watcher = new ResizeObserver(() => made.setSize(size()));
    watcher.observe(element);
    plot.current = made;
    return () => {
      watcher.disconnect();
      made.destroy();
    };
  }, [kind, theme.use()]);
  useLayoutEffect(() => plot.current?.setData(data), [data]);
  return <div class="plot" ref={box} />;
}

/** uPlot takes `null` for a missing value. */
export function withGaps(values: ArrayLike<number>): (number | null)[] {
  return Array.from(values, (value) => (Number.isFinite(value) ? value : null));
}

interface CurvesProps {
  x: { name: string; values: number[] };
  curves: { name: string; values: number[] }[];
  log?: boolean;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** Lines over axes, with a legend that reads out the values under the pointer, or else the last. */
export function Curves({ x, curves, log }: CurvesProps): VNode {
  const axis = (colour: (variable: string) => string): uPlot.Axis => ({
    stroke: colour("--muted"),
    font: `11px ${colour("--font")}`,
    grid: { stroke: colour("--line"), width: 1 },
    ticks: { show: false },
  });
  const value: uPlot.Series["value"] = (plot, shown, series, index) =>
    formatNumber((index === null ? plot.data[series].at(-1) : shown) ?? NaN);
  const options: PlotProps["options"] = (colour) => ({
    scales: { x: { time: false }, y: { distr: log ? 3 : 1 } },
    axes: [
      { ...axis(colour), size: 28, values: (_, ticks) => ticks.map(compact.format) },
      {
        ...axis(colour),
        size: 56,
        values: (_, ticks) => ticks.map((tick) => (tick === null ? "" : formatNumber(tick))),
      },
    ],
    series: [
      { label: x.name, value },
      ...curves.map(({ name }, i) => ({ label: name, stroke: categoryColour(i), width: 1.5, spanGaps: true, value })),
    ],
  });
  const data = curves.map(({ values }) => withGaps(log ? values.map((y) => (y > 0 ? y : NaN)) : values));
  return (
    <div class="curves">
      <Plot kind={JSON.stringify(curves.map(({ name }) => name))} options={options} data={[x.values, ...data]} />
    </div>
  );
}
