// A quick 32-bit hash, for sets of small things.

export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) + 0x9e3779b9) | 0;
}
