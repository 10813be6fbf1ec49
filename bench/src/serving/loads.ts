// Made-up steps at the three usual sizes, with outputs that a model can learn.

import type { RunSpec, Steps } from "@elsewise/client";
import { box, createRandom, discrete, multiBinary, type Random, type Space } from "@elsewise/gym";

export interface Load {
  name: string;
  spec: RunSpec;
  /** About what a recorder puts in one message. */
  rows: number;
  batch(seed: number, rows?: number): Steps;
}

const EPISODE = 128;

function load(name: string, space: Space, size: number, usual: number, fill?: Fill): Load {
  const batch = (seed: number, count = usual): Steps => {
    const random = createRandom(seed);
    const column = fill ? new Uint8Array(count * size) : Float32Array.from({ length: count * size }, random.normal);
    const value = Float32Array.from({ length: count }, (_, row) => {
      const frame = column.subarray(row * size, (row + 1) * size);
      return fill ? fill(frame as Uint8Array, random) : frame[0] - frame[2] ** 2 / 2;
    });
    const each = (at: (row: number) => number): number[] => Array.from({ length: count }, (_, row) => at(row));
    return {
      count,
      observations: [column],
      actions: Float64Array.from(each(() => random.integer(2))),
      rewards: new Float64Array(count).fill(1),
      terminations: Uint8Array.from(each((row) => Number((row + 1) % EPISODE === 0 || row + 1 === count))),
      truncations: new Uint8Array(count),
      episodes: Uint32Array.from(each((row) => Math.floor(row / EPISODE))),
      times: Uint32Array.from(each((row) => row % EPISODE)),
      policies: new Uint32Array(count),
      outputs: { value, logits: Float32Array.from({ length: 2 * count }, (_, i) => (i % 2) * value[i >> 1]) },
      custom: {},
    };
  };
  return { name, spec: { observation_space: space, action_space: discrete(2) }, rows: usual, batch };
}

/** Draws one frame, and returns its value. */
type Fill = (frame: Uint8Array, random: Random) => number;

/** A few things on each layer. The value is how far down the first of them is. */
function scatter(layers: number, things: number, kinds: number): Fill {
  return (frame, random) => {
    const cells = frame.length / layers;
    const first = random.integer(cells);
    frame[first * layers] = 1;
    for (let i = 0; i < things * (layers - 1); i++) {
      frame[random.integer(cells) * layers + 1 + (i % (layers - 1))] = 1 + random.integer(kinds);
    }
    return first / cells;
  };
}

export const LOADS = {
  vector: load("vector", box([4]), 4, 4096),
  grid: load("12×12×8", multiBinary([12, 12, 8]), 12 * 12 * 8, 896, scatter(8, 2, 1)),
  image: load("64×64×12", box([64, 64, 12], { dtype: "uint8" }), 64 * 64 * 12, 21, scatter(12, 40, 255)),
};
