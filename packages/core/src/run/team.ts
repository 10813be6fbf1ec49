// A team's runs: those side by side whose specs name the same team. Each step says which turn of which game it was.

import { basename, dirname, join, resolve } from "node:path";
import { ElsewiseError, parse } from "@elsewise/client";
import pLimit from "p-limit";
import * as z from "zod";
import { namesIn } from "./files.ts";
import { readManifest } from "./manifest.ts";
import { RunReader, type StoredSteps } from "./reader.ts";

export interface Turn {
  /** Names the episode that the agents share. */
  game: string;
  /** How often the environment had been stepped in it. Agents that move at once have the same turn. */
  turn: number;
  agent: string;
}

/** One agent's part in one game: an episode of its run. */
export interface Part {
  agent: string;
  run: string;
  reader: RunReader;
  episode: number;
  first: number;
  last: number;
}

const turnSchema = z.tuple([z.string(), z.int().min(0), z.string()]);

export function turnOf({ turns, first }: StoredSteps, row: number): Turn | undefined {
  if (!turns?.[row]) return undefined;
  try {
    const [game, turn, agent] = parse(turnSchema, JSON.parse(turns[row]), "it");
    return { game, turn, agent };
  } catch (cause) {
    throw new ElsewiseError("bad_input", `the turn of step ${first + row} is not [game, turn, agent]`, { cause });
  }
}

/** The step and the turn of each of the agent's moves. */
export async function movesIn({ reader, episode, first, last }: Part): Promise<{ step: number; turn: number }[]> {
  const moves = [];
  for await (const batch of reader.read(first, last + 1, { observations: false })) {
    for (let row = 0; row < batch.count; row++) {
      const turn = batch.episodes[row] === episode ? turnOf(batch, row)?.turn : undefined;
      if (turn !== undefined) moves.push({ step: batch.first + row, turn });
    }
  }
  return moves;
}

export class Team {
  readonly #own: RunReader;
  /** By name. `null` for a run of another team. */
  readonly #runs = new Map<string, Games | null>();
  readonly #oneAtATime = pLimit(1);

  constructor(own: RunReader) {
    this.#own = own;
  }

  /** Of all agents that moved in the game, by name. */
  partsIn(game: string): Promise<Part[]> {
    return this.#oneAtATime(async () => {
      const parts = new Map<string, Part>();
      for (const games of await this.#members()) {
        for (const part of await games.partsIn(game)) parts.set(part.agent, parts.get(part.agent) ?? part);
      }
      return [...parts.values()].sort((a, b) => a.agent.localeCompare(b.agent, "en", { numeric: true }));
    });
  }

  async #members(): Promise<Games[]> {
    const own = resolve(this.#own.folder);
    const members: Games[] = [];
    for (const name of await namesIn(dirname(own))) {
      const folder = join(dirname(own), name);
      // What is not a run yet may become one, so it is looked at again.
      const spec = this.#runs.has(name) ? undefined : await readManifest(folder).catch(() => undefined);
      if (spec)
        this.#runs.set(name, spec.team === this.#own.spec.team ? new Games(await RunReader.open(folder)) : null);
      const games = this.#runs.get(name);
      if (games) members.push(games);
    }
    // A copy of a run has the same games, and the run that was asked about comes before it.
    return members.sort((a, b) => Number(b.run === basename(own)) - Number(a.run === basename(own)));
  }
}

/** The games of one run, as far as it has been read. A run of a shared policy has several parts in each. */
class Games {
  readonly run: string;
  readonly #reader: RunReader;
  readonly #byGame = new Map<string, Part[]>();
  readonly #byEpisode = new Map<number, Part>();
  #scanned = 0;

  constructor(reader: RunReader) {
    [this.#reader, this.run] = [reader, basename(reader.folder)];
  }

  async partsIn(game: string): Promise<Part[]> {
    await this.#reader.refresh();
    for await (const batch of this.#reader.read(this.#scanned, undefined, { observations: false })) {
      for (let row = 0; row < batch.count; row++) {
        const known = this.#byEpisode.get(batch.episodes[row]);
        if (known) known.last = batch.first + row;
        else this.#add(batch, row);
      }
      this.#scanned = batch.first + batch.count;
    }
    return this.#byGame.get(game) ?? [];
  }

  #add(batch: StoredSteps, row: number): void {
    const turn = turnOf(batch, row);
    if (!turn) return;
    const [step, episode] = [batch.first + row, batch.episodes[row]];
    const part = { agent: turn.agent, run: this.run, reader: this.#reader, episode, first: step, last: step };
    this.#byEpisode.set(episode, part);
    this.#byGame.set(turn.game, [...(this.#byGame.get(turn.game) ?? []), part]);
  }
}
