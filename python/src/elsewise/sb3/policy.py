"""Each family of Stable-Baselines3 policies as a function from raw observations to outputs.

They are computed from the networks, and never through a distribution object: making one would overwrite the one
that the policy holds, and sampling from it would draw on the global generator.
"""

from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BaseModel
from torch import Tensor, nn

from ..agents.continuous import Bounds
from ..agents.torch import Tensors
from ..errors import ElsewiseError
from ..spaces import Layout, parts, shape_of
from .normalised import is_plainly_normalised, last_observations
from .observations import Preparation, at, keys_of


def is_recurrent(policy: Any) -> bool:
    return hasattr(policy, "lstm_actor")


class Policy(nn.Module):
    def __init__(self, policy: Any, keys: list[str | None], preparations: list[Preparation]) -> None:
        super().__init__()
        self.keys = keys
        self.preparations = nn.ModuleList(preparations)
        space = policy.action_space
        self.bounds: Any = Bounds(space.low, space.high) if isinstance(space, spaces.Box) else None
        # Target networks are left out, because every frozen copy would carry them.
        self.networks: Any = nn.ModuleDict()
        if hasattr(policy, "mlp_extractor"):
            self.networks["policy"] = policy
        elif hasattr(policy, "actor") and hasattr(policy, "critic"):
            self.networks.update({"actor": policy.actor, "critic": policy.critic})
        elif (network := getattr(policy, "q_net", None) or getattr(policy, "quantile_net", None)) is not None:
            self.networks["q"] = network
        elif hasattr(policy, "action_net"):
            self.networks["evolved"] = policy
        else:
            raise ElsewiseError(f"the outputs of a {type(policy).__name__} are not known")

    def prepare(self, leaves: tuple[Tensor, ...]) -> Any:
        prepared = [prepare(leaf) for prepare, leaf in zip(self.preparations, leaves, strict=True)]
        return prepared[0] if self.keys == [None] else dict(zip(self.keys, prepared, strict=True))

    def forward(self, *leaves: Tensor) -> Tensors:
        seen = self.prepare(leaves)
        if "evolved" in self.networks:
            return self._evolved(seen)
        if "q" in self.networks:
            return self._q_learner(seen)
        return self._actor_critic(seen) if "policy" in self.networks else self._q_critic(seen)

    def _evolved(self, seen: Any) -> Tensors:
        """ARS has no critic, and takes the action with the best score."""
        policy = self.networks["evolved"]
        head = policy.action_net(policy.extract_features(seen, policy.features_extractor))
        if self.bounds is None:
            return {"logits": head}
        return {"mean": self.bounds.unscale(head) if policy.squash_output else self.bounds.clipped(head, head)["mean"]}

    def _q_learner(self, seen: Any) -> Tensors:
        q = self.networks["q"](seen)
        if q.dim() == 2:
            return {"value": q.amax(1), "q": q}
        quantiles, q = q, q.mean(1)
        best = q.argmax(1)[:, None, None].expand(-1, quantiles.shape[1], 1)
        return {"value": q.amax(1), "q": q, "value_std": quantiles.gather(2, best).std(1, unbiased=False)}

    def _actor_critic(self, seen: Any) -> Tensors:
        policy = self.networks["policy"]
        features = policy.extract_features(seen)
        acting, valuing = (features, features) if policy.share_features_extractor else features
        value = policy.value_net(policy.mlp_extractor.forward_critic(valuing))
        return {"value": value, **self.distribution(policy.mlp_extractor.forward_actor(acting))}

    def distribution(self, latent: Tensor) -> Tensors:
        policy = self.networks["policy"]
        head = policy.action_net(latent)
        if isinstance(policy.action_space, spaces.MultiBinary) and head.shape[1] == policy.action_space.n:
            return {"logits": torch.stack([torch.zeros_like(head), head], 2).flatten(1)}
        if self.bounds is None:
            return {"logits": head}
        std = _sde_std(policy, latent) if policy.use_sde else torch.zeros_like(head) + policy.log_std.exp()
        return (self.bounds.squashed if policy.squash_output else self.bounds.clipped)(head, std)  # type: ignore[no-any-return]

    def _q_critic(self, seen: Any) -> Tensors:
        actor, critic = self.networks["actor"], self.networks["critic"]
        if hasattr(actor, "get_action_dist_params"):
            mean, log_std, sde = actor.get_action_dist_params(seen)
            action = mean.tanh()
            outputs = self.bounds.squashed(mean, _sde_std(actor, sde["latent_sde"]) if sde else log_std.exp())
        else:
            action = actor(seen)
            outputs = {"mean": self.bounds.unscale(action)}
        features = BaseModel.extract_features(critic, seen, critic.features_extractor)

        def critics(actions: Tensor) -> Tensor:
            # A distributional critic has a column for each quantile.
            pairs = torch.cat([features, actions], 1)
            return torch.stack([network(pairs).mean(1) for network in critic.q_networks], 1)

        return outputs | self.bounds.criticised(action, critics)  # type: ignore[no-any-return]


def _sde_std(owner: Any, latent: Tensor) -> Tensor:
    noise = owner.action_dist
    return torch.sqrt(latent**2 @ noise.get_std(owner.log_std) ** 2 + noise.epsilon)


def saved_policy(layout: Layout, model: Any, normalize: Any = None) -> Policy:
    """`normalize` is the model's VecNormalize, or False if that left the observations alone."""
    policy = getattr(model, "policy", model)
    normalize = getattr(model, "_vec_normalize_env", None) if normalize is None else normalize
    last = last_observations(vars(model)) if normalize is None else None
    if last and is_plainly_normalised(last, policy.observation_space):
        raise ElsewiseError("this model was trained under VecNormalize: load that too, and pass it as normalize=")
    shapes = {path[0] if path else None: shape_of(leaf) for path, leaf in parts(layout.space)}
    if set(shapes) != set(keys_of(policy.observation_space)):
        raise ElsewiseError(f"the model observes {policy.observation_space}, but the run has the parts {list(shapes)}")
    preparations = []
    for key, shape in shapes.items():
        seen = at(policy.observation_space, key).shape
        if seen not in (shape, (*shape[2:], *shape[:2])):
            raise ElsewiseError(f"the model observes shape {seen}, but the run has {shape}")
        preparations.append(Preparation(key, shape, normalize or None, transposed=seen != shape))
    return Policy(policy, list(shapes), preparations)
