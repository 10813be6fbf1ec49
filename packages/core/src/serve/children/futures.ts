// The views that need a run's simulator. The search child answers them, because it holds the simulators.

import { type FutureViewReplies, futureViewSchemas, parse } from "@elsewise/client";
import type { Layout } from "@elsewise/gym";
import type { BatchedAdapter } from "../../adapters/batched.ts";
import { remoteAdapter } from "./adapters.ts";
import type { RunRef } from "./calls.ts";
import { withRescuer } from "./rescuers.ts";
import { simulatorNameOf } from "./simulators.ts";

export async function futureView(
  run: RunRef,
  name: string,
  params: unknown,
  signal: AbortSignal,
): Promise<FutureViewReplies[keyof FutureViewReplies]> {
  const what = `the view "${name}"`;
  if (name === "futures") {
    const { answer } = parse(futureViewSchemas.futures, params ?? {}, what);
    return withRescuer(run, (rescuer) => rescuer.futures(answer, { signal }));
  }
  if (name === "video") {
    const { answer, format } = parse(futureViewSchemas.video, params ?? {}, what);
    const drawing = (layout: Layout): BatchedAdapter["draw"] => remoteAdapter(run, layout).draw;
    return { bytes: await withRescuer(run, (rescuer) => rescuer.video(answer, format, { signal, drawing })) };
  }
  return { name: simulatorNameOf(run) ?? null };
}
