"""A TorchRL policy that has finished training, as an agent."""

from typing import Any

from ..agents.torch import TorchAgent
from ..errors import ElsewiseError
from ..spaces import Layout, parts
from .envs import scales_of
from .memory import is_memory, recurrent_agent
from .policy import Policy


def saved_agent(layout: Layout, policy: Any, critic: Any = None, env: Any = None) -> TorchAgent:
    """`env` supplies the action bounds and any ObservationNorm."""
    module = Policy(policy, critic, getattr(env, "full_action_spec", None))
    keys = [key for key in module.keys if not is_memory(key, module)]
    leaves = [leaf for _, leaf in parts(layout.space)]
    if len(leaves) != len(keys):
        raise ElsewiseError(f"the policy reads {keys}, but the run's observation has {len(leaves)} parts")
    module.scales = scales_of(env, keys)
    module.catch_up(critic)
    agent = recurrent_agent(module, keys) if module.recurrent else TorchAgent(module)
    if agent is None:
        raise ElsewiseError("the policy keeps a memory outside an LSTMModule or a GRUModule, so it cannot be asked")
    return agent
