export { changesBetween } from "./changes.ts";
export { sentence, type SentenceInput } from "./sentence.ts";
export * from "./drivers.ts";
