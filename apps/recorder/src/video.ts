// `--video FILE`: an answer's two futures, saved as an animated image.

import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { type Answer, type RescueAnswer, VIDEO_FORMATS, type VideoFormat } from "@elsewise/client";
import type { Rescuer } from "@elsewise/core/rescue";
import { InvalidArgumentError } from "commander";
import { newFile } from "./options.ts";

export interface Video {
  file: string;
  format: VideoFormat;
}

export function video(file: string): Video {
  const format = VIDEO_FORMATS.find((one) => extname(file).toLowerCase() === `.${one}`);
  if (!format) throw new InvalidArgumentError("Its name must end in .gif or .webp.");
  return { file: newFile(file), format };
}

export async function saveVideo(
  rescuer: Rescuer,
  answer: Answer | RescueAnswer,
  { file, format }: Video,
): Promise<void> {
  await writeFile(file, await rescuer.video(answer, format));
  console.error(`Saved both futures as ${file}`);
}
