// A quick 32-bit hash, for sets of small things.

export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) + 0x9e3779b9) | 0;
}

const BITS = new Float32Array(1);
const WORD = new Int32Array(BITS.buffer);

/** For a value that may be no whole number. */
export function mixFloat(hash: number, value: number): number {
  BITS[0] = value;
  return mix(hash, WORD[0]);
}
