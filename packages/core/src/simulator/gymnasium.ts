// A Gymnasium environment as a simulator, in Python workers.

import { parse, spaceSchema } from "@elsewise/client";
import { ARRAYS, type Columns, type Layout, type Space } from "@elsewise/gym";
import { choicesOf } from "./actions.ts";
import type { Copy, Job, Played, SimulatorSource } from "./copy.ts";
import type { Message } from "./messages.ts";
import type { Playing } from "./player.ts";
import { START_TIMEOUT_MS, timeoutMs } from "./timeouts.ts";
import { type Connect, localWorker } from "./worker-process.ts";
import { Worker } from "./worker.ts";

export interface GymnasiumOptions {
  /** For `gymnasium.make`. */
  options?: Record<string, unknown>;
  /** Where the workers run. The default is on this machine. */
  connect?: Connect;
}

interface Opened {
  shapes: number[][];
  action_space: unknown;
  settable: boolean;
}

/** `id` is anything that `gymnasium.make` takes. */
export function gymnasium(id: string, { options, connect = localWorker }: GymnasiumOptions = {}): SimulatorSource {
  return {
    name: id,
    async open({ layout, draws, actionSpace, agent, scored }) {
      const worker = new Worker(id, connect);
      const shape = layout.leaves[0].name === "" ? layout.leaves[0].shape : undefined;
      const open = {
        type: "open",
        env: id,
        shape,
        agent,
        scored,
        bounds: actionSpace && boundsOf(actionSpace),
        options: { ...options, ...(draws && { render_mode: "rgb_array" }) },
      };
      try {
        return copyOf(worker, layout, await worker.request<Opened>(open, { timeoutMs: timeoutMs(START_TIMEOUT_MS) }));
      } catch (error) {
        await worker.close();
        throw error;
      }
    },
  };
}

/** Of continuous actions, where all are known. */
function boundsOf(space: Space): { low: number[]; high: number[] } | undefined {
  const choices = choicesOf(space);
  if (choices.factors) return undefined;
  const [low, high] = [Array.from(choices.low), Array.from(choices.high)];
  return [...low, ...high].every((bound) => Math.abs(bound) < 1e30) ? { low, high } : undefined;
}

function copyOf(worker: Worker, layout: Layout, opened: Opened): Copy {
  const actionSpace = parse(spaceSchema, opened.action_space, "the simulator's action space");
  const choices = choicesOf(actionSpace);
  /** The worker's number for each agent that it holds, or -1 for one that it cannot run. */
  const agents = new WeakMap<Uint8Array, number>();
  let [loads, held] = [0, [] as number[]];
  const typed = (columns: Columns): Columns =>
    layout.leaves.map(({ dtype }, i) =>
      columns[i] instanceof ARRAYS[dtype] ? columns[i] : new ARRAYS[dtype](columns[i] ?? []),
    );
  const sent = ({ agent, ...job }: Job, id: number): object => ({
    ...job,
    id,
    agent: agent instanceof Uint8Array ? agents.get(agent) : agent && "ask",
  });

  const copy: Copy = {
    ...{ shapes: opened.shapes, actionSpace, canSetState: opened.settable, canDraw: true, restore: "replay" },
    get isGone() {
      return worker.isGone;
    },
    async load(onnx) {
      const known = agents.get(onnx);
      if (known !== undefined && (known < 0 || held.includes(known))) return known >= 0;
      const load = { type: "load", agent: loads++, onnx };
      ({ held } = await worker.request<{ held: number[] }>(load, { timeoutMs: timeoutMs(START_TIMEOUT_MS) }));
      agents.set(onnx, held.includes(load.agent) ? load.agent : -1);
      return held.includes(load.agent);
    },
    async play({ number, start, actions, masked, others }, jobs, signal) {
      const another = others?.();
      const act = (asking: Message): Promise<Float64Array> => {
        if (another && "agent" in asking) return another(asking);
        const playing = jobs[asking.job as number].agent as Playing;
        return playing(typed(asking.observations as Columns), 1, (asking.mask as Uint8Array) ?? undefined);
      };
      const play = { type: "play", episode: number, start, actions, masked, choices, jobs: jobs.map(sent) };
      const { results, restore } = await worker.request<{ results: Played[]; restore: Copy["restore"] }>(play, {
        act,
        signal,
      });
      copy.restore = restore;
      return results.map((played) => ({ ...played, observations: typed(played.observations) }));
    },
    close: () => worker.close(),
  };
  return copy;
}
