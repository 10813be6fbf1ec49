// The columns of a table while it is read. An object in a cell becomes columns such as "observation.map".

import { Cells } from "./cells.ts";
import { literalIn } from "./literal.ts";
import { Numbers } from "./numbers.ts";
import { fold } from "./roles.ts";
import { refuse } from "./source.ts";

const MOST_DEPTH = 16;
/** Beyond those of a header. */
const MOST_KEYS = 4096;

export class Columns {
  readonly #numbers = new Numbers();
  readonly #columns = new Map<string, Cells>();
  readonly #spellings = new Map<string, Cells>();
  #keys = 0;

  get all(): Cells[] {
    return [...this.#columns.values()];
  }

  named(name: string): Cells {
    const cells = this.#columns.get(fold(name)) ?? new Cells(name.trim(), this.#numbers);
    this.#columns.set(fold(name), cells);
    this.#spellings.set(name, cells);
    return cells;
  }

  set(cells: Cells, row: number, cell: unknown, depth = 0): void {
    const value = typeof cell === "string" && !cells.isText ? literalIn(cell) : cell;
    if (isObject(value) && depth < MOST_DEPTH) this.setAll(value, row, `${cells.name}.`, depth + 1);
    else cells.set(row, value);
  }

  setAll(object: Record<string, unknown>, row: number, prefix = "", depth = 0): void {
    for (const key in object) {
      const [name, value] = [prefix + key, object[key]];
      if (isObject(value) && depth < MOST_DEPTH) this.setAll(value, row, `${name}.`, depth + 1);
      else
        this.set(
          this.#spellings.get(name) ?? this.#add(name),
          row,
          typeof value === "string" ? value.trim() : value,
          depth,
        );
    }
  }

  #add(name: string): Cells {
    if (!this.#columns.has(fold(name)) && ++this.#keys > MOST_KEYS) refuse(`there are more than ${MOST_KEYS} keys`);
    return this.named(name);
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
