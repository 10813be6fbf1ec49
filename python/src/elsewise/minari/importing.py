"""A Minari dataset into a run, labelled by the user's agent."""

import json
from collections.abc import Iterator
from typing import Any

import minari
import numpy as np

from ..agents.agent import WitnessFunction, memory_of
from ..options import Options, checked, run_name
from ..saved import saved_agent
from ..sending import send_all
from ..spaces import Layout, parts
from ..spec import spec_of
from ..starts import seeded_start
from ..steps import Steps
from ..stream import Stream
from ..transport.server import Server


def import_dataset(dataset: Any, model: Any = None, witness: WitnessFunction | None = None, **options: Any) -> str:
    """Sends every episode of a dataset, or of the local one with that id, and returns the run's name.

    `model` and `witness` are as for `add_witness`. Unlike a recorder, this waits for the server and drops nothing.
    """
    own = checked({name: options.pop(name) for name in list(options) if name in Options.__annotations__})  # type: ignore[arg-type]
    dataset = minari.load_dataset(dataset, download=False) if isinstance(dataset, str) else dataset
    env_id = getattr(dataset.spec.env_spec, "id", None)
    spec = spec_of(dataset.observation_space, dataset.action_space, own, env_id, env_id=env_id)
    layout, actions = Layout(spec["observation_space"]), Layout(spec["action_space"], "the action")
    agent = saved_agent(layout, model, witness, options)
    if memory_of(agent):
        spec["policy_kind"] = "recurrent"
    if agent:
        # A stream would only mention a failure, and record on without labels.
        agent(layout.example())
    Server(own.get("url"), own.get("token"), own.get("runs")).runs()
    stream = Stream(run_name(own, dataset.id), spec, own, agent, model=model)
    episodes = zip(
        dataset.iterate_episodes(), dataset.storage.get_episode_metadata(dataset.episode_indices), strict=True
    )
    return send_all(stream, (steps for each in episodes for steps in _steps_of(*each, stream, actions)))


def _steps_of(episode: Any, metadata: dict[str, Any], stream: Stream, actions: Layout) -> Iterator[Steps]:
    count = len(episode.rewards)
    first = episode.observations
    for key in next(parts(stream.layout.space))[0]:
        first = first[key]
    # Some published episodes lack their final observation.
    whole = len(first) > count
    leaves = stream.layout.split(episode.observations, count + whole)
    ended = bool(count and (episode.terminations[-1] or episode.truncations[-1]))
    steps = count and Steps(
        [leaf[:count] for leaf in leaves],
        actions.flat(episode.actions, count),
        np.asarray(episode.rewards, np.float64).reshape(count),
        np.asarray(episode.terminations, bool).reshape(count),
        np.asarray(episode.truncations, bool).reshape(count),
        *stream.episodes.extend(episode.id, count, True),
        finals={count - 1: [leaf[count:] for leaf in leaves]} if whole and ended else {},
    )
    pieces = 1 + sum(leaf.nbytes for leaf in leaves) // (4 << 20)
    if steps:
        if metadata.get("seed") is not None:
            # HDF5 gives the options' numbers back as NumPy's.
            options = json.loads(json.dumps(metadata.get("options"), default=lambda value: np.asarray(value).tolist()))
            steps.starts[0] = seeded_start(int(metadata["seed"]), options, steps.actions)
        yield from map(steps.take, np.array_split(np.arange(count), min(count, pieces)))
