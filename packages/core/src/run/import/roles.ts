// What an array or column is, going by the names that Gymnasium, D4RL and Stable-Baselines3 give it.

import { OUTPUT_NAMES } from "@elsewise/client";

const NAMES = {
  ...(Object.fromEntries(OUTPUT_NAMES.map((name) => [name, name])) as Record<(typeof OUTPUT_NAMES)[number], string>),
  observations: "observations observation obs states state",
  next_observations: "next_observations next_observation next_obs new_obs next_states next_state",
  actions: "actions action acts",
  rewards: "rewards reward rews",
  terminations: "terminations termination terminated terminateds terminals terminal",
  truncations: "truncations truncation truncated truncateds timeouts timeout",
  dones: "dones done",
  episode_starts: "episode_starts episode_start",
  episodes: "episodes episode episode_ids episode_id eps_id",
  policies: "policy_versions policy_version",
  seeds: "seeds seed episode_seeds episode_seed",
  value: "value values",
  probs: "probs prob probabilities action_probs",
  logits: "logits logit",
  q: "q q_values q_value",
  mask: "mask action_masks action_mask",
  captions: "captions caption",
  feature_names: "feature_names",
  action_names: "action_names",
  /** Counters, by-products of training and people's notes, which a table's observation must not take in. */
  unused:
    "index step steps timestep time_step t timestamp date log_probs log_prob advantages advantage returns return " +
    "infos info notes note remarks remark comments comment",
};

export type Role = keyof typeof NAMES;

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
