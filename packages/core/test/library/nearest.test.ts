import { box, createRandom, dict, discrete, multiBinary, multiDiscrete } from "@elsewise/gym";
import { expect, test } from "vitest";
import { loadLibrary } from "../../src/model/load.ts";
import { odiff } from "../../src/library/odiff.ts";
import { RunReader } from "../../src/run/index.ts";
import { toy } from "../toys.ts";

const times = (count, make) => Array.from({ length: count }, make);
const sparse = ({ uniform, integer }, size, levels) => times(size, () => (uniform() < 0.05 ? 1 + integer(levels) : 0));
const LAYERS = { dtype: "int16", channels: "first", features: [{ name: "id", categorical: true }, { name: "amount" }] };

test.each([
  ["a vector", box([5]), ({ normal }) => times(5, (_, i) => normal() * 10 ** i)],
  [
    "a wide vector with a category",
    dict({ body: box([100], { dtype: "int16" }), mode: discrete(3) }),
    ({ integer }) => {
      const causes = times(4, () => integer(100));
      return { body: times(100, (_, i) => (i % 3 ? 1 : -1) * causes[i % 4] + integer(9)), mode: integer(3) };
    },
  ],
  ["categories, with many ties", multiDiscrete([3, 50, 2]), ({ integer }) => [integer(3), integer(50), integer(2)]],
  ["binary layers", multiBinary([6, 5, 3]), (random) => sparse(random, 90, 1).with(7, 1)],
  ["mixed layers", box([2, 4, 9], LAYERS), (random) => [...sparse(random, 36, 4), ...sparse(random, 36, 900)]],
  ["an image", box([4, 4, 3], { dtype: "uint8" }), ({ integer }) => times(48, () => integer(256))],
  [
    "a Dict",
    dict({ grid: multiBinary([4, 4, 2]), mode: discrete(4), body: box([2]) }),
    (random) => ({ grid: sparse(random, 32, 1), mode: random.integer(4), body: times(2, random.normal) }),
  ],
])("the library of %s keeps every frame, and finds what a plain scan finds", async (_, space, sample) => {
  const { folder, frames } = await toy({ space, sample, steps: 9000, agent: () => ({ value: 0 }) }).record();
  const { library } = await loadLibrary(await RunReader.open(folder), { frames: Infinity, bytes: 1e9 });
  expect(frames.every((frame, row) => String(library.frame(row)) === String(frame))).toBe(true);

  const random = createRandom(7);
  for (let trial = 0; trial < 30; trial++) {
    const [a, b] = [random.pick(frames), random.pick(frames)];
    const query = a.map((value, i) => (random.uniform() < 0.3 ? b[i] : value));
    const [k, every] = [1 + random.integer(5), 1 + random.integer(400)];
    const filter = { row: (row) => row % every === 0 };
    const scanned = frames.flatMap((frame, row) => (filter.row(row) ? [odiff(library.metric, query, frame)] : []));
    const nearest = scanned.sort((x, y) => x - y).slice(0, k);
    const found = library.nearest(query, k, filter);
    const close = nearest.map((distance) => expect.closeTo(distance, 6));
    expect(found.map(({ distance }) => distance)).toEqual(close);
    expect(found.map(({ row }) => odiff(library.metric, query, frames[row]))).toEqual(close);
    expect(found.every(({ row }) => filter.row(row))).toBe(true);
  }
});
