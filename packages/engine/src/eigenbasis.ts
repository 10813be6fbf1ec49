// Follows the eigenvectors of a slowly changing symmetric matrix.

/**
 * One step of orthogonal iteration, in place: multiplies each row of `basis` by `matrix`,
 * then makes the rows orthonormal again by Gram–Schmidt. Both are n × n.
 */
export function refineBasis(basis: Float32Array, matrix: Float32Array, n: number): void {
  let trace = 0;
  for (let i = 0; i < n; i++) trace += matrix[i * n + i];
  if (!(trace > 1e-30 && trace < Infinity)) return;
  // The shift leaves the eigenvectors as they are, and keeps a matrix of low rank from sending a row to zero.
  const shift = 1e-6 * trace;
  // Rows are taken four at a time, so three of zeros follow the last.
  const [shifted, rows] = [new Float64Array((n + 3) * n), new Float64Array((n + 3) * n)];
  shifted.set(matrix);
  for (let i = 0; i < n; i++) shifted[i * n + i] += shift;
  const [vector, products] = [new Float64Array(n), new Float64Array(n + 3)];
  for (let i = 0; i < n; i++) {
    vector.set(basis.subarray(i * n, (i + 1) * n));
    multiply(shifted, 0, vector, products);
    rows.set(products.subarray(0, n), i * n);
  }
  for (let i = 0; i < n; i++) {
    let squares = 0;
    for (let k = 0; k < n; k++) squares += rows[i * n + k] ** 2;
    const length = Math.sqrt(squares);
    for (let k = 0; k < n; k++) vector[k] = rows[i * n + k] / length;
    basis.set(vector, i * n);
    multiply(rows, i + 1, vector, products);
    subtract(rows, i + 1, vector, products);
  }
}

/** products[i] = rows[i] · vector, for each i from `first`. Four sums at once do not wait for each other. */
function multiply(rows: Float64Array, first: number, vector: Float64Array, products: Float64Array): void {
  const n = vector.length;
  for (let i = first; i < n; i += 4) {
    let a = 0,
      b = 0,
      c = 0,
      d = 0;
    for (let k = 0, at = i * n; k < n; k++, at++) {
      const x = vector[k];
      a += x * rows[at];
      b += x * rows[at + n];
      c += x * rows[at + 2 * n];
      d += x * rows[at + 3 * n];
    }
    products[i] = a;
    products[i + 1] = b;
    products[i + 2] = c;
    products[i + 3] = d;
  }
}

/** rows[i] −= amounts[i] × vector, for each i from `first`. */
function subtract(rows: Float64Array, first: number, vector: Float64Array, amounts: Float64Array): void {
  const n = vector.length;
  for (let i = first; i < n; i += 4) {
    const [a, b, c, d] = [amounts[i], amounts[i + 1], amounts[i + 2], amounts[i + 3]];
    for (let k = 0, at = i * n; k < n; k++, at++) {
      const x = vector[k];
      rows[at] -= a * x;
      rows[at + n] -= b * x;
      rows[at + 2 * n] -= c * x;
      rows[at + 3 * n] -= d * x;
    }
  }
}
