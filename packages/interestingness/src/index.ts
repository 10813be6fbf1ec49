export { isLegal } from "./choices.ts";
export * from "./outcomes.ts";
export * from "./outputs.ts";
