export { isLegal, summariseChoices } from "./choices.ts";
export * from "./outcomes.ts";
export * from "./outputs.ts";
export * from "./familiarity.ts";
export * from "./further.ts";
export * from "./highlights.ts";
export { FurtherOutcomes } from "./in-batches.ts";
export { boundsOf, goalConduciveness, incongruity, previousRows } from "./history.ts";
export * from "./stochasticity.ts";
