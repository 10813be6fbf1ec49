// `elsewise evaluate`: compares the methods on a run, by the paper's protocol.

import { access, constants, writeFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { type Device, sayDevice } from "@elsewise/engine/devices";
import { wrap } from "@elsewise/gym/picture";
import { type Command, InvalidArgumentError } from "commander";
import { type AdapterFlags, adaptersOf, withAdapter } from "../adapters.ts";
import { type AgentFlags, agentFor, withAgentFlags } from "../agent.ts";
import { withDevice } from "../device.ts";
import { whole } from "../options.ts";
import { plain } from "../terminal/plain.ts";
import { progressBar } from "../terminal/progress.ts";
import { tableText } from "../terminal/table.ts";

interface Options extends AdapterFlags, AgentFlags {
  agent?: string;
  device: Device;
  perGoal: number;
  seed: number;
  json?: boolean;
  report?: string;
}

const MOST_PER_GOAL = 1000;
const LINE_LENGTH = 100;

export function register(program: Command): void {
  withAdapter(withDevice(withAgentFlags(program.command("evaluate"))))
    .description("compare the methods on a trained run")
    .argument("<run>", "the run's folder")
    .option("--agent <file>", "an ONNX agent that judges the answers (default: the policy that the run keeps)")
    .option("--per-goal <n>", "queries for each outcome and direction", perGoal, 100)
    .option("--seed <n>", "the same seed gives the same results", whole, 0)
    .option("--json", "print the results as JSON")
    .option("--report <file>", "also write the tables and figures as one HTML page")
    .action(compare);
}

function perGoal(text: string): number {
  const count = whole(text);
  if (count < 1 || count > MOST_PER_GOAL) throw new InvalidArgumentError(`It must be from 1 to ${MOST_PER_GOAL}.`);
  return count;
}

async function compare(run: string, { agent: file, json, report, adapter, ...options }: Options): Promise<void> {
  // A slip in the report's name should cost neither the wait nor some other file.
  if (report !== undefined) {
    if (!/\.html?$/i.test(report)) throw new Error(`the report's name must end in .html (got ${report})`);
    await access(dirname(report), constants.W_OK).catch(({ code }: NodeJS.ErrnoException) => {
      throw new Error(`cannot write the report in ${dirname(report)} (${code})`);
    });
  }
  const { evaluate, reportOf, sectionsOf, summaryOf } = await import("@elsewise/core/evaluate");
  const agent = file === undefined ? undefined : await agentFor(run, file, options);
  const bar = progressBar("evaluating");
  const evaluation = await evaluate(run, {
    ...options,
    agent,
    ...(await adaptersOf(run, { adapter })),
    onProgress: bar.update,
    onDevice: sayDevice,
  }).finally(bar.clear);

  const wrapped = (text: string): string => wrap(plain(text), LINE_LENGTH).join("\n");
  const sections = sectionsOf(evaluation).map(({ title, note, rows }) =>
    [title, wrapped(note), ...(rows.length > 0 ? ["", tableText(rows)] : [])].join("\n"),
  );
  console.log(json ? JSON.stringify(evaluation) : [wrapped(summaryOf(evaluation)), ...sections].join("\n\n"));
  if (report !== undefined) await writeFile(report, reportOf(evaluation, basename(resolve(run))));
}
