export { changesBetween } from "../words/changes.ts";
export { sentence, type SentenceInput } from "../words/sentence.ts";
export * from "./drivers.ts";
export type { CheckerName } from "./why-not/checkers.ts";
export type { WhyNotMeasures } from "./why-not/measures.ts";
export * from "./why-not/why-not.ts";
export { highlightsIn } from "./highlights.ts";
export { batchesOf, type Series, seriesOf } from "./series.ts";
export { survey, type Surveyed, type SurveyOptions } from "./survey.ts";
