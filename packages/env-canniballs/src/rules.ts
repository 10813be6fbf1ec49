// Which boards the game can show.

import type { Seen, Sight } from "./sight.ts";
import { BALLS, ballsOf, isBorder, type Variant } from "./variants.ts";

/** The rules that a board breaks, given that it comes from one of these variants. */
export function violationsOf(sight: Sight, variants: Variant[]): string[] {
  const { size, things } = sight;
  const players = count(sight, "player");
  const walls = things.filter(({ kind }) => kind === "wall");
  const border = walls.filter(({ x, y }) => isBorder(size, x, y)).length;
  const candidates = variants.filter((variant) => variant.size === size);
  const fits = sight.native ? fitsNative : fitsLayers;
  return [
    count(sight, "unknown") > 0 && "a cell holds something that is not in the game",
    players !== 1 && `there are ${players} players`,
    border < 4 * (size - 1) && "the wall has a gap",
    walls.length > border && "a wall stands inside the board",
    new Set(things.map(({ x, y }) => y * size + x)).size < things.length && "two things share a cell",
    candidates.length > 0 &&
      !candidates.some((variant) => fits(sight, variant)) &&
      "no course of the game leaves this food and these balls",
  ].filter((broken) => broken !== false);
}

function count({ things }: Sight, wanted: Seen): number {
  return things.filter(({ kind }) => kind === wanted).length;
}

/** The layers hide the player's strength, so any will do. Past the total, more of it changes nothing. */
function fitsLayers(sight: Sight, variant: Variant): boolean {
  const most = variant.food + ballsOf(variant).length + Math.max(...variant.strengths);
  const strengths = Array.from({ length: most }, (_, i) => i + 1);
  return strengths.some((strength) => fitsCounts(variant, strength, count(sight, "threat"), count(sight, "prey")));
}

function fitsNative(sight: Sight, variant: Variant): boolean {
  const { strength = 1 } = sight.things.find(({ kind }) => kind === "player") ?? {};
  const balls = sight.things.filter((thing) => thing.kind !== "player" && thing.strength !== undefined);
  const threats = balls.filter((ball) => (ball.strength ?? 0) >= strength).length;
  const food = count(sight, "food");
  return (
    BALLS.every((kind, i) => count(sight, kind) <= variant.counts[i]) &&
    balls.every((ball) => ball.strength === variant.strengths[BALLS.findIndex((kind) => kind === ball.kind)]) &&
    (variant.foodRespawns ? food === variant.food : food <= variant.food) &&
    fitsCounts(variant, strength, threats, balls.length - threats + food)
  );
}

/** A ball that is still a threat was never eaten, each meal gave one strength, and one ball may be under the player. */
function fitsCounts(variant: Variant, strength: number, threats: number, prey: number): boolean {
  const balls = ballsOf(variant);
  const strong = balls.filter((ball) => ball.strength >= strength).length;
  const [edible, meals] = [variant.food + balls.length - strong, strength - 1];
  const fewest = variant.foodRespawns ? Math.max(variant.food, edible - meals) : edible - meals;
  const most = variant.foodRespawns ? edible : edible - meals;
  const isPossible = (allThreats: number, allPrey: number): boolean =>
    allThreats === strong && allPrey >= fewest && allPrey <= most;
  const mayHidePrey = strong < balls.length && (!variant.foodRespawns || prey >= variant.food);
  return isPossible(threats, prey) || isPossible(threats + 1, prey) || (mayHidePrey && isPossible(threats, prey + 1));
}
