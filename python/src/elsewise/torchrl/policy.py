"""A TorchRL policy and critic as a function from observations to outputs. Nothing that samples or explores is run."""

from collections.abc import Iterator, Mapping
from typing import Any

import torch
from tensordict import TensorDict, unravel_key
from tensordict.nn import ProbabilisticTensorDictModule, TensorDictSequential
from torch import Tensor, nn

from ..agents.continuous import Bounds
from ..agents.torch import Tensors, TorchAgent
from ..errors import ElsewiseError
from ..spaces import bounds_of
from .envs import Key


class Policy(nn.Module):
    def __init__(self, policy: Any, critic: Any, action_spec: Any = None) -> None:
        super().__init__()
        stages = [stage for stage in _stages(policy) if not type(stage).__module__.endswith(".exploration")]
        head = next((stage for stage in stages if _is_head(stage)), None)
        self.stages: Any = nn.ModuleList(stages[: stages.index(head)] if head else stages)
        self.action_key: Key = unravel_key((head or policy).out_keys[0 if head else -1])
        self.recurrent = any(isinstance(part, nn.RNNBase | nn.RNNCellBase) for part in policy.modules())
        self.parameter_keys: dict[str, Key] = {}
        self.squashes = False
        self.support: Any = getattr(head, "support", None)
        settings: Mapping[str, Any] = {}
        if isinstance(head, ProbabilisticTensorDictModule):
            self.parameter_keys = dict(zip(head.dist_keys, head.in_keys, strict=True))
            self.squashes = head.distribution_class.__name__.startswith("Tanh")
            settings = head.distribution_kwargs or {}
        elif head:
            self.parameter_keys = {"q": head.action_value_key} | (
                {"mask": head.action_mask_key} if head.action_mask_key else {}
            )
        self.limits = _limits(action_spec or getattr(head or policy, "spec", None), self.action_key)
        if self.squashes:
            self.limits = settings.get("low", -1), settings.get("high", 1)
        self.bounds: Any = None
        self.critics: Any = nn.ModuleList(_critics(critic))
        # A critic may read what the policy's own stages have written.
        read = [*_inputs(self.stages), *(key for each in self.critics for key in _inputs([*self.stages, each]))]
        self.keys: list[Key] = [key for key in dict.fromkeys(read) if key != self.action_key]
        self.scales: dict[Key, tuple[Tensor, Tensor]] = {}
        self.dtypes: dict[Key, torch.dtype] = {}

    def fit(self, action_shape: tuple[int, ...]) -> dict[str, Any]:
        """Continuous actions have this shape. Returns their space."""
        low, high = (torch.as_tensor(limit).cpu().broadcast_to(action_shape).numpy() for limit in self.limits)
        self.bounds = Bounds(low, high)
        return {
            "type": "Box",
            "shape": list(action_shape),
            "dtype": "float32",
            "low": bounds_of(low),
            "high": bounds_of(high),
        }

    def forward(self, *leaves: Tensor) -> Tensors:
        data = self.data_of(self.keys, leaves)
        for stage in self.stages:
            data = stage(data)
        return self.outputs_in(data)

    def data_of(self, keys: list[Key], leaves: tuple[Tensor, ...]) -> Any:
        data = TensorDict({}, batch_size=[])
        for key, leaf in zip(keys, leaves, strict=True):
            if key in self.scales:
                leaf = leaf * self.scales[key][0].to(leaf) + self.scales[key][1].to(leaf)
            data.set(key, leaf.to(self.dtypes.get(key, leaf.dtype)))
        return data

    def outputs_in(self, data: Any) -> Tensors:
        outputs = self.distribution({name: data.get(key, None) for name, key in self.stored_keys().items()})
        return outputs | self.values(data, outputs)

    def stored_keys(self) -> dict[str, Key]:
        return self.parameter_keys or {"mean": self.action_key}

    def distribution(self, found: dict[str, Any]) -> Tensors:
        found = {name: value for name, value in found.items() if value is not None}
        if "q" in found and self.support is not None:
            found["q"] = (found["q"].softmax(-2) * self.support.to(found["q"])[:, None]).sum(-2)
        if "loc" in found or "param" in found:
            mean = found.get("loc", found.get("param")).flatten(1)  # type: ignore[union-attr]
            if self.bounds is None:
                self.fit(tuple(mean.shape[1:]))
            gaussian = self.bounds.squashed if self.squashes else self.bounds.clipped
            outputs: Tensors = gaussian(
                mean, torch.zeros_like(mean) + found.get("scale", torch.zeros_like(mean)).flatten(1)
            )
            return outputs if "scale" in found else {"mean": outputs["mean"]}
        return {name: value for name, value in found.items() if name in ("logits", "probs", "q", "mean", "mask")}

    def values(self, data: Any, outputs: Tensors) -> Tensors:
        def ask(action: Tensor | None = None) -> Tensor:
            asked = data.copy() if action is None else data.copy().set(self.action_key, action)
            return torch.cat([each(asked.copy()).get(each.out_keys[-1]).flatten(1) for each in self.critics], 1)

        if not self.critics:
            return {}
        if self.action_key not in _inputs([self.critics[0]]):
            found = ask()
            choices = outputs.get("logits", outputs.get("probs"))
            if choices is None or found.shape[1] == len(self.critics):
                return {"value": found.amin(1)}
            q = found.reshape(found.shape[0], len(self.critics), -1).amin(1)
            return {"value": ((choices.softmax(1) if "logits" in outputs else choices) * q).sum(1), "q": q}
        mean = outputs["mean"]
        if self.bounds is None:
            self.fit(tuple(mean.shape[1:]))
        if not self.bounds.finite:
            return {"value": ask(mean).amin(1)}
        return self.bounds.criticised(self.bounds.scale(mean), lambda unit: ask(self.bounds.unscale(unit)))  # type: ignore[no-any-return]

    def catch_up(self, critic: Any) -> None:
        """A loss with several Q networks trains stacked copies of the module that it was given, not the module."""
        if _is_stacked(critic):
            for key, stacked in critic.qvalue_network_params.items(True, True):
                name = key if isinstance(key, str) else ".".join(key)
                for index, copy in enumerate(self.critics):
                    copy.state_dict()[name].copy_(stacked.detach()[index])


