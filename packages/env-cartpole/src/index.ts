// Gymnasium's CartPole-v1. The same seed and actions give the same episode as in Python.

import { box, checkedSeed, discrete, type Env, numpyRandom, type Reset, type Transition } from "@elsewise/gym";
import { advance, ANGLE_LIMIT, POSITION_LIMIT, type State } from "./physics.ts";
import { ACTION, FEATURES } from "./words.ts";

export type { State };

const STEP_LIMIT = 500;

export interface CartPoleOptions {
  /** 0 for each step and −1 for failing, in place of 1 for each step. */
  suttonBartoReward?: boolean;
}

export class CartPole implements Env<Float32Array> {
  readonly id = "CartPole-v1";
  readonly observationSpace = box([4], {
    low: [-2 * POSITION_LIMIT, null, -2 * ANGLE_LIMIT, null],
    high: [2 * POSITION_LIMIT, null, 2 * ANGLE_LIMIT, null],
    features: FEATURES,
  });
  readonly actionSpace = discrete(2, { features: [ACTION] });

  /** In double precision; the observation is its float32 cast. */
  state?: State;
  private uniform = numpyRandom(checkedSeed());
  private time = 0;
  private failed = false;
  private readonly suttonBartoReward: boolean;

  constructor({ suttonBartoReward = false }: CartPoleOptions = {}) {
    this.suttonBartoReward = suttonBartoReward;
  }

  reset({ seed }: { seed?: number } = {}): Reset<Float32Array> {
    if (seed !== undefined) this.uniform = numpyRandom(seed);
    const draw = (): number => -0.05 + 0.1 * this.uniform();
    [this.state, this.time, this.failed] = [[draw(), draw(), draw(), draw()], 0, false];
    return { observation: new Float32Array(this.state) };
  }

  step(action: number): Transition<Float32Array> {
    if (action !== 0 && action !== 1) throw new RangeError(`CartPole's action must be 0 or 1, but is ${action}`);
    if (!this.state) throw new Error("CartPole needs a reset before its first step");
    const [x, , angle] = (this.state = advance(this.state, action));
    const terminated = Math.abs(x) > POSITION_LIMIT || Math.abs(angle) > ANGLE_LIMIT;
    const reward = this.suttonBartoReward ? (terminated ? -1 : 0) : terminated && this.failed ? 0 : 1;
    this.failed ||= terminated;
    return { observation: new Float32Array(this.state), reward, terminated, truncated: ++this.time >= STEP_LIMIT };
  }
}
