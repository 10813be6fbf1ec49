// The outcomes over a run or an episode, in at most a screen's worth of points.

import type { CheckedViewParams, Timeline } from "@elsewise/client";
import type { RunIndex } from "./run-index.ts";
import { Envelope } from "./envelope.ts";
import { gather, scan } from "./table.ts";

const POINTS = 2048;
/** A longer range is taken from the index, where that is fine enough, and is never held whole. */
const LONG = 2 ** 16;

export async function timelineOf(index: RunIndex, params: CheckedViewParams<"timeline">): Promise<Timeline> {
  const episode = params.episode === undefined ? undefined : index.episodes.get(params.episode);
  const from = Math.max(params.from ?? 0, episode?.first ?? 0);
  const to = Math.max(from, Math.min(params.to ?? Infinity, episode ? episode.last + 1 : index.count));
  const alone = !episode || episode.last - episode.first < episode.length;
  const coarse = alone && to - from > Math.max(LONG, (index.envelope.width * POINTS) / 4);

  const timeline = coarse ? fromIndex(index, from, to) : await fromSteps(index, from, to, params.episode);
  const series = timeline.series.filter(
    ({ name, low }) => low.some(Number.isFinite) && !(episode && name === "return"),
  );
  const times = episode && (timeline.times ?? timeline.steps.map((step) => step - episode.first));
  return { ...timeline, times, series };
}

function fromIndex(index: RunIndex, from: number, to: number): Timeline {
  const { envelope } = index;
  const [first, end] = [Math.floor(from / envelope.width), Math.ceil(to / envelope.width)];
  const group = Math.ceil((end - first) / POINTS);
  const count = Math.ceil((end - first) / group);
  const series = envelope.series(first, count, group);
  for (const { name, low, mean, high } of series) {
    for (const column of [low, mean, high]) column.forEach((value, i) => (column[i] = index.rescale(name, value)));
  }
  const steps = new Float64Array(count).map((_, i) => Math.max(from, (first + i * group) * envelope.width));
  return { width: group * envelope.width, steps, series };
}

async function fromSteps(index: RunIndex, from: number, to: number, episode?: number): Promise<Timeline> {
  const whole = episode !== undefined && Math.min(to - from, index.episodes.get(episode).length) <= LONG;
  const [values, places] = [new Envelope(POINTS), new Envelope(POINTS)];
  let rows = 0;
  for await (const { count, raw, series } of whole
    ? [await gather(index, from, to, episode)]
    : scan(index, from, to, episode)) {
    for (const [name, column] of series) values.add(name, rows, column);
    places.add("step", rows, raw.steps);
    places.add("time", rows, raw.times);
    rows += count;
  }
  const count = Math.ceil(rows / places.width);
  const [steps = new Float64Array(), times] = places.series(0, count).map(({ low }) => low);
  return { width: places.width, steps, times, series: values.series(0, count, places.width / values.width) };
}
