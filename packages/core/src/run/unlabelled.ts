// Rows that were stored without the agent's outputs, because the policy that took them could not be asked.

import { OUTPUT_NAMES, type Steps } from "@elsewise/client";

/** A batch lacks the columns, or has NaN in all of them. A mask is the environment's, and does not count. */
export function rowsWithoutOutputs({ outputs, count }: Steps): number[] {
  const columns = OUTPUT_NAMES.flatMap((name) => (name === "mask" ? [] : (outputs[name] ?? [])));
  const rows: number[] = [];
  for (let row = 0; row < count; row++) {
    if (columns.every((column) => Number.isNaN(column[(row * column.length) / count]))) rows.push(row);
  }
  return rows;
}
