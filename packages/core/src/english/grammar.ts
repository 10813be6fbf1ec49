// The little grammar that sentences need: articles, plurals, lists and numbers.

const NUMERALS = "no one two three four five six seven eight nine ten eleven twelve".split(" ");
const UNCOUNTABLE = /(^| )(prey|food|water|lava|grass|ice|fire|gold|ammo|fuel|fog|creep|sand|mud|health|terrain)$/i;
const QUALIFIER = / (of|in|with) .*|$/;

/** An identifier as words: "pole_angle" and "poleAngle" are "pole angle", and "SiegeTank" is "Siege Tank". */
export function spaced(name: string): string {
  if (!/[_A-Z]/.test(name)) return name;
  const words = name.replace(/(?<=[\p{L}\d])_+(?=[\p{L}\d])/gu, " ");
  if (/^([A-Z][a-z]+){2,}[\dx]*$/.test(words)) return words.replace(/(?<=[a-z]{2})(?=[A-Z\d])/g, " ");
  return /^[a-z]+([A-Z][a-z]+)+$/.test(words) ? words.replace(/[A-Z]/g, (c) => ` ${c.toLowerCase()}`) : words;
}

/** "the pole angle", but "feature 3", "cos θ1" and "x", which are names in themselves. */
export function definite(name: string): string {
  const words = spaced(name);
  return /^[a-z][a-z -]*[a-z]{2}$/.test(words) && !/^(the|its) /.test(words) ? `the ${words}` : words;
}

/** A category's label as a noun: "SiegeTankSieged" is "sieged Siege Tank", and "Rock4x4" is "4x4 Rock". */
export function nounOf(label: string): string {
  return spaced(label).replace(
    /^(.+) ([A-Z][a-z]+[^e]ed|\d+x\d+)$/,
    (_, noun, state) => `${state.toLowerCase()} ${noun}`,
  );
}

export function indefinite(noun: string): string {
  if (UNCOUNTABLE.test(noun)) return noun;
  return `${/^([aeio]|u(?!ni|s[ae])|hour|[FHLMNRSX][A-Z])/.test(noun) || /^[AEIO]/.test(noun) ? "an" : "a"} ${noun}`;
}

export function singular(noun: string): string {
  if (/[^aeiou]ies$/.test(noun) && !/(zomb|cook)ies$/.test(noun)) return noun.replace(/ies$/, "y");
  return /(x|ch|sh|ss)es$/.test(noun) ? noun.slice(0, -2) : noun.replace(/(?<=\w\w[^sui])s$/, "");
}

/** "was" or "were", to go with a name. */
export function pastOf(name: string): string {
  return singular(name) === name ? "was" : "were";
}

export function plural(noun: string): string {
  if (UNCOUNTABLE.test(noun)) return `cells of ${noun}`;
  const at = noun.search(QUALIFIER);
  const head = noun.slice(0, at);
  // "Barracks" is its own plural.
  if (singular(head) !== head) return noun;
  const many = /[^aeiou]y$/.test(head) ? `${head.slice(0, -1)}ies` : head + (/(s|x|ch|sh)$/.test(head) ? "es" : "s");
  return many + noun.slice(at);
}

export function numeral(count: number): string {
  return NUMERALS[count] ?? String(count);
}

/** "one cell", "two cells". */
export function counted(count: number, noun: string): string {
  return `${numeral(count)} ${count === 1 ? noun : plural(noun)}`;
}

/** A comma keeps two items apart when one has an "and" of its own. */
export function listed(items: readonly string[], joint = "and"): string {
  if (items.length < 2) return items.join("");
  const comma = items.length > 2 || items.some((item) => / and |, /.test(item)) ? "," : "";
  return `${items.slice(0, -1).join(", ")}${comma} ${joint} ${items.at(-1)}`;
}

/** Three significant digits, and more where it takes more to tell the number from `other`. */
export function figure(value: number, other?: number): string {
  if (Number.isInteger(value) || !Number.isFinite(value)) return String(value);
  let digits = Math.min(17, Math.max(3, Math.ceil(Math.log10(Math.abs(value)))));
  while (digits < 17 && other !== value && other?.toPrecision(digits) === value.toPrecision(digits)) digits++;
  return String(Number(value.toPrecision(digits)));
}
