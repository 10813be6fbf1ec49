import { box, createRandom, flatten, layoutOf } from "@elsewise/gym";
import { expect, test } from "vitest";
import { cameraOver, pixelsOf } from "../src/draw.ts";
import { assaultScene, scene } from "../src/scene.ts";
import { Battle } from "../src/stand-in/battle.ts";
import { openAssault, playEpisode, tactics } from "./playing.ts";

const AREA = 64 * 64;

async function opening() {
  const { env } = await openAssault();
  const layout = layoutOf(env.observationSpace);
  const frame = flatten(layout, (await env.reset({ seed: 5 })).observation);
  const cellsOf = (type: number) => [...Array(AREA).keys()].filter((cell) => frame[AREA + cell] === type);
  return { env, layout, frame, cellsOf };
}

test("every frame that the player acts on obeys the rules", async () => {
  const { env, layout } = await opening();
  const random = createRandom(1);
  const erratic = (screen) => (random.uniform() < 0.5 ? tactics(screen) : [0, 0, 0].map(() => random.integer(9)));
  for (let seed = 0; seed < 12; seed++) {
    const { frames } = await playEpisode(env, seed, erratic);
    expect(frames.slice(0, -1).flatMap((frame) => assaultScene.violations(layout, flatten(layout, frame)))).toEqual([]);
  }
});

test("units stand between cells, and hide parts of each other", () => {
  const battle = new Battle([3]);
  const own = battle.field.pieces.filter(({ side }) => side === 1);
  battle.command({ ability_id: 16, unit_tags: own.map(({ tag }) => tag), target_world_space_pos: { x: 30, y: 18 } });
  while (battle.loop < 64) battle.advance();
  const camera = cameraOver(0, 0, 64, 64, [64, 64]);
  const covered = own.flatMap(({ x, y, kind }) => pixelsOf({ pos: { x, y }, radius: kind.radius }, camera));
  expect(new Set(covered).size).toBeLessThan(covered.length);
  expect(new Set(own.map(({ x }) => x % 1)).size).toBeGreaterThan(2);
});

test("each broken rule is named", async () => {
  const { layout, frame, cellsOf } = await opening();
  const post = cellsOf(18);
  const after = (cells: number[], values: (number | undefined)[]) => {
    const edited = frame.slice();
    for (const cell of cells)
      values.forEach((value, layer) => (edited[layer * AREA + cell] = value ?? frame[layer * AREA + cell]));
    return assaultScene.violations(layout, edited).join("; ");
  };
  expect(after(cellsOf(27), [0, 0, 0])).toBe("");
  expect(after(post, [undefined, undefined, 9])).toBe("");
  expect(after(post, [0, 0, 0])).toBe("the CommandCenter is missing");
  const middle = [post[post.length >> 1] + (post.includes(post[post.length >> 1] + 2) ? 2 : -2)];
  expect(after(middle, [0, 0, 0])).toMatch(/^the CommandCenter at row \d+, column \d+ is not a whole unit/);
  expect(after(middle, [undefined, undefined, 9])).toMatch(/there 2 times$/);
  const marine = [middle[0], middle[0] + 64];
  expect(after(marine, [4, 48, 255])).toBe("");
  expect(after(post, [undefined, undefined, 0])).toMatch(/impossible health$/);
  expect(after(post, [1])).toMatch(/on a side that has no such unit$/);
  expect(after([0], [0, 0, 7])).toBe("the cells at row 0, column 0 are no unit of the scenario");
  expect(after([0], [4, 48, 255])).toMatch(/Marine .* not a whole unit$/);
  const corner = post.map((cell) => cell - post[0] + 20 * 64 + 32);
  expect(after(corner, [4, 18, 255])).toBe("the CommandCenter is there 2 times");
});

test("scenes match their runs, and draw any screen", async () => {
  const { env, layout, frame } = await opening();
  const space = env.observationSpace;
  expect([assaultScene.matches(env.id, space), assaultScene.matches("StarCraftII/Other", space)]).toEqual([
    true,
    false,
  ]);
  expect([scene.matches("StarCraftII/Other", space), scene.matches("", box([4]))]).toEqual([true, false]);
  expect(assaultScene.draw(layout, frame).legend.map(({ label }) => label)).toContain("C: enemy CommandCenter");
  const cells = scene.draw(layout, frame).shapes.filter((shape) => shape.type === "rect" && shape.height === 1);
  expect(cells.reduce((area, { width }) => area + width, 0)).toBe(frame.subarray(0, AREA).filter(Boolean).length);
  const lines = assaultScene.text(layout, frame);
  expect(new Set(lines.map((line) => line.length)).size).toBe(1);
  expect(lines.slice(0, 4).join()).toContain("-C");
  const bare = box([8, 8, 1], { dtype: "uint8", features: [{ name: "player_relative" }] });
  expect(scene.nameObservations(bare).features[0]).toMatchObject({ categorical: true, labels: { 4: "enemy" } });
});
