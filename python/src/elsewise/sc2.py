"""Gives a StarCraft II bot's value and policy to `elsewise record sc2 --proxy`, which joins them to its frames."""

import http.client
import json
import math
from typing import Any

from .arrays import copy_of
from .errors import ElsewiseError, Shield

_SPELLINGS = {math.inf: "Infinity", -math.inf: "-Infinity"}


class ProxyOutputs:
    """Sends outputs to the proxy on this machine. Nothing that goes wrong is raised into the bot."""

    def __init__(self, port: int = 8167, *, timeout: float = 5.0) -> None:
        self.policy = 0
        """The version of the policy that is acting. Raise it when the weights change."""
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=timeout)
        self._shield = Shield()

    def send(self, game_loop: Any, *, episode: int | None = None, **outputs: Any) -> bool:
        """What the agent made of its observation at `game_loop`: any of `value`, `logits`, `probs`, `q` and so on.

        Call it before the episode ends. `episode` counts the games that the proxy has seen begin, from 0, and
        defaults to the one under way. Returns whether the proxy took the outputs.
        """
        return self._shield("outputs were not recorded", self._post, game_loop, episode, outputs)

    def close(self) -> None:
        self._connection.close()

    def _post(self, game_loop: Any, episode: int | None, outputs: dict[str, Any]) -> None:
        body = {
            "game_loop": copy_of(game_loop).item(),
            "policy": self.policy,
            "outputs": {name: _numbers(value) for name, value in outputs.items() if value is not None},
        }
        if episode is not None:
            body["episode"] = int(episode)
        data = json.dumps(body).encode()
        try:
            refusal = self._exchange(data)
        except ConnectionError:
            # The proxy closes a connection that has been idle.
            refusal = self._exchange(data)
        if refusal is not None:
            raise ElsewiseError(refusal)

    def _exchange(self, data: bytes) -> str | None:
        try:
            self._connection.request("POST", "/outputs", data, {"Content-Type": "application/json"})
            response = self._connection.getresponse()
            text = response.read().decode()
        except BaseException:
            self.close()
            raise
        return None if response.status == 204 else text or f"HTTP {response.status}"


def _numbers(value: Any) -> list[float | str]:
    """JSON has no infinities, and a masked logit often is one."""
    numbers = copy_of(value).astype(float).ravel().tolist()
    return [number if math.isfinite(number) else _SPELLINGS.get(number, "NaN") for number in numbers]