def _is_stacked(critic: Any) -> bool:
    return hasattr(critic, "qvalue_network_params")


def _critics(critic: Any) -> list[Any]:
    if _is_stacked(critic):
        device = next(critic.qvalue_network_params.values(True, True)).device
        copies = (
            TorchAgent(critic.qvalue_network).frozen().module for _ in range(critic.qvalue_network_params.shape[0])
        )
        return [copy.to(device) for copy in copies]
    if critic is not None and not hasattr(critic, "out_keys"):
        raise ElsewiseError(f"critic must be a TensorDictModule, but is a {type(critic).__name__}")
    inner = getattr(critic, "critic_network", None) or getattr(critic, "value_network", None)
    return [] if critic is None else [inner or critic]


def _stages(module: Any) -> Iterator[Any]:
    if not hasattr(module, "in_keys"):
        raise ElsewiseError(f"the policy must be a TensorDictModule, but is a {type(module).__name__}")
    if isinstance(module, TensorDictSequential):
        for inner in module.module.values() if isinstance(module.module, nn.ModuleDict) else module.module:
            yield from _stages(inner)
    else:
        yield module


def _is_head(stage: Any) -> bool:
    return isinstance(stage, ProbabilisticTensorDictModule) or hasattr(stage, "action_value_key")


def _inputs(stages: Any) -> list[Key]:
    made: set[Key] = set()
    read: list[Key] = []
    for stage in stages:
        read += [key for key in map(unravel_key, stage.in_keys) if key not in made]
        made |= set(map(unravel_key, stage.out_keys))
    return read


def _limits(spec: Any, key: Key) -> tuple[Any, Any]:
    if hasattr(spec, "keys"):
        spec = spec.get(key, None)
    box = getattr(spec, "space", None)
    if not hasattr(box, "low") or type(spec).__name__.startswith("Unbounded"):
        return -torch.inf, torch.inf
    # The spec of a batched environment repeats its bounds for each one.
    return tuple(side.reshape(-1, side.shape[-1] if side.dim() else 1)[0] for side in (box.low, box.high))  # type: ignore[union-attr]
