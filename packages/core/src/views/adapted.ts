// Pictures and broken rules of any frames, from the server's adapter or one that a client offers.

import { ElsewiseError } from "@elsewise/client";
import type { Frame, Layout, Picture } from "@elsewise/gym";
import type { BatchedAdapter } from "../adapters/batched.ts";

export interface Adapted {
  /** `null` where no adapter draws. */
  draw(frames: Frame[]): Promise<(Picture | null)[]>;
  violations(frames: Frame[]): Promise<string[][]>;
}

/** The client's picture replaces the server's. The rules of both hold. */
export function adapted(layout: Layout, local: BatchedAdapter, remote: BatchedAdapter): Adapted {
  const check = (frames: Frame[]): void => {
    const misfit = frames.find(({ length }) => length !== layout.size);
    if (misfit) throw new ElsewiseError("bad_input", `a frame needs ${layout.size} values, but has ${misfit.length}`);
  };
  return {
    async draw(frames) {
      check(frames);
      return (await (remote.draw ?? local.draw)?.(frames)) ?? frames.map(() => null);
    },
    async violations(frames) {
      check(frames);
      const lists = await Promise.all([remote.violations?.(frames), local.violations?.(frames)]);
      return frames.map((_, i) => lists.flatMap((list) => list?.[i] ?? []));
    },
  };
}
