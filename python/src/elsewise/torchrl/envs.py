"""What is read from an environment. Never by trying an attribute: a batched one would ask its workers for it."""

from typing import Any

from tensordict import unravel_key
from torch import Tensor
from torchrl.envs import TransformedEnv

Key = str | tuple[str, ...]


def env_id_of(env: Any) -> str | None:
    base = env.base_env if isinstance(env, TransformedEnv) else env
    return None if base is None else vars(base).get("_constructor_kwargs", {}).get("env_name")


def gymnasium_env_in(env: Any) -> Any:
    """None unless it wraps one."""
    return vars(env.base_env if isinstance(env, TransformedEnv) else env).get("_env")


def scales_of(env: Any, keys: list[Key]) -> dict[Key, tuple[Tensor, Tensor]]:
    """For each key whose last transform is an ObservationNorm, the factor and offset that it applies."""
    scales: dict[Key, tuple[Tensor, Tensor]] = {}
    transform = env.transform if isinstance(env, TransformedEnv) else None
    for each in getattr(transform, "transforms", [transform] if transform is not None else []):
        name = type(each).__name__
        for key in set(map(unravel_key, each.out_keys or [])) & set(keys) if name != "DoubleToFloat" else ():
            scales.pop(key, None)
            if name == "ObservationNorm":
                loc, scale = each.loc.detach().cpu(), each.scale.detach().cpu()
                scales[key] = (1 / scale, -loc / scale) if each.standard_normal else (scale, loc)
    return scales
