// The ways in which an ONNX file's outputs could be its policy, the most likely first.

import { type ActionShape, leafSpaces, type NumericArray, type Space } from "@elsewise/gym";
import { differenceOf } from "../difference.ts";
import type { Recorded } from "../recorded.ts";
import type { Output } from "./graph.ts";
import type { Reading, Role, Source, Squash } from "./mapping.ts";
import type { Claim } from "./names.ts";
import type { Tensors } from "./network.ts";
import { valuesOf } from "./reading.ts";

/** An output that is the same each time it is asked. */
export interface Found extends Output {
  width: number;
  /** It is the file's first output, where every stock export has its policy. */
  first: boolean;
  claim?: Claim;
}

/** What is known when a file's outputs are matched. */
export interface Evidence {
  found: Found[];
  tensors: Tensors;
  count: number;
  space?: Space;
  shape: ActionShape;
  /** The rows that were fed, if the agent should agree with them. */
  recorded?: Recorded;
}

export interface Way {
  output: Found;
  reading: Reading;
}

export const POLICY_ROLES: Claim["role"][] = ["logits", "probs", "q", "action", "mean"];

export function waysToAct(evidence: Evidence): Way[] {
  const { found, shape } = evidence;
  const named = (output: Found): number => POLICY_ROLES.indexOf(output.claim?.role ?? "ignore");
  // By name, with an actor before its critic, and then in the file's order.
  const rank = (output: Found): number => (named(output) < 0 ? POLICY_ROLES.length : named(output));
  const certain = found.filter((output) => output.claim?.certain && named(output) >= 0);
  const possible =
    certain.length > 0
      ? certain
      : found.filter(({ claim }) => !claim?.certain && claim?.role !== "ignore" && claim?.role !== "mask");
  return possible
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((output) => {
      const readings = shape.factors ? discrete(output, shape.factors, evidence) : continuous(output, evidence);
      return readings.map((reading) => ({ output, reading }));
    });
}

function discrete(output: Found, factors: number[], evidence: Evidence): Reading[] {
  const { found, tensors, count, shape, recorded } = evidence;
  const own = { tensors: [output.name] };
  const as = (role: Role, source: Source = own): Reading => ({ sources: { [role]: source } });
  const widthOf = (name: string): number => (tensors.get(name)?.length ?? 0) / count;
  const eachFactor = (names: string[]): boolean => String(names.map(widthOf)) === String(factors);
  const told = recorded?.outputs ?? {};
  const recordedRole: Role | undefined = told.logits || told.probs ? "logits" : told.q && "q";

  const values = valuesOf(own, tensors, count);
  const isChoice = (x: number, i: number): boolean => {
    const position = x - (shape.starts?.[i % factors.length] ?? 0);
    return Number.isInteger(x) && position >= 0 && position < factors[i % factors.length];
  };
  const { scores, claim } = output;
  if (output.width === factors.length && (scores || values.every(isChoice))) {
    // What the choice is the argmax of says more than the choice, if it is known what that is.
    const role = scores?.logits ? "logits" : recordedRole;
    if (!scores || !role || !eachFactor(scores.tensors) || claim?.certain)
      return values.every(isChoice) ? [as("action")] : [];
    const source = { tensors: scores.tensors };
    return [as(isDistribution(valuesOf(source, tensors, count), factors) ? "probs" : role, source)];
  }

  // rl_games has one output for each factor.
  const start = found.indexOf(output);
  const following = found.slice(start, start + factors.length).map(({ name }) => name);
  const whole = output.width === factors.reduce((a, b) => a + b);
  if (!whole && !eachFactor(following)) return [];
  const source = whole ? own : { tensors: following };
  const named = (["logits", "probs", "q"] as const).find((role) => role === claim?.role);
  if (named && claim?.certain) return [as(named, source)];
  const given = valuesOf(source, tensors, count);
  // Taken as logits, Q-values give the same choice and the same confidence.
  const apparent: Role = isDistribution(given, factors) ? "probs" : (recordedRole ?? "logits");
  const possible = named === "probs" && given.some((p) => p < 0) ? undefined : named;
  return [...new Set([possible ?? apparent, apparent, recordedRole ?? apparent])].map((role) => as(role, source));
}

