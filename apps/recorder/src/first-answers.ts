// What `record` ends with: a few answers about the new run, and how to ask more.

import { dirname } from "node:path";
import type { Query } from "@elsewise/client";
import { RunReader } from "@elsewise/core/run";
import type { Explainer } from "@elsewise/core/search";
import { seriesOf } from "@elsewise/core/words";
import { highlightsOf } from "@elsewise/interestingness";
import { type AdapterFlags, adaptersOf } from "./adapters.ts";
import { openFor } from "./model.ts";

/** A query, and the options of `explain` that ask it. */
interface Question {
  query: Query;
  options: string;
}

export async function showFirstAnswers(run: string, env: string, { adapter = [] }: AdapterFlags): Promise<void> {
  const flags = adapter.map((module) => ` --adapter ${quoted(module)}`).join("");
  const explainer = await openFor([], run, await adaptersOf(run, { adapter }));
  const questions = await questionsAbout(run, explainer);
  for (const { query, options } of questions) {
    const { text } = await explainer.explain(query);
    console.log(`\n$ elsewise explain ${quoted(run)} --step ${query.step} ${options}${flags}\n${text}`);
  }
  await explainer.close();
  const simulating = `--env ${quoted(env)}${flags}`;
  console.log(`\nFor what is wrong with it: elsewise audit ${quoted(run)} ${simulating}`);
  console.log(`For the viewer: elsewise serve ${quoted(dirname(run))} ${simulating}`);
}

/** The value at each of its extremes, and the action in the middle of the run. */
async function questionsAbout(run: string, { outcomes }: Explainer): Promise<Question[]> {
  const series = await seriesOf(await RunReader.open(run));
  const along = (outcome: string, step: number, direction: "up" | "down" | "change"): Question => ({
    query: { step: series.steps[step], goals: [{ outcome, direction }] },
    options: `--outcome ${quoted(outcome)} --${direction}`,
  });
  const value = series.outcomes.find(({ name }) => name === "value");
  const questions = (value ? highlightsOf(value.values, series.episodes, 1) : []).map(({ step, side }) =>
    along("value", step, side === "low" ? "up" : "down"),
  );
  const action = outcomes.find(({ name }) => name.startsWith("action"));
  if (!action) return questions;
  const middle = series.steps.length >> 1;
  const taken = series.outcomes.find(({ name }) => name === action.name)?.values[middle] ?? action.low;
  const roomier = taken < (action.low + action.high) / 2 ? "up" : "down";
  return [...questions, along(action.name, middle, action.categorical ? "change" : roomier)];
}

function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
