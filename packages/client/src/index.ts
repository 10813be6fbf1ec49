export * from "./answer.ts";
export * from "./change.ts";
export * from "./errors.ts";
export * from "./query.ts";
export * from "./steps.ts";
export * from "./training.ts";
