// The clock, and the programs that benchmarks run.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { COMMAND } from "./serving/process.ts";

export type Printed = { stdout: string; stderr: string };

const execute = promisify(execFile);

export function elsewise(...args: string[]): Promise<Printed> {
  return execute(process.execPath, [COMMAND, ...args], { maxBuffer: 2 ** 29 });
}

export function python(args: string[], env: Record<string, string> = {}): Promise<Printed> {
  return execute(process.env.BENCH_PYTHON ?? "python3", args, { env: { ...process.env, ...env }, maxBuffer: 2 ** 29 });
}

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function percentile(values: number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

/** The median milliseconds of doing the work for one item at a time. */
export async function medianOf<T>(items: readonly T[], work: (item: T) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (const item of items) times.push(await milliseconds(() => work(item)));
  return percentile(times, 50);
}
