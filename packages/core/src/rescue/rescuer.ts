// Answers questions about a run's episodes. It needs a simulator and an agent, but no model.

import {
  adapterFor,
  type AdapterOptions,
  ElsewiseError,
  type Futures,
  parse,
  type Playable,
  type RescueAnswer,
  type RescueQuery,
  rescueQuerySchema,
  type VideoFormat,
  withNames,
} from "@elsewise/client";
import { type Layout, layoutOf } from "@elsewise/gym";
import pLimit, { type LimitFunction } from "p-limit";
import { batched, type BatchedAdapter } from "../adapters/batched.ts";
import { checkWitness, storedWitness } from "../agent/onnx/witness.ts";
import type { Witness } from "../agent/witness.ts";
import { PolicyChoice } from "../run/policy-choice.ts";
import { type Player, playerOf } from "../simulator/player.ts";
import type { Simulator } from "../simulator/simulator.ts";
import { type FilmOptions, futuresOf } from "./futures.ts";
import { rescue } from "./rescue.ts";
import { inSeatOf, rescueTeam } from "./team.ts";

export interface RescuerOptions extends AdapterOptions {
  /** The run's simulator, if the user named or offers one. The caller closes it. */
  simulator?: () => Promise<Simulator> | undefined;
  /** An agent from outside the run, or a producer that answers for its own policy. */
  witness?: () => Witness | undefined;
}

export interface VideoOptions extends FilmOptions {
  /** Draws in place of the adapter, where the simulator does not. */
  drawing?(layout: Layout): BatchedAdapter["draw"];
}

/** A video is watched in a chat or a slide, so it has fewer frames than the viewer. */
const VIDEO_FRAMES = 100;

export class Rescuer {
  private readonly options: RescuerOptions;
  private readonly stored = new Map<number, Promise<Witness>>();
  /** More at once than there are workers would only push each other's kept points out. */
  private readonly limit: LimitFunction = pLimit(1);

  constructor(options: RescuerOptions) {
    this.options = options;
  }

  /** Throws an `ElsewiseError` for a query that makes no sense, and for a simulator that fails. */
  async rescue(query: RescueQuery, { signal }: { signal?: AbortSignal } = {}): Promise<RescueAnswer> {
    const parsed = parse(rescueQuerySchema, query, "the query");
    const simulator = await this.simulatorFor("a rescue");
    const { limit } = this;
    limit.concurrency = simulator.workers;
    return limit(async () => {
      signal?.throwIfAborted();
      const witness = await this.witnessFor(simulator, parsed);
      const { spec, layout } = simulator.episodes.reader;
      const [player, { teammates }] = [playerOf(witness, layout), simulator];
      const options = {
        actionSpace: withNames(spec, adapterFor(spec, this.options)).action_space,
        version: witness.version,
        share: () => Math.max(1, Math.floor(simulator.workers / limit.activeCount)),
        signal,
      };
      if (teammates) return rescueTeam(simulator, teammates, player, parsed, options);
      return rescue(simulator, player, parsed, options);
    });
  }

  /** Plays both futures of a rescue, or of a counterfactual that has consequences. */
  async futures(answer: Playable, options: FilmOptions = {}): Promise<Futures> {
    const simulator = await this.simulatorFor("playing the futures");
    const policy = answer.policy_version ?? undefined;
    const playerAt = async (episode: number): Promise<Player> =>
      playerOf(await this.witnessFor(simulator, { episode, policy }), simulator.layout);
    return inSeatOf(simulator, answer, async (seat) => {
      const futures = await futuresOf(seat, playerAt, answer, options);
      if (futures.films[0].images || seat.layout.size === simulator.layout.size) return futures;
      const why = futures.undrawn ?? "the simulator does not draw";
      throw new ElsewiseError("bad_input", `what ${answer.team?.agent} sees cannot be shown in this run, and ${why}`);
    });
  }

  /** The same, as the bytes of an animated image. */
  async video(answer: Playable, format: VideoFormat = "gif", options: VideoOptions = {}): Promise<Uint8Array> {
    const { spec, layout } = (await this.simulatorFor("a video")).episodes.reader;
    const [futures, { videoOf }] = await Promise.all([
      this.futures(answer, { frames: VIDEO_FRAMES, ...options }),
      import("./video.ts"),
    ]);
    const adapter = adapterFor(spec, this.options);
    const named = layoutOf(withNames(spec, adapter).observation_space);
    const draw = options.drawing?.(layout) ?? batched(adapter, named).draw;
    return videoOf(futures, answer, { format, layout: named, draw });
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.stored.values()].map(async (witness) => (await witness).close?.()));
  }

  private async simulatorFor(what: string): Promise<Simulator> {
    const simulator = await this.options.simulator?.();
    if (simulator) return simulator;
    throw new ElsewiseError("bad_input", `${what} needs the simulator: name it with --env ID, or env= in Python`);
  }

  /** The version that was asked for, else an agent from outside the run, else the nearest to the one that played. */
  private async witnessFor({ episodes }: Simulator, query: Pick<RescueQuery, "episode" | "policy">): Promise<Witness> {
    const { folder, layout } = episodes.reader;
    const given = this.options.witness?.();
    if (given?.version === null && query.policy === undefined) {
      await checkWitness(folder, given);
      return given;
    }
    const wanted = query.policy ?? (await episodes.get(query.episode)).policy;
    const kept = await episodes.reader.policies();
    const versions = typeof given?.version === "number" ? [...kept, given.version] : kept;
    const version = query.policy ?? (await new PolicyChoice(folder).nearest(versions, wanted));
    if (version === undefined) {
      throw new ElsewiseError(
        "bad_input",
        "a rescue needs the agent, and the run keeps none: name it with --agent FILE",
      );
    }
    if (given?.version === version && !kept.includes(version)) return given;
    const witness = this.stored.get(version) ?? storedWitness(folder, layout, version);
    this.stored.set(version, witness);
    witness.catch(() => this.stored.delete(version));
    return witness;
  }
}
