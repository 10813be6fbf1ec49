// Which run a producer writes to. It is its agent's own, the one that it resumes, or a new one.

import type { AgentIdentity, ClientMessage } from "@elsewise/client";
import { namesIn } from "../run/files.ts";
import { readTrail, resumption } from "../run/fingerprints.ts";
import { namesakesOf, numbered } from "../run/namesakes.ts";
import { listSegments, readLedger } from "../run/segments.ts";
import { Versions } from "../run/versions.ts";
import type { Catalogue } from "./catalogue.ts";
import { checkAgreement } from "./conflict.ts";
import type { Run } from "./run.ts";

type Opening = ClientMessage<"open">;

export class Placement {
  readonly #folder: string;
  readonly #catalogue: Catalogue;
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(folder: string, catalogue: Catalogue) {
    this.#folder = folder;
    this.#catalogue = catalogue;
  }

  /** Producers that ask for one name take turns, so that each sees where the last one went. */
  place<T>(opening: Opening, enter: (run: Run, agent?: AgentIdentity) => Promise<T>): Promise<T> {
    const placing = Promise.resolve(this.#turns.get(opening.run)).then(async () => {
      const agent = (await this.#isUnnamed(opening)) ? undefined : opening.agent;
      const name = agent ? await this.#choose(opening, agent) : opening.run;
      return this.#catalogue.use(name, (run) => enter(run, agent));
    });
    const turn: Promise<unknown> = placing
      .catch(() => undefined)
      .then(() => this.#turns.get(opening.run) === turn && this.#turns.delete(opening.run));
    this.#turns.set(opening.run, turn);
    return placing;
  }

  /** The rest of a spool whose producer began the run without naming an agent belongs with its start. */
  async #isUnnamed({ run: name, producer, agent }: Opening): Promise<boolean> {
    const run = agent && (await this.#look(name));
    if (!run?.spec) return !agent;
    const versions = await Versions.read(run.folder);
    if (versions.name !== undefined || versions.has(agent?.id ?? "")) return false;
    if (run.producerList.unfinished.has(producer)) return true;
    const { producers } = await readLedger(run.folder, (await listSegments(run.folder)).segments);
    return producers.has(producer);
  }

  async #choose({ run: name, spec }: Opening, { id, resumes, fingerprint }: AgentIdentity): Promise<string> {
    const taken = new Set(await namesIn(this.#folder));
    const namesakes = await this.#namesakes(name, taken);
    const own = namesakes.find(({ versions }) => versions.has(id));
    const original = namesakes.find(({ versions }) => typeof resumes === "string" && versions.has(resumes));
    const known = (own ?? original ?? (resumes === true ? namesakes.at(0) : undefined))?.run;
    if (known) return known.name;

    const named = await this.#look(name);
    if (named.spec && spec) checkAgreement(name, named.spec, spec);
    const resumed = fingerprint && (await nearest(namesakes, fingerprint));
    if (resumed) return resumed.name;
    const isUnused = named.steps + named.policies.length + named.producers.size === 0 && !named.problems.reading;
    if (isUnused && (await Versions.read(named.folder)).agents.length === 0) return name;
    for (let number = 2; ; number++) {
      const next = numbered(name, number);
      if (!taken.has(next) && !this.#turns.has(next)) return next;
    }
  }

  /** The runs of all agents that asked for this name. The one that was written to last comes first. */
  async #namesakes(name: string, taken: Set<string>): Promise<{ run: Run; versions: Versions }[]> {
    const found = [];
    for (const other of [...(taken.has(name) ? [name] : []), ...(await namesakesOf(this.#folder, name))]) {
      const run = await this.#look(other);
      found.push({ run, versions: await Versions.read(run.folder) });
    }
    return found.sort((a, b) => b.run.updated - a.run.updated);
  }

  #look(name: string): Promise<Run> {
    return this.#catalogue.use(name, (run) => run.look().then(() => run));
  }
}

async function nearest(namesakes: { run: Run }[], fingerprint: number[]): Promise<Run | undefined> {
  let best: { run?: Run; distance: number } = { distance: Infinity };
  for (const { run } of namesakes) {
    const trail = run.trail ?? (await readTrail(run.folder));
    const distance = resumption(trail, fingerprint, run.producers.size > 0) ?? Infinity;
    if (distance < best.distance) best = { run, distance };
  }
  return best.run;
}
