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
  const row = new Float64Array(n);
  const done = new Float64Array(n * n);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      let sum = shift * basis[i * n + j];
      for (let k = 0; k < n; k++) sum += matrix[j * n + k] * basis[i * n + k];
      row[j] = sum;
    }
    for (let earlier = 0; earlier < i * n; earlier += n) {
      let overlap = 0;
      for (let k = 0; k < n; k++) overlap += row[k] * done[earlier + k];
      for (let k = 0; k < n; k++) row[k] -= overlap * done[earlier + k];
    }
    const length = Math.hypot(...row);
    for (let k = 0; k < n; k++) done[i * n + k] = row[k] / length;
  }
  basis.set(done);
}
