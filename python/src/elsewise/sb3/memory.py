"""A RecurrentPPO policy as a function of an observation and a state, which holds all of its LSTMs' memory."""

from typing import Any

import torch
from torch import Tensor, nn

from ..agents.memory import RecurrentAgent
from ..agents.torch import Tensors
from .policy import Policy


class RecurrentPolicy(nn.Module):
    """Its last input is the state, with one row for each observation, and it returns the next as "state_out"."""

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.policy = policy
        own = policy.networks["policy"]
        # Hidden and cell state, for each layer of the actor and then of the critic.
        self.widths = [2 * each.num_layers * each.hidden_size for each in (own.lstm_actor, own.lstm_critic) if each]

    def forward(self, *inputs: Tensor) -> Tensors:
        own = self.policy.networks["policy"]
        features = own.extract_features(self.policy.prepare(inputs[:-1]))
        acting, valuing = (features, features) if own.share_features_extractor else features
        states = list(inputs[-1].split(self.widths, 1))
        acting, states[0] = _advance(own.lstm_actor, acting, states[0])
        if own.lstm_critic:
            valuing, states[1] = _advance(own.lstm_critic, valuing, states[1])
        else:
            valuing = acting if own.shared_lstm else own.critic(valuing)
        value = own.value_net(own.mlp_extractor.forward_critic(valuing))
        outputs = self.policy.distribution(own.mlp_extractor.forward_actor(acting))
        return {"value": value, **outputs, "state_out": torch.cat(states, 1)}


def recurrent_agent(policy: Policy) -> RecurrentAgent:
    module = RecurrentPolicy(policy)
    return RecurrentAgent(module, sum(module.widths))


def _advance(lstm: Any, features: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    hidden, cell = state.reshape(-1, 2, lstm.num_layers, lstm.hidden_size).permute(1, 2, 0, 3).unbind(0)
    output, following = lstm(features[None], (hidden.contiguous(), cell.contiguous()))
    return output[0], torch.stack(following).permute(2, 0, 1, 3).flatten(1)
