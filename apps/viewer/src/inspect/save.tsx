// Keeps an explanation: as a link, as the answer's JSON, or as an image.

import type { Answer } from "@elsewise/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { download } from "../parts/controls.tsx";
import { fragmentOf, route } from "../route.ts";
import type { Run } from "../run.ts";
import { view } from "../server.ts";

export function SaveButtons({ run, answer }: { run: Run; answer: Answer }): VNode {
  const [problem, setProblem] = useState<string>();
  const policy = answer.policy_version === null ? "" : `-policy-${answer.policy_version}`;
  const stem = `${run.name}-step-${answer.step}${policy}`;
  const svg = async (): Promise<Blob> =>
    new Blob([(await view(run.name, "picture", { answer })).svg], { type: "image/svg+xml" });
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
      <CopyButton text={() => new URL(fragmentOf(route.get()), location.href).href} />
      {Object.entries(makers).map(([format, make]) => (
        <button
          key={format}
          title={`Save as ${format}`}
          onClick={() =>
            make().then(
              (blob) => (setProblem(undefined), download(`${stem}.${format.toLowerCase()}`, blob)),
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

/** Browsers give the clipboard only to pages on localhost or https, so elsewhere there is no button. */
export function CopyButton({ text }: { text(): string }): VNode | null {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return isSecureContext ? <button onClick={copy}>{copied ? "Copied" : "Copy link"}</button> : null;
}

async function rasterise(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
