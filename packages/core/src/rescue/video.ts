// Two futures side by side as one animated image: the sentence, the scenes, and a timeline under each.

import { type Film, filmAt, type Futures, type Playable, type VideoFormat } from "@elsewise/client";
import { type Frame, frameAt, type Layout, type Picture, type Shape } from "@elsewise/gym";
import { ACCENT, cardSvg, CHANGED, formatNumber, type Panel, panelsOf, policyName } from "@elsewise/gym/picture";
import sharp from "sharp";

export interface VideoOptions {
  format: VideoFormat;
  layout: Layout;
  /** The adapter's pictures, for a simulator that does not draw. */
  draw?(frames: Frame[]): Promise<(Picture | null)[]>;
}

const TRACK = { width: 360, height: 16 };
const NO_RETURN = "#c93430";
const LAST_FRAME_MS = 1500;

export async function videoOf(futures: Futures, answer: Playable, options: VideoOptions): Promise<Uint8Array> {
  const { films, times, frame_ms: frameMs } = futures;
  const scenes = await Promise.all(films.map((film) => scenesOf(film, options)));
  const policy = answer.policy_version === undefined ? [] : [`Played by ${policyName(answer.policy_version)}`];
  const notes = [...(answer.consequences ? [answer.consequences.text] : []), ...policy];
  if (futures.undrawn) notes.push(`These are observations, because ${futures.undrawn}`);
  const cards = times.map((time) => {
    const sides = films.map((film, i) => {
      const { frame, ended, overruled } = filmAt(film, time);
      const facts = [film.title, `step ${film.times[frame]}`, `return ${formatNumber(film.returns[frame])}`];
      const title = [...facts, overruled && "overruled", ended && film.ending].filter(Boolean).join(" · ");
      return { title, panels: [...scenes[i][frame], trackOf(futures, film, film.times[frame])] };
    });
    return Buffer.from(cardSvg({ sentence: answer.text, sides, notes }));
  });
  // One frame would not be an animation.
  const frames = [...cards, cards[cards.length - 1]];
  const delay = frames.map((_, i) => (i < cards.length ? frameMs : LAST_FRAME_MS));
  const joined = sharp(frames, { join: { animated: true, background: "#fff" } }).flatten({ background: "#fff" });
  const encoded =
    options.format === "gif"
      ? joined.gif({ delay, effort: 1, dither: 0 })
      : joined.webp({ delay, effort: 0, quality: 85 });
  return encoded.toBuffer();
}

/** The panels of each frame. */
async function scenesOf(
  { images, observations = [], times }: Film,
  { layout, draw }: VideoOptions,
): Promise<Panel[][]> {
  if (images) {
    const { width, height } = await sharp(images[0]).metadata();
    const size = { width, height };
    // Shapes hold PNG. A frame is small enough by now, and so is quick to convert.
    const pngs = await Promise.all(images.map((image) => (isPng(image) ? image : sharp(image).png().toBuffer())));
    return pngs.map((png) => [{ ...size, shapes: [{ type: "image", x: 0, y: 0, ...size, png }] }]);
  }
  const frames = times.map((_, row) => frameAt(layout, observations, row));
  const pictures = await draw?.(frames);
  return frames.map((frame, row) => {
    const panels = panelsOf(layout, frame, { picture: pictures?.[row] });
    return pictures?.[row] ? panels.slice(0, 1) : panels;
  });
}

function isPng(image: Uint8Array): boolean {
  return image[0] === 0x89;
}

function trackOf({ times, point_of_no_return: last }: Futures, film: Film, time: number): Panel {
  const span = Math.max(1, times[times.length - 1] - times[0]);
  const xOf = (at: number): number => ((at - times[0]) / span) * (TRACK.width - 3);
  const bar = (from: number, to: number, height: number, fill: string): Shape => ({
    ...{ type: "rect", x: xOf(from), width: Math.max(3, xOf(to) - xOf(from)) },
    ...{ y: (TRACK.height - height) / 2, height, fill },
  });
  return {
    ...TRACK,
    shapes: [
      bar(times[0], film.times[film.times.length - 1], 6, "#d5d9e0"),
      bar(times[0], time, 6, ACCENT),
      ...film.overruled.map((at) => bar(at, at + 1, 10, CHANGED)),
      ...(last === undefined ? [] : [bar(last, last, TRACK.height, NO_RETURN)]),
    ],
    legend: [
      ...(last === undefined ? [] : [{ label: `point of no return, step ${last}`, colour: NO_RETURN }]),
      ...(film.overruled.length > 0 ? [{ label: "overruled", colour: CHANGED }] : []),
    ],
  };
}
