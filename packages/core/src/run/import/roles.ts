// What an array or column is, going by the names that Gymnasium, D4RL, the frameworks and people give it.

import { OUTPUT_NAMES } from "@elsewise/client";

const NAMES = {
  ...(Object.fromEntries(OUTPUT_NAMES.map((name) => [name, name])) as Record<(typeof OUTPUT_NAMES)[number], string>),
  observations: "observations observation obs states state",
  next_observations: "next_observations next_observation next_obs new_obs obs_next next_states next_state new_state",
  actions: "actions action acts act action_taken chosen_action action_id action_idx action_index",
  rewards: "rewards reward rews rew",
  terminations: "terminations termination terminated terminateds terminals terminal is_terminal is_terminated",
  truncations: "truncations truncation truncated truncateds timeouts timeout is_truncated TimeLimit.truncated",
  dones: "dones done is_done is_last episode_done",
  episode_starts: "episode_starts episode_start is_first",
  episodes:
    "episodes episode episode_ids episode_id eps_id ep episode_idx episode_index episode_num episode_number " +
    "trajectory_id traj_id traj_ids",
  environments: "env env_id env_idx env_index",
  agents: "agent_id agent_index",
  lengths: "lengths episode_lengths ep_lens",
  /** Where each episode but the first starts, as imitation saves them. */
  splits: "indices",
  policies: "policy_versions policy_version",
  seeds: "seeds seed episode_seeds episode_seed",
  value: "value values vf_preds value_pred value_preds value_estimate state_value",
  probs: "probs prob probabilities probability action_probs",
  logits: "logits logit",
  q: "q q_values q_value q_vals",
  mask: "mask action_masks action_mask",
  captions: "captions caption",
  feature_names: "feature_names",
  action_names: "action_names",
  /** Counters, by-products of training and people's notes, which a table's observation must not take in. */
  unused:
    "index step steps timestep timesteps t timestamp date global_step total_steps total_timesteps env_step " +
    "episode_step step_id step_idx step_index step_count iteration epoch wall_time runtime " +
    "log_probs log_prob logp action_logp action_prob action_name advantages advantage returns return return_to_go " +
    "episode_return episode_reward episode_length total_reward cumulative_reward td_error entropy epsilon loss " +
    "infos info notes note remarks remark comments comment",
};

export type Role = keyof typeof NAMES;

/** These only say which rows belong together. */
export const IDENTIFIERS: (Role | undefined)[] = ["episodes", "environments", "agents"];
export const ENDS: Role[] = ["terminations", "truncations", "dones"];
/** These have one value a step. */
export const SINGLE: Role[] = [
  ...(["rewards", "value", ...ENDS, "episode_starts"] as const),
  ...(["episodes", "environments", "agents", "policies", "seeds"] as const),
];
/** These have one value for each choice of a discrete action. */
export const SCORES: Role[] = ["probs", "logits", "q", "mask"];

const ROLES = new Map(
  Object.entries(NAMES).flatMap(([role, names]) => names.split(" ").map((name) => [fold(name), role as Role] as const)),
);

/** "Next Obs", "next_obs" and "nextObs" are one name. */
export function fold(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]/g, "");
}

/** The words of "q_left", "Q(left)" or "qLeft", as they are spelled. */
export function wordsOf(name: string): string[] {
  return name.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u).filter((word) => word !== "");
}

export function roleOf(name: string): Role | undefined {
  return /^(unnamed:\d+)?$/.test(fold(name)) ? "unused" : ROLES.get(fold(name).replace(/^outputs[./]/, ""));
}

/** The role of a name such as "probs_1", "obs[2]" or "observations/image", and which part of it this is. */
export function partOf(name: string): { role: Role; part: string } | undefined {
  const numbered = /^(.*?[^\d\s_./[-])[\s_./[-]?(\d+)\]?$/.exec(name);
  for (const [, whole, part] of [numbered, /^([^./]+)[./](.+)$/.exec(name)].filter((match) => match !== null)) {
    const role = roleOf(whole);
    // "t1" is more likely a feature than one of several clocks.
    if (role && (role !== "unused" || part !== numbered?.[2])) return { role, part };
  }
  return undefined;
}
