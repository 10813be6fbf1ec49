// Linear and quadratic equations that every recorded frame obeys, such as cos² + sin² = 1 or a one-hot sum.

import { centred, dot, removeAlong } from "./polynomials.ts";

/** constant + Σ coefficient · u[first] · u[second] = 0, where `second` is −1 in a linear term. */
export interface Relation {
  constant: number;
  terms: Term[];
}

interface Term {
  first: number;
  second: number;
  coefficient: number;
}

type Product = [number, number];

interface Dependencies {
  independent: Product[];
  found: Relation[];
}

/** How far from zero a relation may be, with unit-length coefficients and features scaled to [0, 1]. */
export const TOLERANCE = 5e-4;
const DEPENDENT_VARIANCE = 1e-10;
const [SAMPLE_ROWS, SPARE_ROWS] = [3000, 50];
/** Products of pairs are tried for this many features at most, squares for this many, and more have no relations. */
const [MOST_FOR_PAIRS, MOST_FOR_SQUARES, MOST_FEATURES] = [20, 128, 400];

/** `rowAt` gives the features of a row, scaled to [0, 1]. Only those in `varying` are used. */
export function relationsOf(
  rows: number,
  rowAt: (row: number) => Float64Array,
  varying: number[],
  binary: Set<number>,
): Relation[] {
  if (varying.length > MOST_FEATURES) return [];
  const count = Math.min(rows, SAMPLE_ROWS);
  const sample = Array.from({ length: count }, (_, i) => rowAt(Math.floor((i * rows) / count)).slice());
  const linear = dependencies(
    sample,
    varying.map((i) => [i, -1]),
  );
  // A linear relation times any feature is a quadratic one that says nothing new, so its last feature is left out.
  const free = linear.independent.map(([i]) => i);
  const products = free.flatMap((i, rank) =>
    (free.length <= MOST_FOR_PAIRS ? free.slice(rank) : [i])
      .filter((j) => j !== i || !binary.has(i))
      .map((j): Product => [i, j]),
  );
  products.sort((a, b) => Number(b[0] === b[1]) - Number(a[0] === a[1]));
  const quadratic =
    free.length <= MOST_FOR_SQUARES ? dependencies(sample, [...linear.independent, ...products]).found : [];

  let holding = [...linear.found, ...quadratic];
  for (let row = 0; row < rows && holding.length > 0; row++) {
    const u = rowAt(row);
    const holds = (relation: Relation): boolean => Math.abs(residual(relation, u)) <= TOLERANCE / 2;
    if (!holding.every(holds)) holding = holding.filter(holds);
  }
  return holding;
}

export function residual({ constant, terms }: Relation, u: Float64Array): number {
  let sum = constant;
  for (const { first, second, coefficient } of terms) sum += coefficient * u[first] * (second < 0 ? 1 : u[second]);
  return sum;
}

/** Moves the movable features the shortest way onto the relations, by Newton steps on one after another. */
export function project(relations: Relation[], u: Float64Array, movable: number[], slope: Float64Array): void {
  for (let sweep = 0, worst = Infinity; sweep < 12 * relations.length && worst > TOLERANCE / 50; sweep++) {
    worst = 0;
    for (const relation of relations) {
      const error = residual(relation, u);
      worst = Math.max(worst, Math.abs(error));
      for (const i of movable) slope[i] = 0;
      for (const { first, second, coefficient } of relation.terms) {
        slope[first] += coefficient * (second < 0 ? 1 : u[second]);
        if (second >= 0) slope[second] += coefficient * u[first];
      }
      let length = 1e-12;
      for (const i of movable) length += slope[i] ** 2;
      for (const i of movable) u[i] -= (error * slope[i]) / length;
    }
  }
}

function dependencies(sample: Float64Array[], products: Product[]): Dependencies {
  // With few rows, everything is a combination of everything else.
  if (sample.length < 10 * products.length) return { independent: products, found: [] };
  // Most recordings have no relation, which a small part of the sample is enough to show.
  const stride = Math.floor(sample.length / (2 * products.length + SPARE_ROWS)) || 1;
  const glance = dependenciesIn(
    sample.filter((_, i) => i % stride === 0),
    products,
  );
  return glance.found.length === 0 ? glance : dependenciesIn(sample, products);
}

/** Gram–Schmidt over the products in order: one that the earlier ones explain completely gives a relation. */
function dependenciesIn(sample: Float64Array[], products: Product[]): Dependencies {
  const independent: Product[] = [];
  const found: Relation[] = [];
  const basis: { column: Float64Array; recipe: Float64Array }[] = [];
  const means = new Float64Array(products.length);
  products.forEach(([first, second], index) => {
    const values = new Float64Array(sample.length);
    for (let i = 0; i < values.length; i++) values[i] = sample[i][first] * (second < 0 ? 1 : sample[i][second]);
    const column = centred(values, values.length);
    means[index] = values[0] - column[0];
    const recipe = new Float64Array(products.length).fill(1, index, index + 1);
    for (const earlier of basis) {
      const overlap = removeAlong(column, earlier.column, column.length);
      for (let i = 0; i < index; i++) recipe[i] -= overlap * earlier.recipe[i];
    }
    const [length, size] = [Math.sqrt(dot(column, column)), Math.sqrt(dot(recipe, recipe))];
    if ((length / size) ** 2 / column.length > DEPENDENT_VARIANCE) {
      independent.push([first, second]);
      basis.push({ column: column.map((value) => value / length), recipe: recipe.map((value) => value / length) });
      return;
    }
    const coefficients = recipe.map((value) => (Math.abs(value / size) < TOLERANCE / 20 ? 0 : value / size));
    const terms = products.map(([first, second], i) => ({ first, second, coefficient: coefficients[i] }));
    found.push({ constant: -dot(coefficients, means), terms: terms.filter(({ coefficient }) => coefficient !== 0) });
  });
  return { independent, found };
}
