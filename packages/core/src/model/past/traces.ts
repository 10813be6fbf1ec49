// What the model keeps of an episode's past: sums of its earlier latents, each of which fades at its own rate.
//
//   trace(t) = decay × trace(t − 1) + z(t − 1)
//
// The first is the last latent itself, which with the present gives speeds. The slowest still holds a cue after 100 steps.

const DECAYS = [0, 0.6, 0.9, 0.98];

/** How many numbers the traces of latents of this width have. */
export function tracesWidth(width: number): number {
  return DECAYS.length * width;
}

/** Moves the traces on by one step, in place. */
export function absorb(traces: Float32Array, z: Float32Array): void {
  DECAYS.forEach((decay, k) => {
    for (let j = 0, at = k * z.length; j < z.length; j++, at++) traces[at] = decay * traces[at] + z[j];
  });
}

/** After these latents, oldest first, from the start of an episode. */
export function tracesAfter(latents: Float32Array[], width: number): Float32Array {
  const traces = new Float32Array(tracesWidth(width));
  for (const z of latents) absorb(traces, z);
  return traces;
}
