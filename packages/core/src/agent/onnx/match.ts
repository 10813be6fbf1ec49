// Finds how an ONNX file is to be fed and read, by trying the possible ways on recorded rows.

import { actionShapeOf, ARRAYS, isFloat, type Layout, type Space } from "@elsewise/gym";
import { CLOSE, Disagreement } from "../agreement.ts";
import { Recollection } from "../recollection.ts";
import type { Recorded } from "../recorded.ts";
import type { Found } from "./actions.ts";
import { refusal } from "./errors.ts";
import { type Batch, classesOf, fedWith } from "./feeds.ts";
import { describeInputs, waysToFeed } from "./inputs.ts";
import { type Feed, HOW_TO_MAP, type Mapping, type UserMap } from "./mapping.ts";
import { memoryOf, nextStatesIn } from "./memory.ts";
import { claimOf, STATE_NAME } from "./names.ts";
import type { Network } from "./network.ts";
import { type Match, matchOutputs } from "./outputs.ts";
import { type State, stateOf, withStates } from "./state.ts";

export interface MatchOptions {
  /** The run's action space. */
  actions?: Space;
  map?: UserMap;
  /** Rows to try the file on. */
  recorded?: Recorded;
  /** The rows are another policy's, so that the file need not agree with them. */
  otherPolicy?: boolean;
  /** Inputs that nothing else tells apart take the leaves in order, as the protocol has it for an upload. */
  inOrder?: boolean;
}

interface Trial extends Match {
  feeds: Feed[];
  /** The outputs that were left out, which are mostly random. */
  sampled: string[];
}

/** No other way could do better than this error. */
const EXACT = 1e-3;
/** Another order of the inputs is ruled out if its error is this many times as large. */
const CLEARLY = 1.25;
const MADE_UP_ROWS = 4;

export async function matchNetwork(network: Network, layout: Layout, options: MatchOptions): Promise<Mapping> {
  const { recorded, otherPolicy, map = {} } = options;
  const { inputs, outputs } = network.graph;
  const unknown = Object.keys(map).find((name) => ![...inputs, ...outputs].some((port) => port.name === name));
  if (unknown !== undefined) {
    const names = outputs.map(({ name }) => `"${name}"`).join(", ");
    throw refusal(`has no input or output "${unknown}": it takes ${describeInputs(inputs)}, and gives ${names}`);
  }
  const choices = options.actions && actionShapeOf(options.actions).factors?.reduce((a, b) => a + b);
  const ways = waysToFeed(inputs, layout, choices, map);
  const batch = recorded ?? madeUpRows(layout);

  const tried = await trials(network, layout, ways, batch, options, recorded);
  const [best, ...others] = tried.toSorted((a, b) => rankOf(a) - rankOf(b));
  refuseIfRandom(best, map);
  const [likeliest] = tried;
  const evident = isEvident(likeliest.feeds, layout, options);
  // An agent can also be allowed because the recording says little, and that is no reason to prefer one way.
  const follows = best.error !== undefined && rankOf(best) < (otherPolicy ? CLOSE / 2 : CLOSE);
  if (follows || (best.error !== undefined && best.faults.length === 0 && !otherPolicy)) {
    const near = (trial: Trial): boolean => rankOf(trial) <= CLEARLY * rankOf(best);
    if (evident && likeliest.faults.length === 0 && (near(likeliest) || !follows)) return settled(likeliest);
    if (!others.some((other) => near(other) && differ(other.feeds, best.feeds))) return settled(best);
  } else if (recorded && best.faults.length > 0 && !otherPolicy) {
    const unbounded = options.actions && actionShapeOf(options.actions).ranges?.includes(Infinity);
    const bounds = unbounded
      ? " If its action is still to be scaled, the run needs bounds: import it with --action-range."
      : "";
    const advice = ` It was read as ${describeTrial(best, layout)}; change that with ${HOW_TO_MAP}.${bounds}`;
    throw new Disagreement("the ONNX agent", best.faults, recorded.count, advice);
  } else if (evident || !ways.some((feeds) => differ(feeds, likeliest.feeds) && isWorthTrying(feeds, network))) {
    const [uncompared] = await trials(network, layout, [likeliest.feeds], batch, options);
    return settled(uncompared);
  }
  const leaves = layout.leaves.map(({ name }) => `"${name || "observation"}"`).join(", ");
  throw refusal(
    `takes ${describeInputs(inputs)}, and nothing tells which part of the observation (${leaves}) goes where. ` +
      `Say so with ${HOW_TO_MAP}, where ROLE is the part's name`,
  );
}

