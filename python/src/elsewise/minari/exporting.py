"""A run as a Minari dataset."""

import inspect
import json
import os
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import minari
import numpy as np
import pyarrow as pa
from gymnasium import spaces
from minari.data_collector import EpisodeBuffer

from ..agents.agent import OUTPUT_NAMES
from ..arrays import Array
from ..errors import ElsewiseError
from ..spaces import Layout, Space, dtype_of, parts, shape_of
from ..stored import numbers_of, read_spec, read_tables

_EPISODES_AT_ONCE = 64
_KEEPS_BYTES = "jpeg_encoding" in inspect.signature(minari.create_dataset_from_buffers).parameters
"""Before 0.5.4, Minari stores arrays of bytes as JPEG, so they are exported as wider integers."""


def export_dataset(folder: str | os.PathLike[str], dataset_id: str, **metadata: Any) -> Any:
    """Writes a run's folder as a local dataset, losslessly, with the agent's outputs as infos.

    `metadata` goes to `minari.create_dataset_from_buffers`.
    """
    spec = read_spec(Path(folder))
    if "action_space" not in spec:
        raise ElsewiseError(f"a Minari dataset needs actions, and {folder} has none")
    observations, actions = (_lossless(spec[name]) for name in ("observation_space", "action_space"))
    episodes = (_buffer_of(columns, observations, actions) for columns in _episodes(Path(folder)))
    buffers = (episode for episode in episodes if len(episode.rewards))
    dataset = minari.create_dataset_from_buffers(
        dataset_id,
        list(islice(buffers, _EPISODES_AT_ONCE)),
        observation_space=_gymnasium(observations.space),
        action_space=_gymnasium(actions.space),
        **({"jpeg_encoding": False} if _KEEPS_BYTES else {}) | metadata,
    )
    while more := list(islice(buffers, _EPISODES_AT_ONCE)):
        dataset.update_dataset_from_buffer(more)
    return dataset


def _lossless(space: Space) -> Layout:
    for _, leaf in parts(space):
        if leaf.get("dtype") == "uint8" and not _KEEPS_BYTES:
            leaf["dtype"] = "int16"
    return Layout(space)


def _episodes(folder: Path) -> Iterator[dict[str, Array]]:
    """Each unbroken stretch of an episode, as soon as it has ended."""
    going_on: dict[int, list[Any]] = {}
    for table in read_tables(folder):
        table = table.sort_by([("episode", "ascending"), ("step", "ascending")])
        numbers, times = (numbers_of(table[name]).ravel().astype(np.int64) for name in ("episode", "time"))
        starts = [0, *np.flatnonzero((np.diff(numbers) != 0) | (np.diff(times) != 1)) + 1, len(numbers)]
        for start, end in pairwise(starts):
            number, piece = int(numbers[start]), table.slice(start, end - start)
            if number in going_on and going_on[number][-1]["time"][-1].as_py() + 1 != times[start]:
                yield _columns(going_on.pop(number))
            going_on.setdefault(number, []).append(piece)
            if piece["terminated"][-1].as_py() or piece["truncated"][-1].as_py():
                yield _columns(going_on.pop(number))
    yield from map(_columns, going_on.values())


def _columns(pieces: list[Any]) -> dict[str, Array]:
    table = pa.concat_tables(pieces, promote_options="default")
    return {name: numbers_of(table[name]) for name in table.column_names if name != "caption"}


def _buffer_of(columns: dict[str, Array], observations: Layout, actions: Layout) -> Any:
    leaves = [rows for name, rows in columns.items() if name.startswith("observation")]
    finals = [rows for name, rows in columns.items() if name.startswith("final") and len(rows)]
    count = len(leaves[0])
    terminations, truncations = (columns[name].ravel().astype(bool) for name in ("terminated", "truncated"))
    if finals:
        leaves = [np.concatenate(pair) for pair in zip(leaves, finals, strict=True)]
    else:
        # Minari needs the observation after each step, so an episode that was cut off loses its last.
        count -= 1
        truncations[count - 1] = True
    widths = np.cumsum([np.prod(shape_of(leaf), dtype=int) for _, leaf in parts(actions.space)])
    infos = {
        name.removeprefix("custom."): np.pad(
            rows.astype(np.float64), ((0, count + 1 - len(rows)), (0, 0)), constant_values=np.nan
        )
        for name, rows in columns.items()
        if (name in OUTPUT_NAMES or name.startswith("custom.")) and len(rows) == len(terminations)
    }
    return EpisodeBuffer(
        observations=observations.join(observations.typed(leaves)),
        actions=actions.join(actions.typed(np.split(columns["action"][:count], widths[:-1], axis=1))),
        rewards=columns["reward"].ravel()[:count] if "reward" in columns else np.zeros(count),
        terminations=terminations[:count],
        truncations=truncations[:count],
        infos=infos,
        seed=_seed_of(columns),
    )


def _seed_of(columns: dict[str, Array]) -> int | None:
    """The seed of the episode's reset, if that alone leads to the first of these steps."""
    if columns["time"][0, 0] > 0:
        return None
    if seeds := [seed for seed in np.ravel(columns.get("seed", [])) if not np.isnan(seed)]:
        return int(seeds[0])
    start = json.loads(next(iter(np.ravel(columns.get("start", []))), "{}"))
    # Beside the generator's state, "seeded" may be the seed of an earlier episode.
    if "options" in start or "after" in start:
        return None
    return int(start["seeded"], 16) if "seeded" in start else start.get("seed")


def _gymnasium(space: Space) -> spaces.Space[Any]:
    kind = space["type"]
    if kind == "Dict":
        return spaces.Dict([(key, _gymnasium(inner)) for key, inner in space["entries"]])
    if kind == "Tuple":
        return spaces.Tuple(map(_gymnasium, space["spaces"]))
    if kind == "Discrete":
        return spaces.Discrete(space["n"], start=space.get("start", 0))
    shape = shape_of(space)
    if kind == "MultiBinary":
        return spaces.MultiBinary(shape)
    if kind == "MultiDiscrete":
        return spaces.MultiDiscrete(np.reshape(space["nvec"], shape), start=np.resize(space.get("start", 0), shape))
    dtype = np.dtype(dtype_of(space))
    limits = (
        (-np.inf, np.inf)
        if dtype.kind == "f"
        else (0, 1)
        if dtype.kind == "b"
        else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    )
    low, high = (
        np.resize(np.array([limit if bound is None else bound for bound in np.ravel(space.get(side))], dtype), shape)  # type: ignore[arg-type]
        for side, limit in zip(("low", "high"), limits, strict=True)
    )
    return spaces.Box(low, high, dtype=dtype.type)
