// Answers questions about a run's episodes. It needs a simulator and an agent, but no model.

import {
  adapterFor,
  type AdapterOptions,
  ElsewiseError,
  parse,
  type RescueAnswer,
  type RescueQuery,
  rescueQuerySchema,
  withNames,
} from "@elsewise/client";
import pLimit, { type LimitFunction } from "p-limit";
import { checkWitness, storedWitness } from "../agent/onnx/witness.ts";
import type { Witness } from "../agent/witness.ts";
import { PolicyChoice } from "../run/policy-choice.ts";
import { playerOf } from "../simulator/player.ts";
import type { Simulator } from "../simulator/simulator.ts";
import { rescue } from "./rescue.ts";
import { rescueTeam } from "./team.ts";

export interface RescuerOptions extends AdapterOptions {
  /** The run's simulator, if the user named or offers one. The caller closes it. */
  simulator?: () => Promise<Simulator> | undefined;
  /** An agent from outside the run, or a producer that answers for its own policy. */
  witness?: () => Witness | undefined;
}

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
    const simulator = await this.options.simulator?.();
    if (!simulator) {
      throw new ElsewiseError("bad_input", "a rescue needs the simulator: name it with --env ID, or env= in Python");
    }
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

  async close(): Promise<void> {
    await Promise.allSettled([...this.stored.values()].map(async (witness) => (await witness).close?.()));
  }

  /** The version that was asked for, else an agent from outside the run, else the nearest to the one that played. */
  private async witnessFor({ episodes }: Simulator, query: RescueQuery): Promise<Witness> {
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
