// Inputs that are neither observation nor mask. Most exports have a dummy state that nothing depends on.

import { nearlyEqual } from "../difference.ts";
import type { Graph } from "./graph.ts";
import type { Feed } from "./mapping.ts";
import { STATE_NAME } from "./names.ts";
import type { Fed, Network } from "./network.ts";

/** An input that the agent's outputs depend on and, for a recurrent agent, the output that is its next value. */
export interface State {
  input: string;
  output?: string;
}

const STATE_INPUT = /state|recurrent|hidden|memory|^[hc]x?(_?(0|in))?$/i;

/** Of the inputs that are fed zeros, those that matter. `fed` holds a few rows. */
export async function stateOf(network: Network, feeds: Feed[], fed: Fed[], count: number): Promise<State[]> {
  const { graph } = network;
  const seen = feeds.filter(({ from }) => from === "observation").map(({ input }) => input);
  const spare = feeds.filter(({ from }) => from === "zeros").map(({ input }) => input);
  const acting = graph.outputs.filter(
    ({ name, reads, sampled }) => !sampled && !STATE_NAME.test(name) && seen.some((input) => reads.has(input)),
  );
  const states: State[] = [];
  for (const input of spare) {
    const reading = acting.filter(({ reads }) => reads.has(input));
    const names = reading.flatMap(({ name, scores }) => scores?.tensors ?? name);
    if (names.length === 0) continue;
    const output = nextOf(graph, input, states);
    // A gate may hide the state from these rows, but a dummy state never takes in an observation.
    const reads = graph.outputs.find(({ name }) => name === output)?.reads;
    if (STATE_INPUT.test(input) && seen.some((name) => reads?.has(name))) {
      states.push({ input, output });
      continue;
    }
    // An export may add zero times the input, only to keep the exporter from dropping it.
    const other = fed.map((each) =>
      each.input.name === input ? { ...each, values: each.values.map((_, i) => 1 + (i % 3)) } : each,
    );
    const [plain, changed] = await Promise.all(
      [fed, other].map((given) => network.run(given, count, names).catch(() => undefined)),
    );
    if (names.every((name) => nearlyEqual(plain?.get(name), changed?.get(name)))) continue;
    states.push({ input, output: STATE_INPUT.test(input) ? output : undefined });
  }
  // One state may reach the outputs only through another.
  for (const input of states.length > 0 ? spare.filter((name) => STATE_INPUT.test(name)) : []) {
    const output = nextOf(graph, input, states);
    if (output && !states.some((state) => state.input === input)) states.push({ input, output });
  }
  return states;
}

/** The feeds, with each of these states in its own columns of the agent's memory. */
export function withStates(feeds: Feed[], states: State[]): Feed[] {
  let end = 0;
  return feeds.map((feed) => {
    const next = states.find(({ input }) => input === feed.input)?.output;
    if (!next) return feed;
    const size = feed.shape.reduce<number>((product, side) => product * (side ?? 1), 1);
    return { ...feed, from: "state", next, columns: [end, (end += size)] };
  });
}

/** `state_in_1` goes with `state_out_1`. Other names go in order. */
function nextOf({ outputs }: Graph, input: string, earlier: State[]): string | undefined {
  const free = outputs.filter(({ name }) => STATE_NAME.test(name) && !earlier.some(({ output }) => output === name));
  return (free.find(({ name }) => name === input.replace("_in", "_out")) ?? free[0])?.name;
}
