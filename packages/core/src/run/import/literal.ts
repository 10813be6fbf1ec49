// A value in one cell, as Python prints it: "[1.5 2. ]", "(12, 1, 0)", "np.float32(0.1)", "{'fuel': tensor([3.])}".
// It is matched, never evaluated.

const WRAPPER = String.raw`(?:(?:np|numpy|torch|jnp)\.)?(?:[aA]rray|tensor|(?:u?int|float)\d+|bool_?|str_)\(`;
const START = new RegExp(String.raw`^(?:[[({]|${WRAPPER}|np\.(?:True|False)_$)`);
/** Keywords such as "dtype=float32" come first, since they are passed over. */
const TOKEN = new RegExp(
  String.raw`\w+=(?:\([^)]*\)|[^\s,)]+)|${WRAPPER}|'[^']*'|"[^"]*"|[[\](){}]|[^\s,:[\](){}]+`,
  "g",
);
const CLOSERS: Record<string, string | undefined> = { "[": "]", "(": ")", "{": "}" };
const MOST_DEPTH = 32;

/** Lists, objects and, for each single value, its text. Text that is no such value is returned as it is. */
export function literalIn(text: string): unknown {
  // A spreadsheet writes "(12)" for −12, and Python never does.
  if (!START.test(text) || (text[0] === "(" && !text.includes(","))) return text;
  const open: { opener: string; items: unknown[] }[] = [{ opener: "", items: [] }];
  for (const token of text.match(TOKEN) ?? []) {
    const innermost = open[open.length - 1];
    if (Object.hasOwn(CLOSERS, token.slice(-1))) {
      if (open.push({ opener: token, items: [] }) > MOST_DEPTH) return text;
    } else if (token === CLOSERS[innermost.opener.slice(-1)]) {
      open.pop();
      open[open.length - 1].items.push(valueOf(innermost.opener, innermost.items));
    } else if (!/^\w+=/.test(token)) {
      innermost.items.push(token.replace(/^["'](.*)["']$|^np\.(True|False)_$/s, "$1$2"));
    }
  }
  return open.length === 1 && open[0].items.length === 1 ? open[0].items[0] : text;
}

function valueOf(opener: string, items: unknown[]): unknown {
  if (opener.length > 1) return items.length === 1 ? items[0] : items;
  if (opener !== "{") return items;
  return Object.fromEntries(items.flatMap((key, i) => (i % 2 === 0 ? [[key, items[i + 1] ?? null]] : [])));
}
