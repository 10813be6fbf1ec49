// Least squares for many features at once, on products of features that are added one at a time (modified Gram–Schmidt).

/** A feature alone, or its product with an earlier term. */
export interface Term {
  feature: number;
  /** −1 for a feature alone. */
  parent: number;
}

type Product = Term & { correlation: number };

/** A term of which the others leave less than this share unexplained adds nothing but rounding errors. */
const REDUNDANT = 0.02;
const SCORED_ROWS = 1000;

export class PolynomialFit {
  readonly terms: Term[] = [];
  /** For each feature, what the terms leave unexplained in each row. */
  readonly residuals: Float64Array[];
  private readonly features: Float64Array[];
  /** The rows that are fitted come first. The others only measure the fit. */
  private readonly fitted: number;
  private readonly columns: Float64Array[] = [];
  private readonly basis: Float64Array[] = [];
  private readonly alone = new Set<number>();
  private readonly spreads = new Map<number, number>();
  /** For each term, its weights on the basis so far, and the features' weights on its own vector of the basis. */
  private readonly loads: { own: number[]; features: number[] }[] = [];

  /** Each of `features` has a mean of zero and a deviation of one in the fitted rows. */
  constructor(features: Float64Array[], fitted: number) {
    this.features = features;
    this.fitted = fitted;
    this.residuals = features.map((column) => column.slice());
  }

  /** The root mean square of a feature's residual in the rows that are not fitted. */
  error(feature: number): number {
    const held = this.residuals[feature].subarray(this.fitted);
    return Math.sqrt(dot(held, held, held.length) / held.length);
  }

  /** Whether the term was new enough to be added. */
  add(term: Term): boolean {
    const { fitted } = this;
    const column = this.features[term.feature].slice();
    const parent = this.columns[term.parent] as Float64Array | undefined;
    for (let row = 0; parent && row < column.length; row++) column[row] *= parent[row];
    const vector = centred(column, fitted);
    const size = Math.sqrt(dot(vector, vector, fitted));
    const own = this.basis.map((earlier) => removeAlong(vector, earlier, fitted));
    const length = Math.sqrt(dot(vector, vector, fitted));
    if (!(length > REDUNDANT * size)) return false;
    for (let row = 0; row < vector.length; row++) vector[row] /= length;
    // A feature that is a term has nothing left to explain.
    const features = this.residuals.map((residual, i) =>
      this.alone.has(i) ? 0 : removeAlong(residual, vector, fitted),
    );
    if (!parent) this.alone.add(term.feature);
    this.terms.push(term);
    this.columns.push(column);
    this.basis.push(vector);
    this.loads.push({ own: [...own, length], features });
    return true;
  }

  /** The products of a parent and a factor that correlate by at least `least` with the feature's residual, best first. */
  promising(feature: number, parents: number[], factors: number[], least: number): Product[] {
    const rows = Math.min(this.fitted, SCORED_ROWS);
    const residual = centred(this.residuals[feature].subarray(0, rows), rows);
    const size = dot(residual, residual, rows);
    const weighted = new Float64Array(rows);
    const products: Product[] = [];
    for (const parent of parents) {
      const column = this.columns[parent];
      for (let row = 0; row < rows; row++) weighted[row] = column[row] * residual[row];
      // Each product is tried in one order of its factors.
      for (const factor of factors.filter((other) => other <= this.terms[parent].feature)) {
        const overlap = Math.abs(dot(weighted, this.features[factor]));
        const correlation = overlap / Math.sqrt(size * this.spreadOf(parent, factor, rows));
        if (correlation >= least) products.push({ feature: factor, parent, correlation });
      }
    }
    return products.sort((a, b) => b.correlation - a.correlation);
  }

  /** The sum of a product's squared distances from its mean. */
  private spreadOf(parent: number, factor: number, rows: number): number {
    const key = parent * this.features.length + factor;
    let spread = this.spreads.get(key);
    if (spread === undefined) {
      const product = this.columns[parent].slice(0, rows);
      for (let row = 0; row < rows; row++) product[row] *= this.features[factor][row];
      const around = centred(product, rows);
      this.spreads.set(key, (spread = dot(around, around)));
    }
    return spread;
  }

  /** The weight of each term in the fit of a feature, by back substitution. */
  coefficients(feature: number): Float64Array {
    const weights = Float64Array.from(this.loads, ({ features }) => features[feature]);
    for (let term = weights.length - 1; term >= 0; term--) {
      const { own } = this.loads[term];
      weights[term] /= own[term];
      for (let earlier = 0; earlier < term; earlier++) weights[earlier] -= weights[term] * own[earlier];
    }
    return weights;
  }
}

/**
 * For each feature, the share of its deviation that no weighted sum of all the others explains. That is one over the
 * root of its entry on the diagonal of the inverse of their correlations.
 */
export function ownShares(features: Float64Array[], rows: number): number[] {
  // The small addition keeps exact relations from making the matrix singular.
  const matrix = features.map((a, i) =>
    Float64Array.from(features, (b, j) => (j < i ? 0 : dot(a, b, rows) / rows + (i === j ? 1e-6 : 0))),
  );
  matrix.forEach((row, i) => matrix.slice(0, i).forEach((above, j) => (row[j] = above[i])));
  // Gauss–Jordan elimination, in place.
  matrix.forEach((pivotRow, k) => {
    const pivot = pivotRow[k];
    pivotRow[k] = 1;
    for (let j = 0; j < pivotRow.length; j++) pivotRow[j] /= pivot;
    for (const row of matrix) {
      if (row === pivotRow) continue;
      const factor = row[k];
      row[k] = 0;
      for (let j = 0; j < row.length; j++) row[j] -= factor * pivotRow[j];
    }
  });
  return matrix.map((row, i) => row[i] ** -0.5);
}

/** Over the first `length` entries. Four sums at once do not wait for each other. */
export function dot(a: Float64Array, b: Float64Array, length = a.length): number {
  let s0 = 0,
    s1 = 0,
    s2 = 0,
    s3 = 0,
    i = 0;
  for (; i + 3 < length; i += 4) {
    s0 += a[i] * b[i];
    s1 += a[i + 1] * b[i + 1];
    s2 += a[i + 2] * b[i + 2];
    s3 += a[i + 3] * b[i + 3];
  }
  for (; i < length; i++) s0 += a[i] * b[i];
  return s0 + s1 + s2 + s3;
}

/** A copy whose first `rows` entries have a mean of zero. */
export function centred(column: Float64Array, rows: number): Float64Array {
  let sum = 0;
  for (let row = 0; row < rows; row++) sum += column[row];
  const result = new Float64Array(column.length);
  for (let row = 0; row < column.length; row++) result[row] = column[row] - sum / rows;
  return result;
}

/** Takes the part that lies along a unit vector out of a column, and returns its weight. */
export function removeAlong(column: Float64Array, unit: Float64Array, fitted: number): number {
  const weight = dot(column, unit, fitted);
  for (let row = 0; row < column.length; row++) column[row] -= weight * unit[row];
  return weight;
}
