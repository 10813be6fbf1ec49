import { expect, test } from "vitest";
import { numpyRandom } from "../src/index.ts";

// numpy.random.default_rng(seed).random(3)
test.each([
  [0, [0.6369616873214543, 0.2697867137638703, 0.04097352393619469]],
  [42, [0.7739560485559633, 0.4388784397520523, 0.8585979199113825]],
  [2 ** 32 + 5, [0.7742041803738812, 0.47072268318809307, 0.6958803443421149]],
  [2 ** 53 - 1, [0.7862681066761149, 0.6063032385025929, 0.5376094823800641]],
])("seed %d gives NumPy's numbers", (seed, expected) => {
  expect(expected.map(numpyRandom(seed))).toEqual(expected);
});

test.each([-1, 0.5, NaN, 2 ** 53])("%d is refused as a seed", (seed) => {
  expect(() => numpyRandom(seed)).toThrow(`but is ${seed}`);
});
