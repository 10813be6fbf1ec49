export { reportHtml, titleOf } from "./findings.ts";
export type { PictureOptions } from "./pictures.ts";
