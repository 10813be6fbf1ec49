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
  /** A `data:` address. */
  address?: string;
  description: string;
  isVideo?: boolean;
}

/** Each is some hundreds of kilobytes, and the report has to fit in a mail. */
const MOST_VIDEOS = 6;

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

function excuse(error: unknown): Illustration {
  if (!(error instanceof ElsewiseError) || error.code === "cancelled") throw error;
  return { description: `There is no picture: ${error.message}` };
}

async function videoOf(finding: Finding, options: PictureOptions): Promise<Illustration> {
  // The page has the sentence already.
  const answer = { ...playableOf(finding), text: "", policy_version: undefined };
  const bytes = await new Rescuer(options).video(answer, "gif", options);
  return { address: addressOf("image/gif", bytes), description: "Both futures, side by side", isVideo: true };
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
  return { address: addressOf("image/svg+xml", Buffer.from(svg)), description: `The observation at step ${step}` };
}

function addressOf(type: string, bytes: Uint8Array): string {
  return `data:${type};base64,${Buffer.from(bytes).toString("base64")}`;
}
