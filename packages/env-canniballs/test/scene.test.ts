import { box, createRandom, flatten, layoutOf, multiBinary } from "@elsewise/gym";
import { expect, test } from "vitest";
import { Canniballs, VARIANTS } from "../src/index.ts";
import { scene, variantScenes } from "../src/scene.ts";

const sceneFor = (env) => variantScenes.find((each) => each.matches(env.id, env.observationSpace));
const games = Object.keys(VARIANTS).flatMap((variant) => ["layers", "native"].map((form) => ({ variant, form })));

test.each(games)("every board of $variant as $form is possible", (options) => {
  const [env, random] = [new Canniballs(options), createRandom(3)];
  const [layout, strict] = [layoutOf(env.observationSpace), sceneFor(env)];
  let step = env.reset({ seed: 3 });
  for (let i = 0; i < 500_000 / layout.size; i++) {
    expect(strict.violations(layout, flatten(layout, step.observation))).toEqual([]);
    // Heading for the nearest meal reaches the late stages of the game, which random play seldom does.
    const { player, food, balls } = env.board;
    const away = ({ x, y }) => Math.abs(x - player.x) + Math.abs(y - player.y);
    const [meal] = [...food, ...balls.filter((b) => b.strength < player.strength)].sort((a, b) => away(a) - away(b));
    const action = !meal ? random.integer(4) : meal.x !== player.x ? +(meal.x > player.x) : 2 + +(meal.y > player.y);
    step = step.terminated || step.truncated ? env.reset() : env.step(action);
  }
});

function edited(form, edit) {
  const env = new Canniballs({ form });
  const layout = layoutOf(env.observationSpace);
  const frame = flatten(layout, env.reset({ seed: 1 }).observation);
  const depth = env.observationSpace.shape[2];
  edit(({ x, y }, ...values) => frame.set(values, (y * 12 + x) * depth), env.board);
  return sceneFor(env).violations(layout, frame).join("; ");
}

test("names each broken rule", () => {
  expect(edited("layers", (put, { player }) => put(player, 0))).toBe("there are 0 players");
  expect(edited("layers", (put) => put({ x: 0, y: 4 }, 0, 0, 0, 0))).toBe("the wall has a gap");
  expect(edited("layers", (put, { balls }) => put(balls[0], 0, 0, 0, 1))).toBe("a wall stands inside the board");
  expect(edited("layers", (put, { player }) => put(player, 1, 0, 0, 1))).toContain("two things share a cell");
  expect(edited("layers", (put, { food }) => put(food[0], 0, 1, 0, 0))).toContain("no course of the game");
  expect(edited("layers", (put, { food }) => put(food[0], 0, 0, 0.5))).toContain("not in the game");
  expect(edited("native", (put, { balls }) => put(balls[0], 6, 2, 9))).toContain("no course of the game");
  expect(edited("native", (put, { balls }) => put(balls[0], 6, 3, 1))).toContain("not in the game");
});

test("matches runs from Python and from a file", () => {
  const features = ["player", "threat", "prey", "wall"].map((name) => ({ name }));
  expect(scene.matches("", multiBinary([12, 12, 4], { features }))).toBe(true);
  expect(scene.matches("Cameleon-Canniballs-Hard-12x12-v0", box([12, 12, 3], { dtype: "uint8" }))).toBe(true);
  expect(scene.matches("", multiBinary([12, 12, 4]))).toBe(false);
  expect(scene.matches("Other-v0", multiBinary([12, 12, 4], { features }))).toBe(false);
  expect(scene.matches("Canniballs", box([576]))).toBe(false);
  expect(scene.nameObservations(box([12, 12, 4])).features[0]).toMatchObject({ name: "player", categorical: true });
});

test("shows a board the same with its layers first or last", () => {
  const env = new Canniballs();
  const last = layoutOf(env.observationSpace);
  const first = layoutOf(box([4, 12, 12], { channels: "first" }));
  const frame = flatten(last, env.reset({ seed: 2 }).observation);
  const moved = frame.map((_, i) => frame[(i % 144) * 4 + Math.floor(i / 144)]);
  expect(scene.draw(first, moved)).toEqual(scene.draw(last, frame));
  const { x, y } = env.board.player;
  expect(scene.text(first, moved)[y][2 * x]).toBe("@");
  expect(scene.text(first, moved).map((line) => line.length)).toEqual(Array(12).fill(24));
});
