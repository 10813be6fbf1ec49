// Keeps an answer's futures as an animated image.

import { type FutureViewReplies, VIDEO_FORMATS, type VideoFormat } from "@elsewise/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { download } from "../parts/controls.tsx";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";

const TITLES = { gif: "GIF", webp: "WebP" };

export function VideoButtons({ run, answer, stem }: { run: Run; answer: object; stem: string }): VNode {
  const [{ making, problem }, setState] = useState<{ making?: VideoFormat; problem?: string }>({});
  const save = async (format: VideoFormat): Promise<void> => {
    setState({ making: format });
    try {
      const { bytes } = await observer.view<FutureViewReplies["video"]>(run.name, "video", { answer, format });
      download(`${stem}.${format}`, new Blob([bytes.slice()], { type: `image/${format}` }));
      setState({});
    } catch (error) {
      setState({ problem: (error as Error).message });
    }
  };
  return (
    <>
      {problem && (
        <span class="bad" role="alert">
          {problem}
        </span>
      )}
      {VIDEO_FORMATS.map((format) => (
        <button
          key={format}
          title={`Save both futures as ${TITLES[format]}`}
          disabled={!!making}
          onClick={() => save(format)}
        >
          {making === format ? "Saving…" : TITLES[format]}
        </button>
      ))}
    </>
  );
}
