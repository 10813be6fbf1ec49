import { compile } from "@elsewise/engine";
import { box, layoutOf } from "@elsewise/gym";
import fc from "fast-check";
import { expect, test } from "vitest";
import { defaultFeatures } from "../src/index.ts";

async function featuresOf(space) {
  const features = defaultFeatures(layoutOf(space));
  const program = await compile(({ x }) => ({ y: features([x]) }), { x: { shape: [null, ...space.shape] } });
  return async (values) => [...(await program.run({ x: Float32Array.from(values) })).y];
}

test("numbers are scaled by bounds that mean something, and categories become flags", async () => {
  const features = [{ name: "a" }, { name: "b" }, { name: "c" }, { name: "d", categorical: true }];
  const see = await featuresOf(box([4], { low: [-4, null, -3e38, 1], high: [2, null, 3e38, 3], features }));
  expect(await see([2, 7, 8, 2])).toEqual([0.5, 7, 8, 0, 1, 0]);
});

test.each(["first", "last"])("a grid with its layers %s is seen from its player", async (channels) => {
  const [height, width] = [7, 12];
  const features = [{ name: "me", words: { player: true } }, { name: "coin" }];
  const shape = channels === "first" ? [2, height, width] : [height, width, 2];
  const see = await featuresOf(box(shape, { dtype: "bool", channels, features }));
  const cell = fc.record({ y: fc.nat(height - 1), x: fc.nat(width - 1) });
  const centred = fc.asyncProperty(cell, cell, async (player, coin) => {
    const board = new Float32Array(2 * height * width);
    [player, coin].forEach(({ y, x }, layer) => {
      board[channels === "first" ? (layer * height + y) * width + x : (y * width + x) * 2 + layer] = 1;
    });
    const line = (offset) => 4 + Math.max(-4, Math.min(4, offset));
    const expected = Array(9 * 9 * 2).fill(0);
    expected[(4 * 9 + 4) * 2] = expected[(line(coin.x - player.x) * 9 + line(coin.y - player.y)) * 2 + 1] = 1;
    expect(await see(board)).toEqual(expected);
  });
  await fc.assert(centred, { seed: 1 });
});
