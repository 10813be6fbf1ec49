// `rewind` and `auto` in real simulators, beside random rewinds. Every answer is scored by the simulator.
// REWIND_QUERIES takes fewer than the ninety queries of each world: the peer needs half an hour for Pong's.

import type { Figure } from "./figure.ts";
import { elsewise } from "./timing.ts";
import { inWorlds } from "./worlds.ts";

const WORLDS = process.env.REWIND_WORLDS?.split(",") ?? ["hopper", "humanoid", "doorkey", "pong-stack"];
const UNITS = { good: "of queries", precision: "of answers", distance: "× the nearest recorded", time: "s a query" };

export function run(): Promise<Figure[]> {
  return inWorlds(WORLDS, "moments", Number(process.env.REWIND_QUERIES ?? Infinity), async (world) => {
    await elsewise("train", world.run);
    const methods = { rewind: await world.ours("--method", "rewind"), auto: await world.ours() };
    const theirs = await world.peer();
    return Object.entries(methods).flatMap(([method, ours]) =>
      Object.entries(UNITS).map(([name, unit]) => ({
        name: `${world.name}, ${method}: ${name}`,
        value: ours[name],
        unit,
        peer: { name: "random rewinds", value: theirs[name] },
        higherIsBetter: name === "good" || name === "precision",
      })),
    );
  });
}
