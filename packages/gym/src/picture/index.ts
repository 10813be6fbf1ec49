export * from "./card.ts";
export * from "./labels.ts";
export { changedCellsOf, isScreen, type Move, movesIn } from "./marks.ts";
export { ACCENT, categoryColour, CHANGED } from "./palette.ts";
export * from "./panel.ts";
export * from "./panels.ts";
export { boxesAround } from "./screens.ts";
export { element, escape, svgOf, textElement } from "./svg.ts";
