"""What the env-to-module connectors do to an observation, done again in torch with frozen statistics."""

from collections.abc import Callable
from functools import partial, reduce
from operator import getitem
from typing import Any, Literal

import torch
from torch import Tensor, nn

from ..spaces import Layout, Space, describe, parts

Path = tuple[Any, ...]
Step = Callable[[dict[Path, Tensor]], dict[Path, Tensor]]

_DEFAULTS = {
    "AddObservationsFromEpisodesToBatch",
    "AddTimeDimToBatchAndZeroPad",
    "AddStatesFromEpisodesToBatch",
    "AgentToModuleMapping",
    "BatchIndividualItems",
    "NumpyToTensor",
}
_EPSILON = 1e-6


def pipeline_of(algorithm: Any) -> Any:
    return algorithm.env_runner._env_to_module if algorithm.env_runner else algorithm.env_to_module_connector


def pieces_of(pipeline: Any) -> list[Any]:
    return [piece for piece in pipeline.connectors if type(piece).__name__ not in _DEFAULTS]


def kind_of(pieces: list[Any]) -> Literal["known", "stored", "opaque"]:
    """Whether the module's input can be made from a raw observation, is what episodes store, or is neither."""
    if all(type(piece).__name__ in _STEPS for piece in pieces):
        return "known"
    names = [{base.__name__ for base in type(piece).__mro__} for piece in pieces]
    rewriting = {*_STEPS, "SingleAgentObservationPreprocessor", "MultiAgentObservationPreprocessor"}
    return "stored" if all(bases & rewriting for bases in names) else "opaque"


def recorded_kind(algorithm: Any) -> Literal["known", "stored", "opaque"]:
    """A team's observations are not taken from its environment, so they are recorded as its modules read them."""
    kind = kind_of(pieces_of(pipeline_of(algorithm)))
    return "stored" if algorithm.config.is_multi_agent and kind == "known" else kind


class Preparation(nn.Module):
    def __init__(self, layout: Layout, pieces: list[Any]) -> None:
        super().__init__()
        self.paths = [path for path, _ in parts(layout.space)]
        self.steps = [_STEPS[type(piece).__name__](piece) for piece in pieces]
        self.output = Layout(describe(pieces[-1].observation_space)) if pieces else layout

    def forward(self, *leaves: Tensor) -> Any:
        named = dict(zip(self.paths, leaves, strict=True))
        for step in self.steps:
            named = step(named)
        return self.output.join(named[path] for path, _ in parts(self.output.space))


def _mean_std(piece: Any) -> Step:
    scales = {}
    for path, leaf in parts(describe(piece.input_observation_space)):
        statistics = piece._filters and reduce(getitem, path, piece._filters[None].running_stats)
        if leaf["type"] == "Box" and statistics and statistics.n > 1:
            mean = statistics.mean if piece.de_mean_to_zero else 0
            deviation = statistics.std + _EPSILON if piece.de_std_to_one else 1
            scales[path] = [torch.tensor(each, dtype=torch.float32) for each in (mean, deviation)]
    return partial(_normalise, scales, piece.clip_by_value)


def _normalise(scales: dict[Path, list[Tensor]], clip: float | None, named: dict[Path, Tensor]) -> dict[Path, Tensor]:
    scaled = {path: (named[path] - mean) / deviation for path, (mean, deviation) in scales.items()}
    return named | {path: leaf.clamp(-clip, clip) if clip else leaf for path, leaf in scaled.items()}


def _flattening(piece: Any) -> Step:
    # RLlib takes a Dict's keys in sorted order.
    leaves = sorted(parts(describe(piece.input_observation_space)), key=lambda part: part[0])
    # It can leave keys out from Ray 2.52.
    removed = getattr(piece, "_keys_to_remove", ())
    return partial(_flatten, [(path, leaf) for path, leaf in leaves if not path or path[0] not in removed])


def _flatten(leaves: list[tuple[Path, Space]], named: dict[Path, Tensor]) -> dict[Path, Tensor]:
    columns = []
    for path, leaf in leaves:
        rows = named[path].reshape(named[path].shape[0], -1)
        sizes = leaf.get("nvec", [leaf["n"]] if "n" in leaf else [])
        columns += [(rows[:, i : i + 1] == torch.arange(n)).float() for i, n in enumerate(sizes)] or [rows]
    return {(): torch.cat(columns, 1)}


_STEPS: dict[str, Callable[[Any], Step]] = {"MeanStdFilter": _mean_std, "FlattenObservations": _flattening}
