"""One call from a trained agent to the viewer."""

import os
import sys
import webbrowser
from contextlib import closing
from typing import Any

from .agents.agent import WitnessFunction
from .client import Run, connect
from .errors import ElsewiseError, say
from .options import Options, checked, run_name
from .playback.players import player_of
from .playback.rollout import Rollout
from .sending import send_all
from .stream import Stream
from .transport.server import Server
from .transport.simulating import Recipe


def inspect(
    model: Any,
    env: Any,
    witness: WitnessFunction | None = None,
    *,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    sample: bool = False,
    browser: bool = True,
    **options: Any,
) -> Run:
    """Plays the agent, records it, opens the viewer, and returns the run to ask, with a copy of `env` as its simulator.

    `model` and `witness` are as for `add_witness`, and `model` may also be the path of a Stable-Baselines3 zip.
    `env` is a Gymnasium environment or id, a DummyVecEnv, or TorchRL's GymEnv. The agent takes its preferred action
    unless `sample` is set, and episode i is reset with `seed + i`.
    """
    for name, value, least in (("steps", steps, 1), ("episodes", episodes, 1), ("seed", seed, 0)):
        if value is not None and not (isinstance(value, int) and value >= least):
            raise ElsewiseError(f"{name} must be a whole number from {least}, but is {value!r}")
    own = checked({name: options.pop(name) for name in list(options) if name in Options.__annotations__})  # type: ignore[arg-type]
    with closing(player_of(model, env, witness, own, options, _command)) as player:
        recipe = _recipe_of(env if isinstance(env, str) else player.env)
        rollout = Rollout(player, steps, episodes, seed, sample)
        with closing(Server(own.get("url"), own.get("token"), own.get("runs"))) as server:
            server.runs()
        weights = getattr(player.agent, "module", None)
        stream = Stream(run_name(own, player.spec["env_id"]), player.spec, own, player.agent, model=weights)
        if player.onnx:
            stream.link.upload(stream.version, player.onnx)
        name = send_all(stream, rollout.batches())
    run = connect(
        name,
        url=own.get("url"),
        token=own.get("token"),
        valid=own.get("valid"),
        mask=own.get("mask"),
        render=own.get("render"),
    )
    if recipe:
        run.simulate(recipe)
    if browser and _has_screen():
        webbrowser.open(run.server.address.link(name, token=True))
    return run


def _recipe_of(env: Any) -> Recipe | None:
    try:
        return Recipe(env)
    except ElsewiseError as error:
        say(f"the run has no simulator until `run.simulate(...)` offers one: {error}")
        return None


def _command() -> list[str]:
    from elsewise_command import Unavailable, command_line

    try:
        return command_line()
    except Unavailable as error:
        raise ElsewiseError(str(error), "unavailable") from None


def _has_screen() -> bool:
    """Without one, Python would start a text browser in the user's terminal. The link is printed in any case."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
