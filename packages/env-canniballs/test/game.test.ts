import { createRandom } from "@elsewise/gym";
import { describe, expect, test } from "vitest";
import { Canniballs, VARIANTS } from "../src/index.ts";

const [LEFT, RIGHT] = [0, 1];

/** A game with the player at (x, 5), the given pieces, and one chaser asleep in a far corner. */
function staged({ x = 5, strength = 1, balls = [], food = [], form = "layers" }) {
  const env = new Canniballs({ form });
  env.reset({ seed: 0 });
  const far = { x: 10, y: 10, kind: "chaser", strength: 3 };
  Object.assign(env.board, { player: { x, y: 5, strength }, food, balls: [...balls, far] });
  return env;
}
const ball = (x, strength) => ({ x, y: 5, kind: "walker", strength });

describe("rules", () => {
  test("a plain move is free and a wall costs a little", () => {
    expect(staged({}).step(LEFT).reward).toBe(0);
    const env = staged({ x: 1 });
    expect(env.step(LEFT).reward).toBe(-0.05);
    expect(env.board.player.x).toBe(1);
  });

  test("food gives strength and comes back away from the player", () => {
    const env = staged({ food: [{ x: 6, y: 5 }] });
    expect(env.step(RIGHT)).toMatchObject({ reward: 0.5, info: { strength: 2 } });
    const [{ x, y }] = env.board.food;
    expect(Math.max(Math.abs(x - 6), Math.abs(y - 5))).toBeGreaterThan(1);
  });

  test("only a strictly stronger player wins", () => {
    expect(staged({ strength: 3, balls: [ball(6, 2)] }).step(RIGHT).reward).toBeCloseTo((2 * 4 * 299) / 300);
    const env = staged({ strength: 2, balls: [ball(6, 2)] });
    expect(env.step(RIGHT)).toMatchObject({ reward: -1.05, terminated: true, info: { ending: "eaten" } });
    expect(env.board.player.x).toBe(5);
    expect(() => env.step(RIGHT)).toThrow("needs a reset");
  });

  test("a ball under the player fights first, both meals count, and the wall holds", () => {
    expect(staged({ balls: [ball(5, 3)] }).step(LEFT)).toMatchObject({ reward: -3.05, terminated: true });
    const twice = staged({ strength: 2, balls: [ball(5, 1)], food: [{ x: 6, y: 5 }] });
    expect(twice.step(RIGHT).reward).toBeCloseTo((3 * 299) / 300 + 0.5);
    const cornered = staged({ x: 1, strength: 2, balls: [ball(1, 1)] });
    cornered.step(LEFT);
    expect(cornered.board.player).toEqual({ x: 1, y: 5, strength: 3 });
  });

  test("the bonus comes a step after the last ball", () => {
    const env = staged({ strength: 2, balls: [ball(6, 1)] });
    env.board.balls.pop();
    expect(env.step(RIGHT).terminated).toBe(false);
    expect(env.step(RIGHT)).toMatchObject({ reward: 50, terminated: true, info: { ending: "won" } });
  });

  test("an episode is truncated at step 300", () => {
    const env = staged({ x: 1 });
    const ends = Array.from({ length: 300 }, () => env.step(LEFT)).map((step) => step.terminated || step.truncated);
    expect(ends.indexOf(true)).toBe(299);
  });

  test("each form shows the same board", () => {
    const cell = (form, depth, x, y) => {
      const { observation } = staged({ form, strength: 2, food: [{ x: 2, y: 3 }] }).step(LEFT);
      return [...observation.subarray((y * 12 + x) * depth, (y * 12 + x + 1) * depth)].join();
    };
    const both = (x, y) => `${cell("layers", 4, x, y)} ${cell("native", 3, x, y)}`;
    expect([both(4, 5), both(10, 10), both(2, 3)]).toEqual(["1,0,0,0 11,3,2", "0,1,0,0 6,1,3", "0,0,1,0 7,4,0"]);
    expect([both(0, 7), both(1, 1)]).toEqual(["0,0,0,1 2,7,0", "0,0,0,0 0,0,0"]);
  });

  test("bad options and actions are named", () => {
    expect(() => new Canniballs({ variant: "Easy" })).toThrow('no variant "Easy"; it has Easy-12x12');
    expect(() => new Canniballs({ form: "rgb" })).toThrow('no form "rgb"');
    expect(() => staged({}).step(4)).toThrow("must be 0 to 3, but is 4");
  });
});

function randomPlay(variant, episodes, seed = 1) {
  const [env, random] = [new Canniballs({ variant }), createRandom(seed, 1)];
  return Array.from({ length: episodes }, (_, i) => {
    env.reset(i === 0 ? { seed } : {});
    for (let length = 1, total = 0; ; length++) {
      const { reward, terminated, truncated } = env.step(random.integer(4));
      total += reward;
      if (terminated || truncated) return { length, total };
    }
  });
}

test.each(Object.keys(VARIANTS))("%s repeats itself for a seed", (variant) => {
  expect(randomPlay(variant, 5)).toEqual(randomPlay(variant, 5));
  expect(randomPlay(variant, 5)).not.toEqual(randomPlay(variant, 5, 2));
});

// Means and standard errors from 1,500 episodes of the original game.
test.each([
  ["Easy-12x12", { length: [28.9, 1.2], total: [-0.98, 0.24] }],
  ["Medium-12x12", { length: [18.2, 0.6], total: [-3.5, 0.15] }],
  ["Hard-12x12", { length: [25.4, 0.8], total: [-4.05, 0.04] }],
])("random play of %s agrees with the original game", (variant, reference) => {
  const episodes = randomPlay(variant, 6000);
  for (const [key, [expected, error]] of Object.entries(reference)) {
    const mean = episodes.reduce((sum, episode) => sum + episode[key], 0) / episodes.length;
    // Four times the episodes leave this mean half the reference's error.
    expect(Math.abs(mean - expected), key).toBeLessThan(2 * Math.hypot(error, error / 2));
  }
});
