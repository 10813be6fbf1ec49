"""A TorchRL policy with LSTMModules or GRUModules as a function of an observation and one state, which holds all."""

from typing import Any

import torch
from torch import Tensor, nn

from ..agents.memory import RecurrentAgent
from ..agents.torch import Tensors
from .envs import Key
from .policy import Policy


def recurrent_agent(policy: Policy, keys: list[Key]) -> RecurrentAgent | None:
    """`keys` are the observation's. None if there is memory outside the policy's own modules of those kinds."""
    known = [_rnn_in(stage) for stage in policy.stages]
    networks = [part for part in policy.modules() if isinstance(part, nn.RNNBase | nn.RNNCellBase)]
    if not all(any(network is rnn for rnn in known) for network in networks):
        return None
    module = RecurrentPolicy(policy, keys)
    return RecurrentAgent(module, sum(module.widths))


def is_memory(key: Key, policy: Policy) -> bool:
    written = {each for stage in policy.stages for each in stage.out_keys}
    return policy.recurrent and (key == "is_init" or ("next", *([key] if isinstance(key, str) else key)) in written)


class RecurrentPolicy(nn.Module):
    def __init__(self, policy: Policy, keys: list[Key]) -> None:
        super().__init__()
        self.policy, self.keys = policy, keys
        networks = [rnn for stage in policy.stages if (rnn := _rnn_in(stage)) is not None]
        self.widths = [(1 + (rnn.mode == "LSTM")) * rnn.num_layers * rnn.hidden_size for rnn in networks]

    def forward(self, *inputs: Tensor) -> Tensors:
        data = self.policy.data_of(self.keys, inputs[:-1])
        states, following = list(inputs[-1].split(self.widths, 1)), []
        for stage in self.policy.stages:
            if (rnn := _rnn_in(stage)) is None:
                data = stage(data)
                continue
            # The module's own call reshapes by the batch's size, which a trace would fix.
            output, state = _advance(rnn, data.get(stage.in_keys[0]), states.pop(0))
            data.set(stage.out_keys[0], output)
            following.append(state)
        return {**self.policy.outputs_in(data), "state_out": torch.cat(following, 1)}


def _rnn_in(stage: Any) -> Any:
    return next((rnn for name in ("lstm", "gru") if isinstance(rnn := getattr(stage, name, None), nn.RNNBase)), None)


def _advance(rnn: Any, features: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    count = 1 + (rnn.mode == "LSTM")
    parts = state.reshape(-1, count, rnn.num_layers, rnn.hidden_size).permute(1, 2, 0, 3).contiguous().unbind(0)
    output, following = rnn(features[:, None], parts if count == 2 else parts[0])
    return output[:, 0], torch.stack(following if count == 2 else [following]).permute(2, 0, 1, 3).flatten(1)
