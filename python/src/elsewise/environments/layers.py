"""The wrappers of one Gymnasium environment. Before 1.0, Gymnasium can neither test for nor set what they hold."""

from typing import Any


def layers_of(env: Any) -> list[Any]:
    """From the outside in, ending with the environment itself."""
    layers = [env]
    while layers[-1] is not env.unwrapped:
        layers.append(layers[-1].env)
    return layers


def holder_of(env: Any, name: str) -> Any:
    """The outermost layer that has that attribute of its own, or None."""
    return next((layer for layer in layers_of(env) if name in dir(layer)), None)
