// A progress bar on standard error. Where that is not a terminal, it prints a plain line now and then.

import { trusted } from "./guard.ts";

const WIDTH = 24;
const CLEAR_LINE = trusted("\x1b[G\x1b[2K");

export interface Progress {
  /** `share` runs from 0 to 1. */
  update(share: number, detail?: string): void;
  /** Removes the bar, so that other output can follow. The next update draws it again. */
  clear(): void;
}

export function progressBar(label: string, stream: NodeJS.WriteStream = process.stderr): Progress {
  const interval = stream.isTTY ? 80 : 5000;
  let shown = performance.now();
  const clear = (): void => void (stream.isTTY && stream.write(CLEAR_LINE));
  return {
    clear,
    update(share, detail = "") {
      if (performance.now() - shown < interval) return;
      shown = performance.now();
      const done = Math.max(0, Math.min(1, share));
      const figures = `${String(Math.floor(100 * done)).padStart(3)}% ${detail}`.trimEnd();
      if (!stream.isTTY) return void stream.write(`${label} ${figures}\n`);
      const bar = "█".repeat(Math.round(WIDTH * done)).padEnd(WIDTH, "░");
      clear();
      stream.write(`${label} ${bar} ${figures}`.slice(0, (stream.columns || 80) - 1));
    },
  };
}
