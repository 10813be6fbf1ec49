// Finds regions of the observations on some episodes, and measures them on the others.

import { ElsewiseError, type When } from "@elsewise/client";
import type { Examination } from "../examiner.ts";
import { type Estimate, meanOf } from "../intervals.ts";
import { type Described, isHeldOut } from "../rules/described.ts";
import { rowsOfTable, type Table } from "../rules/features.ts";
import { fitRules, scalesOf } from "../rules/fit.ts";
import { rowsWithin, type Rule, ruleOf } from "../rules/rule.ts";
import { sharpened } from "../rules/sharpen.ts";
import { grouped } from "../../library/grouped.ts";

/** Entries of a `Described`. */
export interface Split {
  fitted: number[];
  heldOut: number[];
  /** For each entry: its episode or, where those are few and long, its stretch. Two of these share no outcome. */
  units: number[];
  areEpisodes: boolean;
}

/** A region is measured only if so many held-out units reach it. */
export const FEWEST_UNITS = 5;
/** A condition is dropped if the region grows by no more than this share without it. */
const SHAVED = 0.1;

/** `horizon` is how many steps ahead an entry's outcome looks. */
export function splitOf({ recording }: Examination, described: Described, entries: number[], horizon: number): Split {
  const stretch = recording.count / new Set(described.groups).size;
  const units = stretch >= 2 * horizon ? described.groups : described.episodes;
  return {
    fitted: entries.filter((entry) => !isHeldOut(units[entry])),
    heldOut: entries.filter((entry) => isHeldOut(units[entry])),
    units,
    areEpisodes: units.every((unit, entry) => unit === described.episodes[entry]),
  };
}

/** The rule within which `gainAt` sums highest over these entries, if any is above zero. */
export function bestRule(
  { features, table }: Described,
  entries: readonly number[],
  gainAt: (entry: number) => number,
): Rule | undefined {
  const own = rowsOfTable(table, entries);
  const [scales, values] = [scalesOf(features.list, own), Float64Array.from(entries, gainAt)];
  const [[best]] = fitRules(scales, { options: 1, values }, [0]);
  return best && pruned(sharpened(best.rule, own, scales, values), own);
}

/** Returns are noisy, so a condition that only shaves a few rows off a region mostly fits their luck. */
function pruned(rule: Rule, table: Table): Rule {
  const most = (1 + SHAVED) * rowsWithin(rule, table).length;
  const shorter = rule.map((_, at) => rule.toSpliced(at, 1)).find((one) => rowsWithin(one, table).length <= most);
  return shorter ? pruned(shorter, table) : rule;
}

/**
 * The mean over these entries, with the interval of a ratio of sums over their units. The mean of each unit's own mean
 * would be biased, since how long an episode stays in a region has to do with how it goes.
 */
export function meanOver(
  { units }: Pick<Split, "units">,
  entries: readonly number[],
  valueAt: (entry: number) => number,
): Estimate {
  const groups = [...grouped(entries, (entry) => units[entry]).values()];
  const sums = groups.map((own) => own.reduce((sum, entry) => sum + valueAt(entry), 0));
  const mean = sums.reduce((sum, one) => sum + one, 0) / entries.length;
  return meanOf(sums.map((sum, i) => mean + ((sum - mean * groups[i].length) * groups.length) / entries.length));
}

/** A check's region. One that names a feature which is not there would hold no step, and so pass. */
export function savedRule(when: When, { features }: Described): Rule {
  const rule = ruleOf(when, features.list);
  if (!rule) throw new ElsewiseError("bad_input", `the observations lack one of: ${Object.keys(when).join(", ")}`);
  return rule;
}
