// An adapter as the server's children use it: asked about many frames at once, wherever it runs.

import {
  type AdapterParts,
  type AdapterResult,
  adapterResultSchemas,
  ElsewiseError,
  parse,
  type RemotePart,
} from "@elsewise/client";
import type { Frame, Layout } from "@elsewise/gym";
import type * as z from "zod";

export type BatchedAdapter = { [P in RemotePart]?: (frames: readonly Frame[]) => Promise<AdapterResult<P>[]> };

/** Checks what a part gave for each of `count` frames. */
export function checkResults<P extends RemotePart>(part: P, results: unknown[], count: number): AdapterResult<P>[] {
  const what = `the adapter's ${part}`;
  if (results.length !== count) {
    throw new ElsewiseError("bad_input", `${what} gave ${results.length} results for ${count} observations`);
  }
  const schema = adapterResultSchemas[part] as z.ZodType as z.ZodType<AdapterResult<P>>;
  return results.map((result) => parse(schema, result, `the result of ${what}`));
}

/** An adapter of this process. */
export function batched(adapter: AdapterParts, layout: Layout): BatchedAdapter {
  const batch = <P extends "draw" | "violations">(part: P): BatchedAdapter[P] => {
    const one = adapter[part];
    const all = async (frames: readonly Frame[]): Promise<AdapterResult<P>[]> =>
      checkResults(
        part,
        frames.map((frame) => one?.(layout, frame)),
        frames.length,
      );
    return (one && all) as BatchedAdapter[P];
  };
  return { draw: batch("draw"), violations: batch("violations") };
}
