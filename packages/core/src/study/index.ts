export { buildStudy } from "./build.ts";
export { StudyFolder } from "./folder.ts";
export { csvOf, infoOf } from "./results.ts";
