import { expect, test } from "vitest";
import { createRandom } from "../src/index.ts";

const draws = (count, draw) => Array.from({ length: count }, draw);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test("equal seeds give equal streams, and any other seed another", () => {
  const seeds = [[], [0], [1], [0, 0], [0, 1], [1, 0], [2 ** 32], [-1]];
  const stream = (seed) => draws(4, createRandom(...seed).uniform).join();
  expect(seeds.map(stream)).toEqual(seeds.map(stream));
  expect(new Set(seeds.map(stream)).size).toBe(seeds.length);
});

test("uniform and normal draws have their moments", () => {
  const { uniform, normal } = createRandom(3);
  const [flat, bell] = [draws(40_000, uniform), draws(40_000, normal)];
  expect(flat.every((value) => value >= 0 && value < 1)).toBe(true);
  expect(mean(flat)).toBeCloseTo(0.5, 2);
  expect(mean(bell)).toBeCloseTo(0, 1);
  expect(mean(bell.map((value) => value ** 2))).toBeCloseTo(1, 1);
});

test("every order of a shuffle is as likely", () => {
  const { shuffle } = createRandom(4);
  const orders = draws(12_000, () => shuffle([0, 1, 2]).join(""));
  for (const order of ["012", "021", "102", "120", "201", "210"]) {
    expect(Math.abs(orders.filter((one) => one === order).length - 2000)).toBeLessThan(160);
  }
});
