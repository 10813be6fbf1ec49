// RUN/agents.jsonl: which agents wrote to a run, and which of the run's policy versions stands for each of theirs.
//
// Every agent counts its versions by itself, perhaps with no server in reach. The run gives each a stretch of its own
// numbers, so one version never names two policies, in whatever order steps and spools arrive.

import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import * as z from "zod";
import { codeOf, explainWriteError, syncFolder } from "./files.ts";

export const AGENTS = "agents.jsonl";
/** The agent of all producers that name none. They number their versions as the run does. */
export const UNNAMED = "";
const LAST_VERSION = 2 ** 32 - 1;

/** From the agent's version `own` on, its versions are the run's from `version` on, until the next stretch begins. */
const stretchSchema = z.object({ agent: z.string(), own: z.int(), version: z.int() });
const lineSchema = z.union([stretchSchema, z.object({ agent: z.string() }), z.object({ name: z.string() })]);
type Stretch = z.infer<typeof stretchSchema>;
type Line = z.infer<typeof lineSchema>;

export class Versions {
  /** The name that the run's first agent asked for. It differs from the folder's if that name was taken. */
  name?: string;
  /** The highest version that the run has used, or −1. */
  highest = -1;
  readonly #folder: string;
  readonly #stretches: Stretch[] = [];
  /** For each agent, the positions of its stretches, in the order of its own versions. */
  readonly #agents = new Map<string, number[]>();
  readonly #unsaved: Line[] = [];
  #saving: Promise<unknown> = Promise.resolve();

  static async read(folder: string): Promise<Versions> {
    const versions = new Versions(folder);
    const text = await readFile(join(folder, AGENTS), "utf8").catch((error) =>
      ["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "") ? "" : Promise.reject(error),
    );
    for (const line of text.split("\n")) {
      try {
        versions.#take(lineSchema.parse(JSON.parse(line)));
      } catch {
        // A killed writer leaves half a line, on which nothing that was stored depends.
      }
    }
    return versions;
  }

  private constructor(folder: string) {
    this.#folder = folder;
  }

  get agents(): string[] {
    return [...this.#agents.keys()];
  }

  has(agent: string): boolean {
    return this.#agents.has(agent);
  }

  /** `name` is kept if the agent is the run's first. */
  enter(agent: string, name?: string): void {
    if (name !== undefined && this.#agents.size === 0 && this.name === undefined) this.#add({ name });
    if (!this.has(agent)) this.#add({ agent });
  }

  /** The run's version for one of an agent's. It never changes. Call `save` before storing anything under it. */
  assign(agent: string, own: number): number {
    const version = this.find(agent, own) ?? this.#begin(agent, own);
    if (version > LAST_VERSION)
      throw new ElsewiseError("bad_input", `a run has no policy version above ${LAST_VERSION}`);
    this.highest = Math.max(this.highest, version);
    return version;
  }

  /** The same, if the agent already has a stretch that holds it. */
  find(agent: string, own: number): number | undefined {
    if (this.#stretches.length === 0) return agent === UNNAMED ? own : undefined;
    const at = this.#agents.get(agent)?.findLast((position) => this.#stretches[position].own <= own);
    if (at === undefined) return undefined;
    const version = this.#stretches[at].version + own - this.#stretches[at].own;
    return version < (this.#stretches[at + 1]?.version ?? Infinity) ? version : undefined;
  }

  agentOf(version: number): string {
    return this.#stretches.findLast((stretch) => stretch.version <= version)?.agent ?? UNNAMED;
  }

  /** Resolves once everything so far is on disk. What fails is tried again by the next call. */
  save(): Promise<void> {
    const saving = this.#saving.then(() => this.#append());
    this.#saving = saving.catch(() => undefined);
    return saving;
  }

  #begin(agent: string, own: number): number {
    const next = this.highest + 1;
    if (this.#stretches.length === 0 && next > 0) this.#add({ agent: UNNAMED, own: 0, version: 0 });
    // An agent that counts on from the run's versions keeps its numbers. One that starts again is moved up whole.
    if (this.#agents.get(agent)?.length) this.#add({ agent, own, version: Math.max(own, next) });
    else this.#add({ agent, own: own >= next ? next : 0, version: next });
    return this.find(agent, own) as number;
  }

  #add(line: Line): void {
    this.#take(line);
    this.#unsaved.push(line);
  }

  #take(line: Line): void {
    if ("name" in line) return void (this.name = line.name);
    const positions = this.#agents.get(line.agent) ?? [];
    this.#agents.set(line.agent, positions);
    // A line is written twice if its first write seemed to fail.
    if (!("version" in line) || line.version <= (this.#stretches.at(-1)?.version ?? -1)) return;
    const after = positions.findLastIndex((position) => this.#stretches[position].own <= line.own);
    positions.splice(after + 1, 0, this.#stretches.push(line) - 1);
    this.highest = Math.max(this.highest, line.version);
  }

  async #append(): Promise<void> {
    const lines = [...this.#unsaved];
    if (lines.length === 0) return;
    const path = join(this.#folder, AGENTS);
    try {
      const file = await open(path, "a+");
      try {
        const { size } = await file.stat();
        const { buffer } = await file.read(Buffer.alloc(1), 0, 1, Math.max(0, size - 1));
        const isTorn = size > 0 && buffer.toString() !== "\n";
        await file.writeFile((isTorn ? "\n" : "") + lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
        await file.datasync();
        if (size === 0) await syncFolder(this.#folder);
      } finally {
        await file.close();
      }
    } catch (error) {
      throw explainWriteError(error, path);
    }
    this.#unsaved.splice(0, lines.length);
  }
}
