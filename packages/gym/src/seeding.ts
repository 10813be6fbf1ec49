// Gymnasium's seeding: NumPy's PCG64 behind its SeedSequence, so that a seed gives the same numbers as in Python.

const POOL = 4;
const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/** Uniform doubles in [0, 1), as from `numpy.random.default_rng(seed).random()`. */
export function numpyRandom(seed: number): () => number {
  const words = seedSequence(checkedSeed(seed), 8).map(BigInt);
  // Words pair into 64 bits with the low one first, and those into 128 bits with the high one first.
  const wide = (at: number): bigint =>
    (words[at + 1] << 96n) | (words[at] << 64n) | (words[at + 3] << 32n) | words[at + 2];
  const increment = (wide(4) << 1n) | 1n;
  const advance = (from: bigint): bigint => BigInt.asUintN(128, from * MULTIPLIER + increment);
  let state = advance(increment + wide(0));
  return () => {
    state = advance(state);
    const [folded, turn] = [BigInt.asUintN(64, (state >> 64n) ^ state), state >> 122n];
    return Number(BigInt.asUintN(64, (folded >> turn) | (folded << (64n - turn))) >> 11n) / 2 ** 53;
  };
}

/** The seed itself, if it is one, or a fresh one for an environment that was given none. */
export function checkedSeed(seed = Math.floor(Math.random() * 2 ** 53)): number {
  if (Number.isSafeInteger(seed) && seed >= 0) return seed;
  throw new RangeError(`a seed must be a whole number from 0, but is ${seed}`);
}

/** `SeedSequence(seed).generate_state(count)`. A seed below 2^53 always fits in the pool. */
function seedSequence(seed: number, count: number): number[] {
  const entropy = [seed >>> 0, Math.floor(seed / 2 ** 32), 0, 0];
  const hash = hasher(0x43b0d7e5, 0x931e8875);
  const pool = entropy.map(hash);
  for (let from = 0; from < POOL; from++) {
    for (let to = 0; to < POOL; to++) {
      if (from !== to) pool[to] = fold(Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, hash(pool[from])));
    }
  }
  return Array.from({ length: count }, (_, i) => pool[i % POOL]).map(hasher(0x8b51f9dd, 0x58f38ded));
}

/** A hash whose key moves on with every use. */
function hasher(key: number, multiplier: number): (value: number) => number {
  return (value) => fold(Math.imul(value ^ key, (key = Math.imul(key, multiplier))));
}

function fold(value: number): number {
  return (value ^ (value >>> 16)) >>> 0;
}
