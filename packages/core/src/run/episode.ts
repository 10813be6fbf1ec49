// The episode that led to a step. A vector environment's episodes are interleaved, so its steps need not be adjacent.

import { type Frame, frameAt } from "@elsewise/gym";
import type { RunReader } from "./reader.ts";

/** The observations of a step's episode before that step, oldest first, as far back as the run holds them, or the last `most`. */
export async function episodeBefore(reader: RunReader, step: number, most = Infinity): Promise<Frame[]> {
  const { episodes, times } = await reader.step(step);
  let frames: Frame[] = [];
  let earliest = times[0];
  const from = Math.max(0, times[0] - most);
  for (let end = step, span = times[0] - from; end > 0 && earliest > from; end -= span, span *= 2) {
    const found: Frame[] = [];
    for await (const batch of reader.read(end - span, end)) {
      for (let row = 0; row < batch.count; row++) {
        if (batch.episodes[row] !== episodes[0] || batch.times[row] < from) continue;
        found.push(frameAt(reader.layout, batch.observations, row));
        earliest = Math.min(earliest, batch.times[row]);
      }
    }
    frames = found.concat(frames);
  }
  return frames;
}
