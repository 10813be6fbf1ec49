// Keeps an explanation: as a link, as the answer's JSON, or as an image.

import type { Answer, Found, Question } from "@elsewise/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { CopyLink, type Kept } from "../kept.tsx";
import { download } from "../parts/controls.tsx";
import type { Run } from "../run.ts";
import { view } from "../server.ts";

interface SaveProps {
  run: Run;
  answer: Found;
  /** Which of its counterfactuals is on show, from 0. An image has that one, and the JSON has them all. */
  shown: number;
  freeze: Question["freeze"];
  kept: Kept<Answer>;
}

export function SaveButtons({ run, answer, shown, freeze, kept }: SaveProps): VNode {
  const [problem, setProblem] = useState<string>();
  const policy = answer.policy_version === null ? "" : `-policy-${answer.policy_version}`;
  const stem = `${run.name}-step-${answer.step}${policy}`;
  const nameOf = (format: string): string =>
    `${stem}${shown > 0 && format !== "JSON" ? `-answer-${shown + 1}` : ""}.${format.toLowerCase()}`;
  const pictured = { ...answer, ...answer.alternatives?.[shown - 1], alternatives: undefined };
  const svg = async (): Promise<Blob> =>
    new Blob([(await view(run.name, "picture", { answer: pictured, freeze })).svg], { type: "image/svg+xml" });
  const makers = {
    JSON: async () => new Blob([`${JSON.stringify(answer)}\n`], { type: "application/json" }),
    SVG: svg,
    PNG: async () => rasterise(await svg()),
  };
  return (
    <div class="actions">
      {problem && (
        <span class="bad" role="alert">
          {problem}
        </span>
      )}
      <CopyLink kept={kept} />
      {Object.entries(makers).map(([format, make]) => (
        <button
          key={format}
          disabled={kept.stale}
          title={`Save as ${format}`}
          onClick={() =>
            make().then(
              (blob) => (setProblem(undefined), download(nameOf(format), blob)),
              (error: Error) => setProblem(error.message),
            )
          }
        >
          {format}
        </button>
      ))}
    </div>
  );
}

async function rasterise(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
