// A fast seeded generator (sfc32), so that nothing depends on global randomness.

export interface Random {
  /** Uniform in [0, 1). */
  uniform(): number;
  /** A whole number from 0 to n − 1. */
  integer(n: number): number;
  normal(): number;
  pick<T>(items: ArrayLike<T>): T;
  /** Shuffles in place. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T;
}

/** Equal seeds give equal streams. Further seeds name independent streams of the first. */
export function createRandom(...seeds: number[]): Random {
  const state = Int32Array.of(0x9e3779b9, 0x243f6a88, 0xb7e15162, 1);
  const bits = (): number => {
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result >>> 0;
  };
  for (const seed of seeds) {
    state[0] ^= seed;
    state[1] ^= Math.floor(seed / 2 ** 32);
    for (let i = 0; i < 12; i++) bits();
  }
  const uniform = (): number => bits() / 2 ** 32;
  const integer = (n: number): number => Math.floor(uniform() * n);
  return {
    uniform,
    integer,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    pick: (items) => items[integer(items.length)],
    shuffle(items) {
      for (let i = items.length - 1; i > 0; i--) {
        const j = integer(i + 1);
        [items[i], items[j]] = [items[j], items[i]];
      }
      return items;
    },
  };
}
