// Keeps an answer's futures as an animated image.

import { type FutureViewReplies, VIDEO_FORMATS, type VideoFormat } from "@elsewise/client";
import type { VNode } from "preact";
import { SaveButton, type SavedFile } from "../parts/save-button.tsx";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";

const TITLES = { gif: "GIF", webp: "WebP" };

export function VideoButtons({ run, answer, stem }: { run: Run; answer: object; stem: string }): VNode {
  const video = async (format: VideoFormat): Promise<SavedFile> => {
    const { bytes } = await observer.view<FutureViewReplies["video"]>(run.name, "video", { answer, format });
    return { name: `${stem}.${format}`, content: bytes.slice(), type: `image/${format}` };
  };
  return (
    <>
      {VIDEO_FORMATS.map((format) => (
        <SaveButton
          key={format}
          label={TITLES[format]}
          title={`Save both futures as ${TITLES[format]}`}
          make={() => video(format)}
        />
      ))}
    </>
  );
}
