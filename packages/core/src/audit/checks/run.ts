// Runs saved checks on a policy.

import { type CheckResult, ElsewiseError, type RunSpec } from "@elsewise/client";
import { layoutOf } from "@elsewise/gym";
import type { UserMap } from "../../agent/onnx/mapping.ts";
import { onnxWitness } from "../../agent/onnx/witness.ts";
import type { Witness } from "../../agent/witness.ts";
import { figure } from "../../english/grammar.ts";
import { grouped } from "../../library/grouped.ts";
import type { SimulatorSource } from "../../simulator/copy.ts";
import { capitalised } from "../rules/words.ts";
import type { Subject } from "../sample.ts";
import { measureAsked } from "./asked.ts";
import type { AskedTest, Check, Measured, PlayedTest } from "./check.ts";
import type { NamedCheck } from "./files.ts";
import { unpackSample } from "./packing.ts";
import { Playground } from "./played.ts";

export interface RunChecksOptions {
  /** An ONNX file, as `readOnnx` gives it, or a witness that the caller closes. */
  agent: Uint8Array | Witness;
  /** Roles for the file's inputs and outputs that stay ambiguous. */
  map?: UserMap;
  /** The simulator, for checks of these spaces. A check never names one itself. */
  simulator?(spec: RunSpec): SimulatorSource;
  workers?: number;
  signal?: AbortSignal;
  onResult?(result: CheckResult): void;
}

/** In the order given. Throws, naming the check, if one cannot be run: that is never taken for holding. */
export async function runChecks(checks: readonly NamedCheck[], options: RunChecksOptions): Promise<CheckResult[]> {
  const { agent, map, signal } = options;
  const results = new Map<NamedCheck, CheckResult>();
  for (const alike of grouped(checks, ({ check }) => JSON.stringify(check.spec)).values()) {
    const { spec } = alike[0].check;
    const layout = layoutOf(spec.observation_space);
    const open = async (): Promise<Witness> =>
      agent instanceof Uint8Array ? onnxWitness(agent, layout, null, { actions: spec.action_space, map }) : agent;
    const subject = { witness: await naming(alike[0], open), layout, spec };
    let playground: Playground | undefined;
    try {
      playground = options.simulator && new Playground(subject, options.simulator(spec), options);
      for (const named of alike) {
        signal?.throwIfAborted();
        const result = await naming(named, () => resultOf(named, subject, playground));
        results.set(named, result);
        options.onResult?.(result);
      }
    } finally {
      await playground?.close();
      if (subject.witness !== agent) await subject.witness.close?.();
    }
  }
  return checks.flatMap((named) => results.get(named) ?? []);
}

async function naming<T>({ name }: NamedCheck, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof ElsewiseError)) throw cause;
    throw new ElsewiseError(cause.code, `the check ${name} cannot be run: ${cause.message}`, { cause });
  }
}

async function resultOf({ name, check }: NamedCheck, subject: Subject, playground?: Playground): Promise<CheckResult> {
  const { asked, played, asked_is_estimate: isEstimate, kind, finding } = check;
  checkInputs(check, subject);
  const measures: CheckResult["measures"] = [];
  const plays = played && playground;
  if (plays) measures.push(judged(played, await playground.measure(played, check.episodes)));
  if (asked && !(plays && isEstimate))
    measures.push(judged(asked, await measureAsked(asked, subject, unpackSample(check))));
  if (measures.length === 0) throw new ElsewiseError("bad_input", "it needs the simulator: name it with --env ID");
  const basis = plays ? "simulator" : isEstimate ? "estimate" : "agent";
  const text = measures.map(measureText).join(" ");
  return { name, kind, finding, holds: measures.every(({ holds }) => holds), basis, text, measures };
}

/** A check may have been edited by hand. An input that the observations lack would have no effect, and so pass. */
function checkInputs({ asked, played }: Check, { layout }: Subject): void {
  const inputs = [asked, played].flatMap((test) => (test && "inputs" in test ? test.inputs : []));
  for (const { name, leaf, features, box, thing } of inputs) {
    const { features: has = [], grid } = layout.leaves[leaf] ?? {};
    const fits = box ? grid && box[2] <= grid.height && box[3] <= grid.width : !thing || grid;
    if (!fits || features.length === 0 || features.some((feature) => feature >= has.length))
      throw new ElsewiseError("bad_input", `its observations have no input "${name}"`);
  }
}

function judged({ at_most, above }: AskedTest | PlayedTest, measured: Measured): CheckResult["measures"][number] {
  if (at_most === undefined && above === undefined)
    throw new ElsewiseError("bad_input", 'a test of it has neither "at_most" nor "above"');
  const { value = 0 } = measured;
  return { ...measured, at_most, above, holds: value <= (at_most ?? Infinity) && value > (above ?? -Infinity) };
}

function measureText({ name, value, interval, share, at_most, above }: CheckResult["measures"][number]): string {
  if (value === undefined) return "It never gets to where that was found.";
  const shown = (number: number): string => (share ? `${figure(Number((100 * number).toFixed(1)))}%` : figure(number));
  const range = interval ? ` (${shown(interval[0])} to ${shown(interval[1])})` : "";
  const bounds = [
    ...(above === undefined ? [] : [`above ${shown(above)}`]),
    ...(at_most === undefined ? [] : [`at most ${shown(at_most)}`]),
  ];
  return `${capitalised(name)}: ${shown(value)}${range}, and must be ${bounds.join(" and ")}.`;
}
