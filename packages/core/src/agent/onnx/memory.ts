// The memory of a recurrent ONNX file: all of its state inputs, side by side.

import type { Outputs } from "@elsewise/client";
import type { Layout } from "@elsewise/gym";
import type { Memory } from "../memory.ts";
import { refusal } from "./errors.ts";
import { fedWith, sideBySide } from "./feeds.ts";
import type { Feed } from "./mapping.ts";
import type { Network, Tensors } from "./network.ts";

/** The outputs that carry the state to the next step. */
export function nextStatesIn(feeds: Feed[]): string[] {
  return feeds.flatMap(({ next }) => next ?? []);
}

/** Nothing, for a file without state. `read` makes outputs of the tensors that are named. */
export function memoryOf(
  network: Network,
  layout: Layout,
  feeds: Feed[],
  names: string[] = [],
  read: (tensors: Tensors, count: number) => Outputs = () => ({}),
): Memory | undefined {
  const next = nextStatesIn(feeds);
  if (next.length === 0) return undefined;
  const size = Math.max(...feeds.map(({ from, columns }) => (from === "state" && columns?.[1]) || 0));
  const wanted = [...new Set([...names, ...next])];
  return {
    size,
    async step(observations, count, states, mask) {
      const fed = fedWith(network.graph, layout, feeds, { observations, count, mask, states });
      const tensors = await network.run(fed, count, wanted);
      const parts = next.flatMap((name) => [tensors.get(name) ?? new Float32Array(0)]);
      const after = new Float32Array(sideBySide(parts, count));
      if (after.length !== states.length)
        throw refusal(`takes a state of ${size} numbers, but gives one of ${after.length / count}`);
      return { outputs: read(tensors, count), states: after };
    },
  };
}
