// Numbers, categories and evidence as they are written beside a picture.

/** Who vouches for a counterfactual. */
export const EVIDENCE = {
  agent: "Checked by the agent",
  recorded: "A recorded frame",
  model: "Model's prediction only",
};

/** Four significant digits, but every digit before the point. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const tiny = size > 0 && size < 1e-4;
  const text = tiny || size >= 1e9 ? value.toExponential(2) : String(+value.toFixed(size < 1 ? 4 : decimals(size)));
  return text.replace(/^-/, "−");
}

/** A category's label where it has one, and otherwise the number. */
export function formatValue(value: number, of?: { labels?: Record<string, string> }): string {
  return of?.labels?.[value] ?? formatNumber(value);
}

export function shorten(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

function decimals(size: number): number {
  return Math.max(0, 3 - Math.floor(Math.log10(size)));
}
