// Numbers, categories and evidence as they are written beside a picture.

/** Who vouches for a counterfactual. */
export const EVIDENCE = {
  agent: "Checked by the agent",
  recorded: "A recorded frame",
  model: "Model's prediction only",
};

/** Four significant digits, but every digit before the point. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  return withDecimals(value, size < 1 ? 4 : decimals(size));
}

/** A category's label, or else the number, with more digits where its range is too narrow for the usual four. */
export function formatValue(
  value: number,
  of?: { labels?: Record<string, string>; low?: number; high?: number },
): string {
  const { labels, low = 0, high = 0 } = of ?? {};
  const size = Math.abs(value);
  const narrow = high > low && high - low < size / 10;
  return (
    labels?.[value] ?? (narrow ? withDecimals(value, decimals(Math.max(high - low, size / 1e4))) : formatNumber(value))
  );
}

/** The policy that answered and, if it was another, the one that took the step. */
export function policyName(version: number | null, acted?: number): string {
  if (version === null) return "the agent that was given";
  return `policy ${version}${acted === undefined || acted === version ? "" : ` (policy ${acted} took this step)`}`;
}

/** "−0.92 to 0.73": two or three digits of the distance between the ends. */
export function formatRange(low: number, high: number): string {
  const count = Math.max(0, decimals(high - low) - (high - low < 1 ? 2 : 1));
  return [low, high].map((end) => withDecimals(end, count)).join(" to ");
}

/** When a frame of a stack was seen. */
export function formatAge(age: number): string {
  return age === 0 ? "now" : `${age} step${age === 1 ? "" : "s"} earlier`;
}

export function shorten(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

/** Lines of at most `length` letters, broken between words, or else between the parts of an identifier. */
export function wrap(text: string, length: number): string[] {
  return text.match(new RegExp(`\\S.{0,${length - 1}}(?=\\s|$)|\\S{1,${length - 1}}[_.]|\\S{${length}}`, "gu")) ?? [];
}

function decimals(size: number): number {
  return Math.max(0, 3 - Math.floor(Math.log10(size)));
}

function withDecimals(value: number, count: number): string {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const tiny = size > 0 && size < 1e-4;
  return (tiny || size >= 1e9 ? value.toExponential(2) : String(+value.toFixed(Math.min(20, count)))).replace(
    /^-/,
    "−",
  );
}
