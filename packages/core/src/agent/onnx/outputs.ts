// Which of an ONNX file's outputs is which: by agreement with the recording, else by name, else by its place.

import { OUTPUT_NAMES } from "@elsewise/client";
import { CLOSE, type Comparison, comparePolicy, compareStd, compareValue, faultsOf } from "../agreement.ts";
import { differenceOf } from "../difference.ts";
import { type Evidence, type Found, POLICY_ROLES, type Way, waysToAct } from "./actions.ts";
import { HOW_TO_MAP, type Reading } from "./mapping.ts";
import { USER_ROLES } from "./names.ts";
import { outputsOf, tensorsIn, valuesOf } from "./reading.ts";

export interface Match {
  reading: Reading;
  /** How far it is from the recording. Absent if nothing could be compared. */
  error?: number;
  /** How it plainly disagrees with the recording. */
  faults: string[];
  /** Its policy is named so, is the file's first output, or follows the recording. */
  hasPolicy: boolean;
  /** What only the user can settle. */
  doubt?: string;
}

/** Below this error, an output is the recorded one, whatever its name. */
const SAME = 0.05;
/** A less likely reading is taken only if it is this many times nearer. */
const CLEARLY = { plain: 1.5, noisy: 1.01 };
/** A critic ends in a linear layer. A log-probability or an entropy does not. */
const LINEAR = /^(Gemm|MatMul|Add)$/;

export function matchOutputs(evidence: Evidence): Match {
  const { found, recorded, shape, tensors, count } = evidence;
  const { way, comparison, doubt: policyDoubt } = policyOf(evidence);
  let reading: Reading = way?.reading ?? { sources: {} };
  const unused = (): Found[] =>
    found.filter((output) => output !== way?.output && !tensorsIn(reading).includes(output.name));

  const critic = valueOf(unused(), evidence, comparison);
  reading = merged(reading, critic.reading);
  if (reading.sources.mean && !reading.sources.log_std) reading = withDeviation(reading, unused(), evidence);
  for (const { name, claim } of unused()) {
    const role = OUTPUT_NAMES.find((own) => own === claim?.role && (claim.certain || own === name || !way));
    const settled = role === "value" || (role === "std" && reading.sources.log_std);
    if (role && !settled && !reading.sources[role])
      reading = merged(reading, { sources: { [role]: { tensors: [name] } } });
  }

  const outputs = outputsOf(reading, tensors, count);
  const errors = [comparison, recorded && compareValue(outputs, recorded)].flatMap((each) => each?.error ?? []);
  const empty = Object.keys(outputs).every((name) => name === "mask");
  const doubt = policyDoubt ?? critic.doubt ?? (empty ? "none of its outputs is a value or a policy" : undefined);
  return {
    reading,
    ...(errors.length > 0 && { error: errors.reduce((a, b) => a + b) }),
    hasPolicy: way
      ? Boolean(way.output.claim) || way.output.first || (comparison?.error ?? Infinity) < CLOSE
      : POLICY_ROLES.some((role) => role in reading.sources),
    faults: recorded ? faultsOf(outputs, recorded, shape) : [],
    ...(doubt && {
      doubt: `gives ${describeOutputs(found)}, but ${doubt}. Say what each is with ${HOW_TO_MAP}, where ROLE is ${USER_ROLES}`,
    }),
  };
}

function policyOf(evidence: Evidence): { way?: Way; comparison?: Comparison; doubt?: string } {
  const { found, recorded, shape, tensors, count } = evidence;
  const isNamed = ({ claim }: Found): boolean => POLICY_ROLES.includes(claim?.role ?? "ignore");
  const ways = waysToAct(evidence)
    .map((way) => ({
      way,
      comparison: recorded && comparePolicy(outputsOf(way.reading, tensors, count), recorded, shape),
    }))
    .filter(({ way: { output }, comparison }) => {
      if (isNamed(output) || (comparison && comparison.error < SAME)) return true;
      return !output.claim && output.reads.size > 0 && !isRecordedValue(output, evidence);
    });
  if (ways.length === 0) {
    const size = shape.factors?.reduce((a, b) => a + b) ?? shape.ranges?.length;
    const misfit = found.find((output) => isNamed(output) && !(shape.ranges && output.claim?.role === "q"));
    if (misfit?.claim?.squash && shape.ranges?.includes(Infinity)) {
      return { doubt: `"${misfit.name}" cannot be scaled, because the run's actions have no bounds` };
    }
    return misfit && size
      ? { doubt: `"${misfit.name}" does not fit the action space, which needs ${size} columns` }
      : {};
  }
  if (ways[0].comparison) return nearest(ways);

  // With nothing to compare, the policy is the output that is named so, or else the first, as in every stock export.
  const [{ way }] = ways;
  const { output, reading } = way;
  if (!isNamed(output) && !output.first && ways.some((other) => other.way.output !== output)) {
    return { way, doubt: "nothing tells which of them is the policy" };
  }
  const { by, low = [], high = [] } = reading.squash ?? {};
  const unit = low.every((bound) => bound === -1) && high.every((bound) => bound === 1);
  // Stable-Baselines3's guide gives a mean that is to be clipped, a value and a log-probability.
  const stock = found.length === 3 && found[2].operation === "ReduceSum";
  const settled = output.claim?.certain || by !== "clip" || unit || stock;
  return {
    way,
    ...(!settled && { doubt: `nothing tells how "${output.name}" is brought within the action's bounds` }),
  };
}

