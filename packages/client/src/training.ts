// What the model's trainer reports.

export interface OutcomeInfo {
  name: string;
  categorical: boolean;
  /** Riskiness from probabilities, for want of Q-values. */
  proxy?: boolean;
  /** The recorded range and deviation of a numeric outcome. */
  low: number;
  high: number;
  deviation: number;
  /** The class ids of a categorical outcome, and their names where they have any. */
  classes?: number[];
  labels?: Record<string, string>;
  /** For one of several parts of an action: its name in the action space. */
  title?: string;
}

export interface HeldOut {
  /** By outcome: squared error with the outcome scaled to [−1, 1], or the share of wrong classes. */
  errors: Record<string, number>;
  /** The mean odiff between a frame and its reconstruction. */
  reconstruction: number;
  /** The outcomes, if any, on which the model is no better than their mean. It vouches for no answer about them. */
  unlearned?: string[];
  frames: number;
}

export interface TrainingProgress {
  /** Gradient steps taken, and how many the present round will end at. */
  updates: number;
  planned: number;
  loss: number;
  /** The steps that the model learns from, and those kept out because they hold NaN or infinity. */
  frames: number;
  skipped: number;
  /** How many observations the witness has been asked about for training. */
  witness_calls: number;
  /** Present when this report announces a snapshot. */
  snapshot?: { model_version: number; policy_version: number | null; outcomes: OutcomeInfo[]; held_out: HeldOut };
}
