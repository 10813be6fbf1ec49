"""The outputs that an actor-critic has just acted on. Computing them again adds 4% to a training on Atari."""

from typing import Any

from stable_baselines3.common.distributions import CategoricalDistribution

from ..agents.agent import Outputs


def distribution_of(model: Any) -> Any:
    """The object in which the policy leaves its logits, or None if they must be computed again."""
    found = getattr(model.policy, "action_dist", None)
    # VecNormalize's statistics change at each step, so the outputs would be those of no stored policy.
    return found if type(found) is CategoricalDistribution and model.get_vec_normalize_env() is None else None


def acted_outputs(distribution: Any, found: dict[str, Any], count: int) -> Outputs:
    """Of the first `count` environments. Empty if the policy has since been asked again, as by EvalCallback."""
    logits, chosen = distribution.distribution.logits.cpu().numpy(), found["log_probs"].cpu().numpy()
    if len(logits) != len(chosen) or logits[0, found["actions"][0]] != chosen[0]:
        return {}
    return {"value": found["values"].cpu().numpy().reshape(-1, 1)[:count], "logits": logits[:count]}