/** Tries each way of feeding, until one is exact or it turns out that there is nothing to compare. */
async function trials(
  network: Network,
  layout: Layout,
  ways: Feed[][],
  batch: Batch,
  { actions: space, map = {} }: MatchOptions,
  recorded?: Recorded,
): Promise<Trial[]> {
  const { graph } = network;
  const { count } = batch;
  const wanted = graph.outputs.filter(({ name, sampled }) => !sampled && !STATE_NAME.test(name));
  const names = [...new Set(wanted.flatMap(({ name, scores }) => [name, ...(scores?.tensors ?? [])]))];
  const shape = space ? actionShapeOf(space) : {};
  const made: Trial[] = [];
  let random: Set<string> | undefined;
  let blocked: State | undefined;
  for (const way of ways) {
    const states = await stateOf(network, way, fedWith(graph, layout, way, firstRow(layout, batch)), 1);
    const unknown = states.find(({ output }) => !output);
    blocked ??= unknown;
    if (unknown) continue;
    const feeds = withStates(way, states);
    let fed = fedWith(graph, layout, feeds, batch);
    const asked = [...names, ...nextStatesIn(feeds)];
    let probed = random || names.length === 0 ? undefined : await network.probe(fed, count, asked);
    const drawn = (random ??= probed?.random ?? new Set());
    const memory = memoryOf(network, layout, feeds);
    if (memory && recorded) {
      const remembered = await new Recollection(memory, recorded.reader).statesAt(recorded.steps);
      [fed, probed] = [fedWith(graph, layout, feeds, { ...batch, states: remembered }), undefined];
    }
    const tensors = probed?.tensors ?? (names.length > 0 ? await network.run(fed, count, names) : new Map());
    const found = wanted
      .filter(({ name, scores }) => ![name, ...(scores?.tensors ?? [])].some((tensor) => drawn.has(tensor)))
      .map((output): Found => ({
        ...output,
        width: tensors.get(output.name).length / count,
        first: output === graph.outputs[0],
        claim: claimOf(output.name, map),
      }));
    const match = matchOutputs({ found, tensors, count, space, shape, recorded });
    const used = [...found.map(({ name }) => name), ...nextStatesIn(feeds)];
    const sampled = graph.outputs.map(({ name }) => name).filter((name) => !used.includes(name));
    made.push({ ...match, feeds, sampled });
    if (match.error === undefined || (match.error < EXACT && match.faults.length === 0)) break;
  }
  if (made.length > 0 || !blocked) return made;
  throw refusal(
    `depends on "${blocked.input}", which is no part of the run's observations. Say what it is with ${HOW_TO_MAP}`,
  );
}

/** A sampled action does no harm beside the distribution that it is drawn from, as ML-Agents exports them. */
function refuseIfRandom({ sampled, hasPolicy }: Trial, map: UserMap): void {
  const culprit = sampled.find((name) => {
    const claim = claimOf(name, map);
    return claim ? claim.role !== "ignore" : !hasPolicy;
  });
  if (culprit === undefined) return;
  throw refusal(
    `is random: "${culprit}" is drawn anew each time it is asked, so no answer could be confirmed. ` +
      "Export it with deterministic=True and in eval mode, or export its logits, or its mean and deviation",
  );
}

function settled({ feeds, reading, doubt }: Trial): Mapping {
  if (doubt) throw refusal(doubt);
  return { feeds, reading };
}

/** Any trial that the recording allows comes before any that it does not. */
function rankOf({ error = 0, faults }: Trial): number {
  return Math.min(error, 1e6) + (faults.length > 0 ? 1e7 : 0);
}

/** Whether they give some input different parts of the observation. */
function differ(a: Feed[], b: Feed[]): boolean {
  const partOf = ({ from, leaves, columns }: Partial<Feed> = {}): string =>
    JSON.stringify(from === "state" || from === "zeros" ? [] : [from, leaves, columns]);
  return a.some((feed) => partOf(feed) !== partOf(b.find(({ input }) => input === feed.input)));
}

/** False if it gives an observation to an input that only comes out again, as a dummy state does. */
function isWorthTrying(feeds: Feed[], { graph }: Network): boolean {
  const isRead = (input: string): boolean =>
    graph.outputs.some(({ reads, operation }) => operation && reads.has(input));
  return feeds.every(({ from, input }) => from === "zeros" || isRead(input));
}

/** Each input is named after its leaf, or is numbered as in `obs_0`, or takes them all in the usual order. */
function isEvident(feeds: Feed[], { leaves }: Layout, { inOrder, map = {} }: MatchOptions): boolean {
  const seeing = feeds.filter(({ from, input }) => from === "observation" && !Object.hasOwn(map, input));
  const named = seeing.every(({ input, leaves: [leaf] = [] }) => leaves[leaf].name === input);
  const keyed = leaves.some(({ name }) => !/^\d*$/.test(name));
  const numbered = seeing.every(
    ({ input }, i) => input === `observation${i || ""}` || (!keyed && input === `obs_${i}`),
  );
  return Boolean(inOrder) || named || numbered || (seeing.length === 1 && seeing[0].leaves?.length === leaves.length);
}

function describeTrial({ feeds, reading }: Trial, layout: Layout): string {
  const outputs = Object.entries(reading.sources).map(([role, { tensors }]) => `${tensors.join("+")}=${role}`);
  const inputs = feeds.map(({ input, from, leaves = [] }) => {
    const names = leaves.map((leaf) => layout.leaves[leaf].name);
    return `${input}=${names.join("+") || from}`;
  });
  return [...inputs, ...outputs].join(", ");
}

function firstRow({ leaves }: Layout, { observations, count, mask }: Batch): Batch {
  const columns = observations.map((column, i) => column.subarray(0, leaves[i].size));
  return { observations: columns, count: 1, mask: mask?.subarray(0, mask.length / count) };
}

/** For a file that has no recording yet: enough to learn its outputs' sizes, and whether it is random. */
export function madeUpRows(layout: Layout): Batch {
  const observations = layout.leaves.map(({ dtype, size }, leaf) => {
    const classes = classesOf(layout, leaf);
    const at = (i: number): number => classes[i % size]?.start ?? (isFloat(dtype) ? Math.sin(i + leaf) : i % 2);
    return new ARRAYS[dtype](MADE_UP_ROWS * size).map((_, i) => at(i));
  });
  return { observations, count: MADE_UP_ROWS };
}
