// What an ONNX output is, going by the user's word or else by its name.

import { refusal } from "./errors.ts";
import { type Role, ROLES, type Squash, type UserMap } from "./mapping.ts";

export interface Claim {
  role: Role | "ignore";
  /** The user said so. A mere name gives way to the recording. */
  certain: boolean;
  /** The mean is followed by as many log-deviations. */
  joined?: boolean;
  squash?: Squash["by"];
}

/** Besides each role's own name: those of RLlib, rl_games, ML-Agents, TorchRL, and of common hand-written exports. */
const ALIASES: [Claim["role"], RegExp][] = [
  ["value", /^(values|v|vf|vf_preds?|value_estimates?|state_value|critic)$/],
  ["logits", /^(action|policy)_logits$/],
  ["probs", /^(action_probs|(action_)?probabilities)$/],
  ["q", /^(q_?values?|qf_preds|action_values?)$/],
  ["mean", /^(mus?|loc|action_mean|deterministic_continuous_actions)$/],
  ["std", /^(sigmas?|scale|action_std)$/],
  ["log_std", /^(action_)?log_?(std|sigma)$/],
  ["action", /^deterministic_discrete_actions$/],
  ["mask", /^action_masks?$/],
  ["ignore", /^(action_)?(neg)?log_?p(rob|acs)?$|^entropy$|_output_shape$|^version_number$|^memory_size$/],
];

/** Of the outputs that carry a recurrent agent's state to the next step. */
export const STATE_NAME = /^(state_outs?(_|\d|$)|recurrent_out|(hidden|out|rnn|lstm|cell)_state)/;

const USER_ROLE = /^(?:(clip|unit|tanh)_)?mean(\+log_std)?$/;

export function claimOf(name: string, map: UserMap): Claim | undefined {
  if (Object.hasOwn(map, name)) return usersClaim(name, map[name]);
  const lower = name.toLowerCase();
  const role = ROLES.find((own) => own === lower) ?? ALIASES.find(([, names]) => names.test(lower))?.[0];
  if (STATE_NAME.test(name)) return { role: "ignore", certain: false };
  // Exporters call a mean, a choice and even logits "action".
  return role === undefined || lower === "action" ? undefined : { role, certain: false };
}

function usersClaim(name: string, given: string): Claim {
  const mean = USER_ROLE.exec(given);
  if (mean) return { role: "mean", certain: true, joined: Boolean(mean[2]), squash: mean[1] as Claim["squash"] };
  const role = [...ROLES, "ignore" as const].find((own) => own === given);
  if (role) return { role, certain: true };
  throw refusal(`cannot give "${given}" as its output "${name}": an output's role is one of ${USER_ROLES}`);
}

export const USER_ROLES =
  "value, logits, probs, q, action, mean, clip_mean, unit_mean, tanh_mean (each mean perhaps +log_std), std, log_std, mask or ignore";