function isRecordedValue({ name }: Found, { recorded, tensors }: Evidence): boolean {
  const comparison = recorded && compareValue({ value: tensors.get(name) }, recorded);
  return comparison !== undefined && comparison.error < SAME;
}

function valueOf(unused: Found[], evidence: Evidence, policy?: Comparison): { reading?: Reading; doubt?: string } {
  const { recorded, tensors, count } = evidence;
  const single = unused.filter(({ width, claim }) => width === 1 && (claim?.role === "value" || !claim?.certain));
  const named = single.filter(({ claim }) => claim?.role === "value");
  const linear = single.filter(
    ({ claim, operation = "", reads }) => !claim && reads.size > 0 && LINEAR.test(operation),
  );
  const likely = named.length > 0 ? named : linear;
  const readingOf = ({ name }: Found): Reading => ({ sources: { value: { tensors: [name] } } });
  if (!recorded?.outputs.value) {
    const doubt = likely.length > 1 ? "nothing tells which of them is the value" : undefined;
    return { reading: likely[0] && readingOf(likely[0]), doubt };
  }

  const wanted = recorded.outputs.value;
  const others = likely.some(({ claim }) => claim?.certain) ? [] : single.filter((output) => !likely.includes(output));
  const ways = [...likely, ...others].flatMap((output) => {
    const plain = readingOf(output);
    const { error, lines } = differenceOf(valuesOf({ tensors: [output.name] }, tensors, count), wanted, count);
    // rl_games trains its critic on normalised returns. The same numbers in other units are the same critic.
    const rescaled = lines && error > CLOSE && policy && policy.error < SAME;
    const reading = rescaled ? { ...plain, valueUnits: lines[0] } : plain;
    const comparison = compareValue(outputsOf(reading, tensors, count), recorded, policy);
    return likely.includes(output) || (comparison && comparison.error < CLOSE) ? [{ reading, comparison }] : [];
  });
  return ways.length > 0 ? nearest(ways) : {};
}

function withDeviation(reading: Reading, unused: Found[], { recorded, shape, tensors, count }: Evidence): Reading {
  const fitting = unused.filter(({ width }) => width === shape.ranges?.length);
  const ways = fitting.flatMap(({ name, claim }) =>
    (["std", "log_std"] as const).flatMap((role) => {
      const tried = merged(reading, { sources: { [role]: { tensors: [name] } } });
      const comparison = recorded && compareStd(outputsOf(tried, tensors, count), recorded);
      const borneOut = !claim?.certain && comparison && comparison.error < SAME;
      return claim?.role === role || borneOut ? [{ reading: tried, comparison }] : [];
    }),
  );
  return ways.length > 0 ? nearest(ways).reading : reading;
}

/** The first that is not clearly beaten. */
function nearest<T extends { comparison?: Comparison }>(ways: T[]): T {
  const errorOf = ({ comparison }: T): number => comparison?.error ?? Infinity;
  const least = Math.min(...ways.map(errorOf));
  const margin = ways[0].comparison?.noisy ? CLEARLY.noisy : CLEARLY.plain;
  return ways.find((way) => errorOf(way) <= margin * least + 1e-4) ?? ways[0];
}

function merged(reading: Reading, more?: Reading): Reading {
  return { ...reading, ...more, sources: { ...reading.sources, ...more?.sources } };
}

function describeOutputs(found: Found[]): string {
  return found.map(({ name, width }) => `"${name}" (n, ${width})`).join(", ") || "no output";
}
