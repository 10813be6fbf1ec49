// A made-up Pong, drawn as cheaply as can be, at the two sizes that agents see Atari games in.

import type { RunSpec, Steps } from "@elsewise/client";
import { box, createRandom, discrete } from "@elsewise/gym";

export interface Screen {
  name: string;
  shape: [height: number, width: number, layers: number];
  /** The layers are successive frames, and not colours. */
  isStack: boolean;
}

export const SCREENS: Screen[] = [
  { name: "84×84×4", shape: [84, 84, 4], isStack: true },
  { name: "210×160×3", shape: [210, 160, 3], isStack: false },
];

const EPISODE = 2000;
const [COURT, WALL, BALL, OWN, RIVAL] = [87, 236, 236, 147, 110];

/** Each from 0 to 1. */
interface Scene {
  x: number;
  y: number;
  own: number;
  rival: number;
  score: number;
}

export function specOf({ shape }: Screen): RunSpec {
  return { observation_space: box(shape, { dtype: "uint8" }), action_space: discrete(6) };
}

/** One endless game. Each call of the result gives its next steps. */
export function playing({ shape: [height, width, layers], isStack }: Screen): (count: number) => Steps {
  const random = createRandom(0);
  const size = height * width * layers;
  const court = new Uint8Array(size).fill(COURT);
  for (const row of [0.12, 0.94])
    court.fill(WALL, Math.floor(row * height) * width * layers, Math.floor((row + 0.04) * height) * width * layers);
  let [time, dx, dy] = [0, 0.03, 0.02];
  let scenes: Scene[] = Array(layers).fill({ x: 0.5, y: 0.5, own: 0.5, rival: 0.5, score: 0 });

  const advance = (): Scene => {
    const { x, y, own, rival, score } = scenes[layers - 1];
    if (x + dx < 0.1 || x + dx > 0.9) [dx, dy] = [-dx, 0.08 * (random.uniform() - 0.5)];
    if (y + dy < 0.2 || y + dy > 0.88) dy = -dy;
    const follow = (paddle: number): number =>
      Math.max(0.2, Math.min(0.85, paddle + 0.2 * (y - paddle) + 0.02 * random.normal()));
    const next = {
      x: x + dx,
      y: y + dy,
      own: follow(own),
      rival: follow(rival),
      score: (score + Number(time % 100 === 0) / 20) % 1,
    };
    scenes = [...scenes.slice(1), next];
    return next;
  };
  const draw = (frame: Uint8Array): void => {
    frame.set(court);
    for (let layer = 0; layer < layers; layer++) {
      const { x, y, own, rival, score } = scenes[isStack ? layer : layers - 1];
      const things = [
        [x, y, 0.02, 0.025, BALL],
        [0.9, own, 0.03, 0.08, OWN],
        [0.08, rival, 0.03, 0.08, RIVAL],
        [0.6 + 0.3 * score, 0.02, 0.06, 0.08, OWN],
      ];
      for (const [left, top, across, down, shade] of things) {
        for (let row = Math.floor(top * height); row < (top + down) * height; row++) {
          for (let column = Math.floor(left * width); column < (left + across) * width; column++) {
            frame[(row * width + column) * layers + layer] = shade;
          }
        }
      }
    }
  };

  return (count) => {
    const column = new Uint8Array(Buffer.allocUnsafeSlow(count * size).buffer);
    const [value, logits] = [new Float32Array(count), new Float32Array(6 * count)];
    const times = Uint32Array.from({ length: count }, (_, row) => (time + row) % EPISODE);
    const episodes = times.map((_, row) => (time + row) / EPISODE);
    const actions = new Float64Array(count);
    for (let row = 0; row < count; row++, time++) {
      const { y, own } = advance();
      draw(column.subarray(row * size, (row + 1) * size));
      value[row] = -Math.abs(y - own);
      actions[row] = y < own ? 2 : 3;
      logits[6 * row + actions[row]] = 10 * Math.abs(y - own);
    }
    return {
      ...{ count, observations: [column], actions, rewards: new Float64Array(count), episodes, times },
      terminations: Uint8Array.from(times, (at) => Number(at === EPISODE - 1)),
      ...{
        truncations: new Uint8Array(count),
        policies: new Uint32Array(count),
        outputs: { value, logits },
        custom: {},
      },
    };
  };
}
