// What is particular to RLlib's JSON: a batch for each policy, packed columns, and the inputs of a distribution.

import { isObject } from "./columns.ts";
import type { JsonRecord } from "./json-batches.ts";
import { isPacked, unpacked } from "./packed.ts";
import { listed, refuse } from "./source.ts";

/** RLlib computes in single precision. */
const LOG_PROBABILITY_SLACK = 1e-3;

/** Reads one file's records. Those that are not RLlib's pass unchanged. */
export class Rllib {
  readonly #policies = new Set<string>();
  /** Whether `action_dist_inputs` are those of a plain categorical or normal distribution. The first step shows it. */
  #isPlain?: boolean;

  /** The record with lists of numbers in place of what is packed. */
  unpack(given: JsonRecord, place: () => string): JsonRecord {
    const record = given.type === "MultiAgentBatch" ? this.#onlyBatch(given) : given;
    if (record.type === "SampleBatch") delete record.type;
    for (const key in record) {
      const value = record[key];
      if (typeof value === "string" && isPacked(value)) record[key] = unpacked(`${key} in ${place()}`, value);
    }
    return record;
  }

  /** The step with logits, or with a mean and deviation, in place of its `action_dist_inputs`. */
  withOutputs(step: JsonRecord): JsonRecord {
    if (!Array.isArray(step.action_dist_inputs)) return step;
    const { action_dist_inputs: inputs, ...rest } = step;
    const { outputs, logProbability } = distributionOf(inputs as number[], step.actions);
    this.#isPlain ??= Math.abs(logProbability - Number(step.action_logp)) < LOG_PROBABILITY_SLACK;
    return this.#isPlain ? { ...rest, ...outputs } : step;
  }

  #onlyBatch({ policy_batches: batches }: JsonRecord): JsonRecord {
    if (!isObject(batches)) refuse("a MultiAgentBatch has no policy_batches");
    for (const policy in batches) this.#policies.add(policy);
    if (this.#policies.size > 1) {
      refuse(`it holds the steps of several policies (${listed([...this.#policies])}), and a run is of one agent`);
    }
    const [batch] = Object.values(batches);
    return isObject(batch) ? batch : refuse("a MultiAgentBatch holds no steps");
  }
}

/** With the action's log probability, which tells whether RLlib meant this distribution. */
function distributionOf(inputs: number[], action: unknown): { outputs: JsonRecord; logProbability: number } {
  if (!Array.isArray(action)) {
    const most = inputs.reduce((a, b) => Math.max(a, b), -Infinity);
    const total = inputs.reduce((sum, logit) => sum + Math.exp(logit - most), 0);
    return { outputs: { logits: inputs }, logProbability: inputs[Number(action)] - most - Math.log(total) };
  }
  const [mean, std] = [inputs.slice(0, action.length), inputs.slice(action.length).map(Math.exp)];
  const logDensity = (x: number, i: number): number =>
    -0.5 * ((x - mean[i]) / std[i]) ** 2 - Math.log(std[i] * Math.sqrt(2 * Math.PI));
  return { outputs: { mean, std }, logProbability: action.reduce((sum, x, i) => sum + logDensity(x, i), 0) };
}
