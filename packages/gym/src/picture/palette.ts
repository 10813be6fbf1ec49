// Colours that read on a light and on a dark page.

export const ACCENT = "#4c8bf5";
export const CHANGED = "#f08c00";
export const CHANGED_TEXT = "#c96f00";

const CATEGORIES = ["#4c8bf5", "#e5534b", "#2fa86b", "#a371f7", "#c9a400", "#17b3c4", "#e56bb0", "#8a94a3", "#9c6b3f"];
export const CATEGORY_COUNT = CATEGORIES.length;

export function categoryColour(index: number): string {
  return CATEGORIES[Math.abs(index | 0) % CATEGORIES.length];
}

export function channelsOf(colour: string): [number, number, number] {
  const bits = parseInt(colour.slice(1), 16);
  return [bits >> 16, (bits >> 8) & 255, bits & 255];
}
