// The page's few icons, as strokes on a grid of 16.

import type { VNode } from "preact";

const PATHS = {
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  previous: "M4 3.5v9M12 3.5 7.5 8l4.5 4.5",
  next: "M12 3.5v9M4 3.5 8.5 8 4 12.5",
  close: "m4 4 8 8m0-8-8 8",
  moon: "M13.5 9.5a6 6 0 1 1-7-7 5 5 0 0 0 7 7z",
  sun: "M8 5.5a2.5 2.5 0 1 0 .01 0M8 1v1.5M8 13.5V15M1 8h1.5m11 0H15M3 3l1 1m8 8 1 1M3 13l1-1m8-8 1-1",
  keys: "M1.5 4h13v8.5h-13zM4.5 6.8h.01M8 6.8h.01m3.5 0h.01M5.5 9.8h5",
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
