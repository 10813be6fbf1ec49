export * from "./card.ts";
export * from "./labels.ts";
export * from "./panels.ts";
export * from "./svg.ts";
