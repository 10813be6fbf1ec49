// A study's responses, and their summary for each condition.

import { basename } from "node:path";
import type { ConditionResult, Estimate, StudyCondition, StudyInfo, ViewReplies } from "@elsewise/client";
import Papa from "papaparse";
import type { Participant, StudyFolder } from "./folder.ts";
import { conditionKey, conditionsOf, scriptOf, type Trial } from "./script.ts";

interface Submission {
  number: number;
  condition: StudyCondition;
  answers: (Participant["responses"][number] & { trial: Trial; correct: boolean })[];
  finished: boolean;
  included: boolean;
}

const COLUMNS =
  "run participant wording names decisions task included screen part kind step decision explanation helpfulness choice confidence correct ms time".split(
    " ",
  );

export async function infoOf(folder: StudyFolder): Promise<StudyInfo> {
  const { id, created, closed, design } = folder.study;
  return { id, created, closed, design, results: resultsOf(folder, await submissionsOf(folder)) };
}

export async function csvOf(folder: StudyFolder): Promise<ViewReplies["study_csv"]> {
  const submissions = await submissionsOf(folder);
  const [run, { task }] = [basename(folder.run), folder.study.design];
  const responses = submissions.flatMap(({ number, condition, answers, included }) =>
    answers.map(({ screen, trial, rating, choice, correct, ms, at }) => ({
      run,
      participant: number,
      ...condition,
      task,
      included,
      screen,
      part: trial.part,
      kind: trial.use,
      step: trial.step,
      decision: trial.decision ?? trial.choices?.[trial.right.choice ?? NaN],
      explanation: trial.text,
      [trial.part === "rate" ? "helpfulness" : "confidence"]: rating,
      choice: trial.choices?.[choice ?? NaN],
      correct: Object.keys(trial.right).length > 0 ? Number(correct) : undefined,
      ms,
      time: new Date(at).toISOString(),
    })),
  );
  const summary = resultsOf(folder, submissions).map(({ accuracy, helpfulness, confidence, ...counts }) => {
    const estimates = Object.entries({ accuracy, helpfulness, confidence }).flatMap(([name, { mean, error }]) =>
      [
        [name, mean],
        [`${name}_se`, error],
      ].map(([column, value]) => [column, Number.isNaN(value) ? "" : value]),
    );
    return { run, task, ...counts, ...Object.fromEntries(estimates) };
  });
  // Papa's own test for a formula passes over text with a line break in it.
  const options = { escapeFormulae: /^[=+\-@\t\r]/ };
  return {
    responses: Papa.unparse({ fields: COLUMNS, data: responses }, options),
    summary: Papa.unparse(summary, options),
  };
}

async function submissionsOf(folder: StudyFolder): Promise<Submission[]> {
  const submissions: Submission[] = [];
  for (const id of await folder.participantIds()) {
    const { number, responses } = await folder.participant(id);
    const { condition, trials } = scriptOf(folder.study, number);
    const answers = responses.map((response) => {
      const trial = trials[response.screen];
      const { choice = response.choice, rating = response.rating } = trial.right;
      return { ...response, trial, correct: choice === response.choice && rating === response.rating };
    });
    const finished = answers.length === trials.length;
    const checks = answers.filter(({ trial }) => trial.use === "attention" || trial.use === "memory");
    submissions.push({
      number,
      condition,
      answers,
      finished,
      included: finished && checks.every(({ correct }) => correct),
    });
  }
  return submissions.sort((a, b) => a.number - b.number);
}

function resultsOf({ study }: StudyFolder, submissions: Submission[]): ConditionResult[] {
  return conditionsOf(study.design).map((condition) => {
    const started = submissions.filter((one) => conditionKey(one.condition) === conditionKey(condition));
    const included = started.filter((one) => one.included);
    const over = (part: Trial["part"], measure: "correct" | "rating"): Estimate =>
      estimate(
        included.map(({ answers }) => {
          const cases = answers.filter(({ trial }) => trial.part === part && trial.use === "case");
          return estimate(cases.map((answer) => Number(answer[measure]))).mean;
        }),
      );
    return {
      ...condition,
      started: started.length,
      finished: started.filter((one) => one.finished).length,
      included: included.length,
      accuracy: over("test", "correct"),
      helpfulness: over("rate", "rating"),
      confidence: over("test", "rating"),
    };
  });
}

function estimate(values: number[]): Estimate {
  const n = values.length;
  const mean = values.reduce((sum, value) => sum + value, 0) / n;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, error: n > 1 ? Math.sqrt(squares / (n - 1) / n) : NaN };
}
