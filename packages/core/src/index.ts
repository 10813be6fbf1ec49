export * from "./evaluate/index.ts";
export * from "./model/index.ts";
export * from "./run/index.ts";
export * from "./explain/index.ts";
export * from "./serve/index.ts";
export * from "./analysis/index.ts";
