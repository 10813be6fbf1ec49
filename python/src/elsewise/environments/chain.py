"""An environment as its innermost object and the wrappers around it, whichever library holds it."""

import re
import sys
from dataclasses import dataclass, field
from typing import Any

from ..agents.agent import keeping_random_state
from .making import make

_PUBLIC = ("gymnasium.envs.", "minigrid.", "ale_py.")
# These pick, repeat, reshape or redraw, and leave the meaning of each number alone.
_FAITHFUL = re.compile(
    "FrameStack|Flatten|Reshape|Dtype|FilterObs|DelayObs|TimeAware|ImgObs|FullyObs|DictObservationSpace|DirectionObs"
    "|ClipAction|RescaleAction|StickyAction|VecNormalize"
)


@dataclass
class Chain:
    base: Any = None
    wrappers: list[str] = field(default_factory=list)
    """Their classes' names."""
    stack: int = 1
    alters_observations: bool = False
    alters_actions: bool = False
    stand_in: bool = False
    """The base was made from its id, because the real one is in another process."""

    def add(self, name: str, methods: Any = ()) -> None:
        self.wrappers.append(name)
        if not _FAITHFUL.search(name):
            observes = {"observation", "observations"} & set(methods) or re.search("Obs|Normalize(?!Reward)", name)
            self.alters_observations |= bool(observes)
            self.alters_actions |= bool({"action", "actions"} & set(methods) or re.search("Action(?!Mask)", name))


def chain_of(env: Any) -> Chain:
    """Attributes are read with `vars`, because wrappers pass unknown ones on, even to other processes."""
    chain = Chain()
    while (inner := _inside(env)) is not None:
        chain.add(type(env).__name__, dir(type(env)))
        own = vars(env)
        chain.stack *= own.get("stack_size") or own.get("num_stack") or getattr(own.get("stacked_obs"), "n_stack", 1)
        env = inner
    if isinstance(env, str):
        _stand_in(chain, env)
    elif type(env).__name__ in ("SubprocVecEnv", "AsyncVectorEnv"):
        _ask_worker(chain, env)
    else:
        chain.base = env
    # The zeros that pad a stack of normalised frames are recorded as the mean, which is no category.
    chain.alters_observations |= {"VecNormalize", "VecFrameStack"} <= set(chain.wrappers)
    return chain


def _inside(env: Any) -> Any:
    own = getattr(env, "__dict__", {})
    # Gymnasium's wrappers, Stable-Baselines3's, TorchRL's GymEnv, and vectors in this process.
    found = next((own[name] for name in ("env", "venv", "_env") if own.get(name) is not None), None)
    return own["envs"][0] if found is None and isinstance(own.get("envs"), list) else found


def _ask_worker(chain: Chain, vector: Any) -> None:
    """Only for text and numbers: a worker dies if it is asked for something that cannot be pickled."""

    def call(method: str, *arguments: str) -> Any:
        if hasattr(type(vector), "env_method"):
            return vector.env_method(method, *arguments, indices=0)[0]
        return vector.call(method, *arguments)[0]

    # Such as <Monitor<TimeLimit<HopperEnv<Hopper-v5>>>>.
    *wrappers, innermost = re.findall(r"<([^<>]+)", call("__str__")) or [""]
    for name in wrappers:
        chain.add(name)
    if "FrameStackObservation" in wrappers:
        chain.stack *= call("get_wrapper_attr", "stack_size")
    elif "FrameStack" in wrappers and sys.modules["gymnasium"].__version__.startswith("0."):
        chain.stack *= call("get_wrapper_attr", "num_stack")
    _stand_in(chain, innermost)


def _stand_in(chain: Chain, env_id: str) -> None:
    """Only a public environment is made: a user's own may be costly, or hold a port or a robot."""
    gymnasium = sys.modules.get("gymnasium")
    spec = gymnasium and gymnasium.registry.get(env_id.rpartition(":")[2])
    if spec and isinstance(spec.entry_point, str) and spec.entry_point.startswith(_PUBLIC):
        with keeping_random_state():
            chain.base, chain.stand_in = make(spec.id).unwrapped, True
        chain.base.close()
