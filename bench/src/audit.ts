// `audit` and `compare` on agents with a planted flaw: how well the first rule matches it, and how long they take.
// AUDIT_SEEDS is how many flaws each world gets. The default is one, and ten take about twenty minutes.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Figure } from "./figure.ts";
import { inTemporaryFolder } from "./serving/process.ts";
import { elsewise, milliseconds, python } from "./timing.ts";
import { enterWorlds, recordWorld } from "./worlds.ts";

/** The search's settings were chosen on lower seeds. */
const FIRST_SEED = 11;

interface Score {
  f1: number;
  seconds: number;
}

interface Flawed {
  audit(workers: number): Promise<Score>;
  compare(): Promise<Score>;
}

export async function run(): Promise<Figure[]> {
  if (!enterWorlds("audits")) return [];
  const count = Number(process.env.AUDIT_SEEDS ?? 1);
  const figures: Figure[] = [];
  for (const world of ["lander", "hopper"]) {
    const scores = { audit: [] as Score[], compare: [] as Score[] };
    for (let seed = FIRST_SEED; seed < FIRST_SEED + count; seed++) {
      await inTemporaryFolder(async (folder) => {
        const flawed = await planted(world, seed, folder);
        scores.audit.push(await flawed.audit(1));
        scores.compare.push(await flawed.compare());
        if (world === "lander" && seed === FIRST_SEED) figures.push(...(await speedsOf(flawed, scores.audit[0])));
      });
    }
    for (const [command, all] of Object.entries(scores)) {
      const mean = (key: keyof Score): number => all.reduce((sum, score) => sum + score[key], 0) / count;
      figures.push(
        { name: `${world}, ${command}: mean F1 of ${count}`, value: mean("f1"), unit: "", higherIsBetter: true },
        { name: `${world}, ${command}: mean time`, value: mean("seconds"), unit: "s" },
      );
    }
  }
  return figures;
}

async function speedsOf(flawed: Flawed, { seconds }: Score): Promise<Figure[]> {
  const recording = await inTemporaryFolder((folder) => milliseconds(() => python(["-m", "record", "lander", folder])));
  const shared = await flawed.audit(2);
  return [
    { name: "lander, audit: time", value: (1000 * seconds) / recording, unit: "× recording it" },
    { name: "lander, audit on two workers", value: shared.seconds, unit: "s", peer: { name: "one", value: seconds } },
  ];
}

async function planted(world: string, seed: number, folder: string): Promise<Flawed> {
  const at = (file: string): string => join(folder, file);
  const env = await recordWorld(world, folder, "--flaw", `${seed}`);
  const agent = ["--agent", at("agent.onnx")];
  const scored = async (command: string, ...options: string[]): Promise<Score> => {
    const time = await milliseconds(async () => {
      const { stdout } = await elsewise(command, at("run"), ...agent, "--env", env, "--json", ...options);
      await writeFile(at("findings.jsonl"), stdout);
    });
    const { stdout } = await python(["-m", "judge", "findings", folder, at("findings.jsonl")]);
    return { f1: JSON.parse(stdout).f1, seconds: time / 1000 };
  };
  return {
    audit: (workers) => scored("audit", "--workers", `${workers}`),
    compare: () => scored("compare", "--against", at("sound.onnx")),
  };
}
