// The other agents of a team, as a simulator needs them: the moves that they made, and the policies that made them.

import { ElsewiseError } from "@elsewise/client";
import { ARRAYS, type Columns, layoutOf } from "@elsewise/gym";
import type { Witness } from "../agent/witness.ts";
import { PolicyChoice } from "../run/policy-choice.ts";
import type { RunReader } from "../run/reader.ts";
import { type Part, Team, type Turn } from "../run/team.ts";
import { choicesOf, rowsOf } from "./actions.ts";
import type { SimulatorSource } from "./copy.ts";
import { type Episode, Episodes } from "./episodes.ts";
import { playerOf, type Playing } from "./player.ts";
import { canStart } from "./starts.ts";

/** A worker's question about another agent's move. */
interface Asking {
  agent: string;
  /** How many moves that agent has made, and whether this is the first of the rollout that is not the recorded one. */
  time: number;
  joins: boolean;
  observations: Columns;
  mask: Uint8Array | null;
}

export const TEAM_LIMITS =
  "A team's episode needs the moves of all agents, and a game whose chance comes from the seed of its reset, " +
  "or from np_random if it had none";

export class Teammates {
  readonly team: Team;
  private readonly offered: SimulatorSource["offered"];
  private readonly episodes = new Map<RunReader, Episodes>();
  private readonly stored = new Map<string, Promise<Witness>>();

  constructor(reader: RunReader, { offered }: SimulatorSource) {
    [this.team, this.offered] = [new Team(reader), offered];
  }

  /** One agent's episode, with what a worker needs to play the others. */
  async seated(episode: Episode, { game, agent }: Turn): Promise<Episode> {
    const parts = await this.team.partsIn(game);
    const moves: [string, number[][]][] = [];
    for (const part of parts) {
      const { action_space } = part.reader.spec;
      const actions = action_space ? rowsOf((await this.episodeOf(part)).actions, layoutOf(action_space).size) : [];
      moves.push([part.agent, actions.map((action) => [...action])]);
    }
    // Many games have no chance in them, and so no generator. The replay shows whether this is one.
    const known = canStart(episode.start) ? episode.start : { seed: 0, options: episode.start?.options };
    const start = { ...known, seat: { agent, moves: Object.fromEntries(moves) } };
    return { ...episode, start, others: () => this.playing(parts) };
  }

  episodeOf({ reader, episode }: Part): Promise<Episode> {
    const episodes = this.episodes.get(reader) ?? new Episodes(reader);
    this.episodes.set(reader, episodes);
    return episodes.get(episode);
  }

  /** The nearest to the policy that played this part. */
  async witnessOf(part: Part): Promise<Witness> {
    const { folder, layout } = part.reader;
    const [offer, kept] = [this.offered?.(part.run), await part.reader.policies()];
    const versions = typeof offer?.version === "number" ? [...kept, offer.version] : kept;
    const version = await new PolicyChoice(folder).nearest(versions, (await this.episodeOf(part)).policy);
    if (version === undefined) throw noPolicy(part.agent, `its run, "${part.run}", keeps none`);
    if (offer && !kept.includes(version)) return offer;
    const { storedWitness } = await import("../agent/onnx/witness.ts");
    const key = `${version} ${part.run}`;
    const witness = this.stored.get(key) ?? storedWitness(folder, layout, version);
    this.stored.set(key, witness);
    witness.catch(() => this.stored.delete(key));
    return witness;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.stored.values()].map(async (witness) => (await witness).close?.()));
  }

  /** Answers one worker, whose rollouts follow one another. */
  private playing(parts: Part[]): (asking: unknown) => Promise<Float64Array> {
    const playing = new Map<string, Playing>();
    const witnesses = new Map<string, Witness>();
    return async (asking) => {
      const { agent, time, joins, observations, mask } = asking as Asking;
      const part = parts.find((one) => one.agent === agent);
      if (!part?.reader.spec.action_space) throw noPolicy(agent, "no run of the team has its moves in this game");
      const { layout } = part.reader;
      if (joins) {
        const witness = witnesses.get(agent) ?? (await this.witnessOf(part));
        const choices = choicesOf(part.reader.spec.action_space);
        witnesses.set(agent, witness);
        playing.set(agent, playerOf(witness, layout).join(await this.episodeOf(part), time, choices));
      }
      const typed = layout.leaves.map(({ dtype }, i) => new ARRAYS[dtype](observations[i]));
      return (playing.get(agent) as Playing)(typed, 1, mask ?? undefined);
    };
  }
}

function noPolicy(agent: string, why: string): ElsewiseError {
  return new ElsewiseError("bad_input", `the game cannot be played on without the policy of ${agent}: ${why}`);
}
