// Canniballs: eat food and weaker balls to grow, and keep clear of the rest. The game is that of SRI's CAMeLeon.

import { checkedSeed, createRandom, discrete, type Env, type Reset, type Space, type Transition } from "@elsewise/gym";
import { MOVES } from "./balls.ts";
import { type Board, indexAt, newBoard, spawningPlace } from "./board.ts";
import { type Form, observer, spaceOf } from "./observe.ts";
import { isBorder, STEP_LIMIT, type Variant, type VariantName, VARIANTS } from "./variants.ts";
import { ACTION } from "./words.ts";

export type { Ball, Board } from "./board.ts";
export type { Form };
export { CODES, type VariantName, VARIANTS } from "./variants.ts";

const [DX, DY] = [
  [-1, 1, 0, 0],
  [0, 0, -1, 1],
];
const [STALL, FOOD, CLEARED] = [-0.05, 0.5, 50];

export interface CanniballsOptions {
  variant?: VariantName;
  form?: Form;
}

export class Canniballs implements Env<Uint8Array> {
  readonly id: string;
  readonly observationSpace: Space;
  readonly actionSpace = discrete(4, { features: [ACTION] });

  /** The whole state of the game, including what observations hide. */
  board?: Board;
  private time = 0;
  private ending?: "won" | "eaten";
  private random = createRandom(checkedSeed());
  private readonly variant: Variant;
  private readonly observe: (board: Board) => Uint8Array;

  constructor({ variant = "Easy-12x12", form = "layers" }: CanniballsOptions = {}) {
    if (!Object.hasOwn(VARIANTS, variant)) {
      throw new RangeError(`Canniballs has no variant "${variant}"; it has ${Object.keys(VARIANTS).join(", ")}`);
    }
    if (form !== "layers" && form !== "native") {
      throw new RangeError(`Canniballs has no form "${form}"; it has layers, native`);
    }
    this.id = `Canniballs-${variant}-v0`;
    this.variant = VARIANTS[variant];
    this.observationSpace = spaceOf(form, this.variant.size);
    this.observe = observer(form, this.variant.size);
  }

  reset({ seed }: { seed?: number } = {}): Reset<Uint8Array> {
    if (seed !== undefined) this.random = createRandom(checkedSeed(seed));
    [this.board, this.time, this.ending] = [newBoard(this.variant, this.random), 0, undefined];
    return { observation: this.observe(this.board) };
  }

  step(action: number): Transition<Uint8Array> {
    const { board } = this;
    if (![0, 1, 2, 3].includes(action)) throw new RangeError(`Canniballs' action must be 0 to 3, but is ${action}`);
    if (!board || this.ending || this.time >= STEP_LIMIT) throw new Error("Canniballs needs a reset before this step");
    this.time++;
    const reward = this.play(board, action);
    for (const ball of board.balls) MOVES[ball.kind](ball, board, this.random);
    return {
      observation: this.observe(board),
      reward,
      terminated: this.ending !== undefined,
      truncated: this.time >= STEP_LIMIT,
      info: { strength: board.player.strength, ending: this.ending },
    };
  }

  /** The player's turn, and its reward. */
  private play(board: Board, action: number): number {
    const { player } = board;
    if (board.balls.length === 0) {
      this.ending = "won";
      return CLEARED;
    }
    const [x, y] = [player.x + DX[action], player.y + DY[action]];
    let reward = this.fight(board, player.x, player.y);
    if (!this.ending) reward += this.fight(board, x, y);
    if (this.ending || isBorder(board.size, x, y)) return reward + STALL;
    [player.x, player.y] = [x, y];
    const meal = indexAt(board.food, x, y);
    if (meal < 0) return reward;
    player.strength++;
    board.food.splice(meal, 1);
    if (this.variant.foodRespawns) board.food.push(spawningPlace(board, this.random));
    return reward + FOOD;
  }

  /** Fights the ball on this cell, if there is one. */
  private fight({ player, balls }: Board, x: number, y: number): number {
    const index = indexAt(balls, x, y);
    if (index < 0) return 0;
    const { strength } = balls[index];
    if (player.strength <= strength) {
      this.ending = "eaten";
      return player.strength - strength - 1;
    }
    balls.splice(index, 1);
    return (strength * ++player.strength * (STEP_LIMIT - this.time)) / STEP_LIMIT;
  }
}
