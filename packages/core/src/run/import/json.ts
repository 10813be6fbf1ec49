// A table saved as JSON: a record for each step or for each batch of steps, a line each or in one list.

import { jsonLines, parseJson } from "../text.ts";
import { Columns, isObject } from "./columns.ts";
import { areBatches, type JsonRecord, stepsIn } from "./json-batches.ts";
import { Rllib } from "./rllib.ts";
import { roleOf } from "./roles.ts";
import { refuse } from "./source.ts";
import type { Table } from "./table.ts";

/** A file's records, from the first, each with its number. */
type Records = () => Iterable<[record: unknown, at: number]>;

export function jsonTable(path: string, text: string): Table {
  const listed = documentIn(text);
  const unit = listed ? "record" : "line";
  const records: Records = listed ? () => listed.map((record, i) => [record, i + 1]) : () => jsonLines(path, text);
  const isBatched = areBatches(records);
  const [columns, rllib] = [new Columns(), new Rllib()];
  const places: number[] = [];
  const verdicts = new Map<string, boolean>();
  const isObservation = (key: string): boolean =>
    verdicts.get(key) ?? (verdicts.set(key, roleOf(key) === "observations").get(key) as boolean);
  let hasObservations = false;
  for (const [value, at] of records()) {
    if (!isObject(value)) refuse(`${unit} ${at} must be an object, such as {"observation": [0.1, 2], "value": 3}`);
    const record = rllib.unpack(value, () => `${unit} ${at}`);
    for (const step of isBatched ? stepsIn(record, `${unit} ${at}`) : [record]) {
      const observed = Object.keys(step).some(isObservation);
      if (places.length > 0 && observed !== hasObservations)
        refuse(`${unit} ${observed ? places[0] : at} has no observation`);
      hasObservations = observed;
      columns.setAll(rllib.withOutputs(step), places.length);
      places.push(at);
    }
  }
  return { columns: columns.all, rows: places.length, place: (row) => `${unit} ${places[row]}` };
}

/** The records of a file that is one JSON value. There are none if it has a value on each of several lines. */
function documentIn(text: string): unknown[] | undefined {
  const start = text.trimStart();
  const [first] = start.split("\n", 1);
  const isLines = /^(#|\/\/|$)/.test(first) || (/^\{.*\}\s*$/s.test(first) && start.slice(first.length).trim() !== "");
  if (isLines) return undefined;
  try {
    return recordsOf(parseJson(text));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return start[0] === "[" || first.trim() === "{" ? refuse(`it is not JSON: ${error.message}`) : undefined;
  }
}

function recordsOf(value: unknown): unknown[] {
  // An inner list is an episode.
  if (Array.isArray(value)) return value.flatMap((item) => (isRecordList(item) ? asEpisode(item) : [item]));
  if (!isObject(value)) return [value];
  const keys = Object.keys(value);
  const lists = Object.values(value).filter(isRecordList);
  const isWrapper = lists.length === 1 && !keys.some((key) => ["observations", "actions"].includes(roleOf(key) ?? ""));
  if (isWrapper) return recordsOf(lists[0].map((item) => (isRecordList(item.steps) ? item.steps : item)));
  // By default pandas writes each column as an object, keyed by row.
  const columns = Object.values(value);
  if (keys.length === 0 || !columns.every((column) => isObject(column) && "0" in column)) return [value];
  const rows = Object.keys(columns[0] as JsonRecord);
  return rows.map((row) => Object.fromEntries(keys.map((key, i) => [key, (columns[i] as JsonRecord)[row] ?? null])));
}

function isRecordList(value: unknown): value is JsonRecord[] {
  return Array.isArray(value) && value.length > 0 && value.every(isObject);
}

function asEpisode(steps: JsonRecord[]): JsonRecord[] {
  return steps.map((step, i) => ({ episode_start: i === 0, ...step }));
}
