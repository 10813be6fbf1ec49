// `pnpm bench [NAME...]`: runs the benchmarks one after another, and prints a Markdown table for each.

import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import type { Figure } from "./figure.ts";

const ALL = [
  "headline",
  "cases",
  "rescue",
  "rewind",
  "audit",
  "settings",
  "scale",
  "nearest",
  "step",
  "intake",
  "latency",
  "import",
  "atari",
  "overhead",
  "python",
  "viewer",
  "sc2",
  "demo",
];
const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const names = process.argv.length > 2 ? process.argv.slice(2) : ALL;
const unknown = names.find((name) => !ALL.includes(name));
if (unknown) {
  console.error(`error: unknown benchmark "${unknown}": choose from ${ALL.join(", ")}`);
  process.exit(1);
}

process.env.BENCH_PYTHON ??= installPeers();
process.env.OMP_NUM_THREADS = process.env.OPENBLAS_NUM_THREADS = "1";
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of names) {
  const { run }: { run(): Promise<Figure[]> } = await import(`./${name}.js`);
  const rows = (await run()).map(rowOf);
  console.log(`\n## ${name}\n\n| Work | Elsewise | Peer | Times as good |\n|---|---|---|---|\n${rows.join("\n")}`);
}

function installPeers(): string {
  const python = `${ROOT}.cache/bench/bin/python`;
  const call = (file: string, ...args: string[]): unknown => execFileSync(file, args, { cwd: ROOT, stdio: [0, 2, 2] });
  call("python3", "-m", "venv", ".cache/bench");
  call(python, "-m", "pip", "install", "--quiet", "--requirement", "bench/requirements.txt");
  // NICE pins releases of NumPy and pandas that are older than it needs.
  call(python, "-m", "pip", "install", "--quiet", "--no-deps", "NICEx");
  return python;
}

function rowOf({ name, value, unit, peer, higherIsBetter }: Figure): string {
  const round = (number: number): string => number.toLocaleString("en", { maximumSignificantDigits: 3 });
  const ratio = peer && round(higherIsBetter ? value / peer.value : peer.value / value);
  const cells = [name, `${round(value)} ${unit}`, peer && `${round(peer.value)} (${peer.name})`, ratio];
  return `| ${cells.join(" | ")} |`;
}
