// What an agent says about a batch of observations.

type Column = ArrayLike<number>;

/** Each array holds its rows one after another. An agent gives whichever it has. */
export interface AgentOutputs {
  value?: Column;
  logits?: Column;
  probs?: Column;
  /** One for each discrete action or, with `mean`, for each of a fixed set of probe actions. */
  q?: Column;
  mean?: Column;
  std?: Column;
  /** From an agent that gives only its choice for each factor of a discrete action. */
  action?: Column;
  /** Non-zero where an action is legal. */
  mask?: Column;
}

/** What outcomes depend on besides the agent's outputs. */
export interface OutcomeContext {
  /** How many choices each discrete factor has. Defaults to one factor. */
  factors?: readonly number[];
  /** The value of each factor's first choice. */
  starts?: readonly number[];
  /** The width of each continuous dimension's bounds. */
  ranges?: readonly number[];
  /** The largest Q in the data less the smallest. Defaults to that of this batch. */
  qRange?: number;
}

export interface Outcome {
  name: string;
  categorical: boolean;
  /** Riskiness from probabilities stands in for a spread of Q that the agent does not have. */
  proxy?: boolean;
  /** One for each row. NaN where the row's outputs are not finite or no action is legal. */
  values: Float64Array;
}
