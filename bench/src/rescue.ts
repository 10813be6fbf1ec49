// Rescues in real simulators, beside a scripted scan, and on two workers. Every answer is scored by the simulator.
// RESCUE_EPISODES takes fewer than the twenty failures of each world.

import type { Figure } from "./figure.ts";
import { inWorlds } from "./worlds.ts";

const UNITS = {
  saved: "of episodes",
  precision: "of answers",
  lead: "steps",
  overruled: "steps",
  time: "s an episode",
};

export function run(): Promise<Figure[]> {
  const episodes = Number(process.env.RESCUE_EPISODES ?? Infinity);
  return inWorlds(["windy-lander", "hopper"], "rescues", episodes, async (world) => {
    const [ours, theirs] = [await world.ours(), await world.peer()];
    const shared = await world.ours("--workers", "2");
    const scores = Object.entries(UNITS).map(([name, unit]) => ({
      name: `${world.name}: ${name}`,
      value: ours[name],
      unit,
      peer: { name: "scan", value: theirs[name] },
      higherIsBetter: name === "saved" || name === "precision",
    }));
    const peer = { name: "one", value: ours.time };
    return [...scores, { name: `${world.name}: two workers`, value: shared.time, unit: UNITS.time, peer }];
  });
}
