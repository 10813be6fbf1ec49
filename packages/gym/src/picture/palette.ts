// Colours that read on a light and on a dark page.

export const ACCENT = "#4c8bf5";
export const CHANGED = "#f08c00";
export const CHANGED_TEXT = "#c96f00";

const CATEGORIES = ["#4c8bf5", "#e5534b", "#2fa86b", "#a371f7", "#c9a400", "#17b3c4", "#e56bb0", "#8a94a3", "#9c6b3f"];
export const CATEGORY_COUNT = CATEGORIES.length;

export function categoryColour(index: number): string {
  return CATEGORIES[Math.abs(index | 0) % CATEGORIES.length];
}

const NAMED: Record<string, string> = {
  red: "#e5534b",
  orange: "#e8793a",
  yellow: "#d9b800",
  green: "#2fa86b",
  cyan: "#17b3c4",
  blue: "#4c8bf5",
  purple: "#a371f7",
  pink: "#e56bb0",
  brown: "#9c6b3f",
  grey: "#8a94a3",
  black: "#22262e",
  white: "#e6e8ec",
};
/** Other words for a colour, and things that everybody knows the colour of. */
const SUGGESTED: Record<string, string> = {
  gray: "grey",
  violet: "purple",
  gold: "yellow",
  lava: "orange",
  fire: "orange",
  water: "blue",
  ice: "cyan",
  grass: "green",
  wall: "grey",
  unseen: "black",
};

/** The colour that a label names or, failing that, suggests. */
export function colourIn(label: string): string | undefined {
  const words = label
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^a-z]+/);
  const suggested = words.filter((word) => Object.hasOwn(SUGGESTED, word)).map((word) => SUGGESTED[word]);
  const name = [...words, ...suggested].find((word) => Object.hasOwn(NAMED, word));
  return name && NAMED[name];
}

/** A colour for each id. A label gets the colour that it names, which no other label then has. */
export function coloursFor(labels: Record<string, string> = {}): (id: number) => string {
  const named = new Map(Object.entries(labels).map(([id, label]) => [Number(id), colourIn(label)]));
  // The palette's yellow is darker than the named one, but would be taken for it.
  const taken = new Set([...named.values()].map((colour) => (colour === NAMED.yellow ? CATEGORIES[4] : colour)));
  const free = CATEGORIES.filter((colour) => !taken.has(colour));
  const plain = [...named.keys()].filter((id) => !named.get(id));
  const ranks = new Map(plain.map((id, rank) => [id, rank]));
  return (id) => {
    const rank = ranks.get(id) ?? plain.length + Math.abs((id - 1) | 0);
    return named.get(id) ?? free[rank] ?? furtherColour(rank);
  };
}

/** Hues a golden angle apart, and paler than the palette's. */
function furtherColour(rank: number): string {
  const channels = [0, 1, 2].map((third) => Math.round(170 + 60 * Math.cos(2.4 * rank + (2 * Math.PI * third) / 3)));
  return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

export function channelsOf(colour: string): [number, number, number] {
  const bits = parseInt(colour.slice(1), 16);
  return [bits >> 16, (bits >> 8) & 255, bits & 255];
}
