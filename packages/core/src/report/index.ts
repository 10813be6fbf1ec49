export { reportHtml, titleOf } from "./findings.ts";
export { type PictureOptions, sceneAt } from "./pictures.ts";
