// Numbers as spreadsheets and people write them. Whether "1,234" is a thousand or about one is settled by the other
// numbers in the file, or not at all.

const WORDS = new Map(
  Object.entries({
    "true yes": 1,
    "false no": 0,
    "nan -nan na n/a #n/a null none": NaN,
    "inf +inf infinity +infinity": Infinity,
    "-inf -infinity": -Infinity,
  }).flatMap(([words, value]) => words.split(" ").map((word) => [word, value] as const)),
);
const EITHER = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^[+-]?[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;

export class Numbers {
  /** The decimal marks that the file has used beyond doubt. */
  readonly #marks = new Set<string>();
  /** Set by each call: "." or "," when the text had a mark that might separate thousands instead. */
  doubt?: string;
  /** Set by each call: whether the text was a word for true or false. */
  truth = false;

  /** Nothing if the text is not a number. */
  read(text: string): number | undefined {
    this.doubt = undefined;
    this.truth = false;
    if (text === "") return NaN;
    if (EITHER.test(text)) {
      this.doubt = text[text.length - 4];
      return Number(text.replace(",", "."));
    }
    const plain = Number(text);
    if (!Number.isNaN(plain)) {
      if (!this.#marks.has(".") && text.includes(".")) this.#marks.add(".");
      return plain;
    }
    const word = text.normalize("NFKC").toLowerCase().replaceAll("−", "-");
    if (word !== text) return this.read(word);
    if (WORDS.has(word)) {
      this.truth = WORDS.get(word) === 0 || WORDS.get(word) === 1;
      return WORDS.get(word);
    }
    const separator = GROUPED.exec(word)?.[1];
    const digits = separator ? word.replaceAll(separator, "") : word;
    const value = Number(digits.replace(",", "."));
    if (Number.isNaN(value)) return undefined;
    this.#marks.add(digits.includes(",") || separator === "." ? "," : separator === "," ? "." : "");
    return value;
  }

  /** What a mark that was in doubt separates, if the file as a whole shows it. */
  meaningOf(mark: string): "decimals" | "thousands" | undefined {
    const [same, other] = [this.#marks.has(mark), this.#marks.has(mark === "." ? "," : ".")];
    if (other) return same ? undefined : "thousands";
    return same || mark === "." ? "decimals" : undefined;
  }
}
