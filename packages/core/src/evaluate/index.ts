export * from "./evaluate.ts";
export { reportOf } from "./report.ts";
export { type Section, sectionsOf, summaryOf } from "./sections.ts";
