export * from "./evaluate/index.ts";
export * from "./model/index.ts";
export * from "./run/index.ts";
export * from "./search/index.ts";
export * from "./serve/index.ts";
export * from "./words/index.ts";
