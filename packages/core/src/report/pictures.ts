// What a report shows beside a finding: its two futures, or else its most telling step.

import { adapterFor, type AdapterOptions, ElsewiseError, type Finding, playableOf, withNames } from "@elsewise/client";
import { frameAt, type Layout, layoutOf } from "@elsewise/gym";
import { cardSvg, panelsOf } from "@elsewise/gym/picture";
import { batched, type BatchedAdapter } from "../adapters/batched.ts";
import { observationsAt } from "../audit/recording.ts";
import { Rescuer } from "../rescue/rescuer.ts";
import { FeatureRanges } from "../views/ranges.ts";
import type { RunReader } from "../run/reader.ts";
import type { Simulator } from "../simulator/simulator.ts";

export interface PictureOptions extends AdapterOptions {
  /** Plays the futures. The caller closes it. */
  simulator?: () => Promise<Simulator> | undefined;
  /** Draws in place of the adapter. */
  drawing?(layout: Layout): BatchedAdapter["draw"];
  signal?: AbortSignal;
}

export interface Illustration {
  /** Each `address` is a `data:` one. */
  images: { address: string; description: string }[];
  isVideo?: boolean;
  /** Why there are none. */
  problem?: string;
}

/** Each is some hundreds of kilobytes, and the report has to fit in a mail. */
const MOST_VIDEOS = 6;
const SCENE_WIDTH = 320;

/** One for each finding that has something to show. One that fails says why, and the report goes on. */
export async function illustrationsOf(
  reader: RunReader,
  findings: readonly Finding[],
  options: PictureOptions,
): Promise<(Illustration | undefined)[]> {
  const filmed = options.simulator?.() ? findings.filter(playableOf).slice(0, MOST_VIDEOS) : [];
  const ranges = new FeatureRanges(reader);
  const illustrations: (Illustration | undefined)[] = [];
  for (const finding of findings) {
    options.signal?.throwIfAborted();
    const making = filmed.includes(finding) ? videoOf(finding, options) : stillOf(reader, ranges, finding, options);
    illustrations.push(await making.catch(excuse));
  }
  return illustrations;
}

function isExcusable(error: unknown): error is ElsewiseError {
  return error instanceof ElsewiseError && error.code !== "cancelled";
}

function excuse(error: unknown): Illustration {
  if (!isExcusable(error)) throw error;
  return { images: [], problem: `There is no picture: ${error.message}` };
}

async function videoOf(finding: Finding, options: PictureOptions): Promise<Illustration> {
  // The page has the sentence already.
  const answer = { ...playableOf(finding), text: "", policy_version: undefined };
  const bytes = await new Rescuer(options).video(answer, "gif", options);
  return {
    images: [{ address: addressOf("image/gif", bytes), description: "Both futures, side by side" }],
    isVideo: true,
  };
}

async function stillOf(
  reader: RunReader,
  ranges: FeatureRanges,
  { steps: [step] }: Finding,
  options: PictureOptions,
): Promise<Illustration | undefined> {
  if (step === undefined) return undefined;
  if (step >= reader.count) throw new ElsewiseError("not_found", `the run has no step ${step}`);
  const adapter = adapterFor(reader.spec, options);
  const layout = layoutOf(withNames(reader.spec, adapter).observation_space);
  const frame = frameAt(layout, await observationsAt(reader, [step]), 0);
  const [picture] = (await (options.drawing?.(layout) ?? batched(adapter, layout).draw)?.([frame])) ?? [];
  const panels = panelsOf(layout, frame, { picture, ranges: await ranges.upTo(reader.count) });
  const svg = cardSvg({ sides: [{ title: `Step ${step}`, panels }] });
  const observation = {
    address: addressOf("image/svg+xml", Buffer.from(svg)),
    description: `The observation at step ${step}`,
  };
  const isOnlyNumbers = !picture && layout.leaves.every(({ grid }) => !grid);
  const scene = isOnlyNumbers ? await sceneAt(step, options) : undefined;
  return {
    images: scene ? [{ address: scene, description: `The scene at step ${step}` }, observation] : [observation],
  };
}

/** The simulator's own rendering of that step, as a `data:` address. None if it cannot draw, or cannot get there. */
export async function sceneAt(step: number, { signal, ...options }: PictureOptions): Promise<string | undefined> {
  try {
    const simulator = await options.simulator?.();
    if (!simulator?.canDraw) return undefined;
    const { images } = await simulator.draw({ from: step }, { width: SCENE_WIDTH, png: true, signal });
    return images[0]?.png && addressOf("image/png", images[0].png);
  } catch (error) {
    if (isExcusable(error)) return undefined;
    throw error;
  }
}

function addressOf(type: string, bytes: Uint8Array): string {
  return `data:${type};base64,${Buffer.from(bytes).toString("base64")}`;
}
