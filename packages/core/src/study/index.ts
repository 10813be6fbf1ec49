export { buildStudy } from "./build.ts";
export { newId, StudyFolder } from "./folder.ts";
export { csvOf, infoOf } from "./results.ts";
