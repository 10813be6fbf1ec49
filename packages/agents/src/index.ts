export type { Agent } from "./actor.ts";
export * from "./dqn.ts";
export * from "./features.ts";
export type { Game, Progress, Sink } from "./games.ts";
export * from "./play.ts";
export * from "./ppo.ts";
export type { Trained, TrainingOptions } from "./training.ts";
