// The steps that a Q-learner remembers. Each observation rests once: what followed it is the same game's next row.

import type { Arrays } from "@elsewise/engine";
import type { Random } from "@elsewise/gym";
import type { Experience } from "./training.ts";

export interface ReplayOptions {
  games: number;
  width: number;
  steps: number;
  lookahead: number;
  discount: number;
}

export class Replay {
  private readonly turns: Experience[] = [];
  private readonly options: ReplayOptions;
  private readonly capacity: number;
  private added = 0;

  constructor(options: ReplayOptions) {
    this.options = options;
    this.capacity = Math.ceil(options.steps / options.games) + options.lookahead;
  }

  get isReady(): boolean {
    return this.added > this.options.lookahead;
  }

  add(turn: Experience): void {
    this.turns[this.added++ % this.capacity] = turn;
  }

  /** Steps with the discounted rewards that followed, and the `later` features whose worth counts by `discounts`. */
  sample(count: number, random: Random): Arrays {
    const { games, width, lookahead, discount } = this.options;
    const [features, later, rewards, discounts] = [width, width, 1, 1].map((n) => new Float32Array(count * n));
    const choices = new Int32Array(count);
    for (let row = 0; row < count; row++) {
      const time = this.added - 1 - lookahead - random.integer(this.turns.length - lookahead);
      const game = random.integer(games);
      const after = (steps: number): Experience => this.turns[(time + steps) % this.capacity];
      features.set(after(0).features.subarray(game * width, (game + 1) * width), row * width);
      later.set(after(lookahead).features.subarray(game * width, (game + 1) * width), row * width);
      choices[row] = after(0).choices[game][0];
      discounts[row] = 1;
      for (let k = 0; k < lookahead; k++) {
        rewards[row] += discounts[row] * after(k).rewards[game];
        discounts[row] *= after(k).ended[game] ? 0 : discount;
      }
    }
    return { features, later, choices, rewards, discounts };
  }
}
