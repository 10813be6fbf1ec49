// Nearest unlike neighbours: the recorded frames nearest to the origin that meet the goals.

import type { Library } from "../library/library.ts";
import type { Limits, Neighbour } from "../library/nearest.ts";
import type { Question } from "./question.ts";

export class Neighbours {
  /** How far from a recorded frame an answer may lie, and so how far outside the constraints a neighbour may. */
  readonly reach: number;
  private readonly library: Library;
  private readonly question: Question;
  private readonly y: Float64Array;
  /** The longest search so far for each shortfall, since several proposers want the same few. */
  private readonly known = new Map<number, { k: number; found: Neighbour[] }>();

  /** `y` has the rows' outcomes, if they are not the library's own. */
  constructor(library: Library, question: Question, reach: number, y = library.cases.y) {
    this.y = y;
    this.library = library;
    this.question = question;
    this.reach = reach;
  }

  /** The `k` nearest that come within `shortfall` of the goals. */
  find(k: number, shortfall = 0): Neighbour[] {
    const known = this.known.get(shortfall);
    if (known && (known.k >= k || known.found.length < known.k)) return known.found.slice(0, k);
    const found = this.search(k, shortfall);
    this.known.set(shortfall, { k, found });
    return found;
  }

  /** The same, but only among the rows that those limits leave. */
  findSome(k: number, shortfall: number, limits: Limits): Neighbour[] {
    return this.search(k, shortfall, limits);
  }

  /** Zero or more if the row meets the goals. */
  readonly slackOf = (row: number): number =>
    this.question.goals.slack(this.y, this.y, row * this.library.schema.width);

  /** The row that comes nearest to the goals, or furthest past them, and its slack. */
  best(): { row: number; slack: number } {
    const { count, schema } = this.library;
    const best = { row: 0, slack: -1e9 };
    for (let row = 0; row < count; row++) {
      const slack = this.question.goals.slack(this.y, this.y, row * schema.width);
      if (slack > best.slack) Object.assign(best, { row, slack });
    }
    return best;
  }

  private search(k: number, shortfall: number, limits?: Limits): Neighbour[] {
    const { library, reach } = this;
    const { origin, goals, constraints } = this.question;
    const { row, box } = goals.filter(this.y, library.schema.width, shortfall);
    // An index knows the bounds of the library's own outcomes only.
    const meets = this.y === library.cases.y ? { row, box } : { row };
    if (constraints.list.length === 0 || reach === Infinity) return library.nearest(origin, k, meets, limits);
    const frame = origin.slice();
    const keeps = (row: number): boolean =>
      constraints.excess(library.frame(row, frame), library.vector, library.metric) <= reach;
    return library.nearest(origin, k, { ...meets, row: (row) => meets.row(row) && keeps(row) }, limits);
  }
}