function isDistribution(values: NumericArray, factors: number[]): boolean {
  for (let slot = 0, start = 0; start < values.length; start += factors[slot++ % factors.length]) {
    const part = new Float64Array(values.subarray(start, start + factors[slot % factors.length]));
    if (part.some((p) => p < 0) || Math.abs(part.reduce((a, b) => a + b) - 1) > 0.01) return false;
  }
  return true;
}

function continuous(output: Found, evidence: Evidence): Reading[] {
  const { name, width, claim } = output;
  const size = evidence.shape.ranges?.length ?? NaN;
  if (claim?.role === "q" || (width !== size && width !== 2 * size)) return [];
  if (claim?.certain && Boolean(claim.joined) !== (width !== size)) return [];
  const half = (from: number): Source => ({ tensors: [name], columns: [from, from + size] });
  const sources = width === size ? { mean: { tensors: [name] } } : { mean: half(0), log_std: half(size) };
  const squashes = squashesOf(output, valuesOf(sources.mean, evidence.tensors, evidence.count), evidence);
  const wanted = claim?.certain ? squashes.filter((squash) => squash?.by === claim.squash) : squashes;
  if (wanted.length === 0 && claim?.squash === "clip") return [{ sources }];
  return wanted.map((squash) => ({ sources, ...(squash && { squash }) }));
}

/** Exports leave out what is done to the mean afterwards. Stable-Baselines3 clips PPO's and scales SAC's; RLlib scales. */
function squashesOf(output: Found, mean: NumericArray, { space, recorded }: Evidence): (Squash | undefined)[] {
  const bounds = boundsOf(space);
  const bounded = [...bounds.low, ...bounds.high].every((bound) => bound !== null);
  if (bounded) {
    const [clip, unit, tanh] = (["clip", "unit", "tanh"] as const).map((by) => ({ by, ...bounds }));
    if (output.name === "mean") return [undefined, clip, unit, tanh];
    return output.operation === "Tanh" ? [unit, clip, undefined] : [clip, unit, tanh, undefined];
  }
  // An imported run may lack the bounds. They show where recorded actions pile up, or follow the file exactly.
  const wanted = recorded?.outputs.mean ?? recorded?.actions;
  if (!recorded || wanted?.length !== mean.length) return [undefined];
  const size = bounds.low.length;
  const columns = Array.from({ length: size }, (_, j) =>
    [mean, wanted].map((all) => [...all].filter((_, i) => i % size === j)),
  );
  const pile = (values: number[], end: number): number | null =>
    values.filter((value) => value === end).length > 2 && values.some((value) => value !== end) ? end : null;
  const clip = {
    by: "clip" as const,
    low: columns.map(([, taken]) => pile(taken, Math.min(...taken))),
    high: columns.map(([, taken]) => pile(taken, Math.max(...taken))),
  };
  const scaled = (["unit", "tanh"] as const).flatMap((by) => {
    const unit = (x: number): number => (by === "tanh" ? Math.tanh(x) : Math.max(-1, Math.min(1, x)));
    const lines = columns.flatMap(
      ([given, taken]) =>
        differenceOf(Float64Array.from(given, unit), Float64Array.from(taken), recorded.count).lines ?? [],
    );
    const [low, high] = [-1, 1].map((end) => lines.map(({ scale, shift }) => Math.fround(shift + end * scale)));
    return lines.length === size ? [{ by, low, high }] : [];
  });
  return [undefined, ...scaled, clip];
}

function boundsOf(space: Space | undefined): Omit<Squash, "by"> {
  const boxes = (space ? leafSpaces(space) : []).flatMap(([, leaf]) => (leaf.type === "Box" ? [leaf] : []));
  const side = (key: "low" | "high"): (number | null)[] =>
    boxes.flatMap(({ shape, [key]: bound = null }) =>
      Array.isArray(bound) ? bound : Array<number | null>(shape.reduce((a, b) => a * b, 1)).fill(bound),
    );
  const finite = (bound: number | null): number | null => (Number.isFinite(bound) ? bound : null);
  return { low: side("low").map(finite), high: side("high").map(finite) };
}
