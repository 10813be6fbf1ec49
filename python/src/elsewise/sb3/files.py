"""What Stable-Baselines3 saves: a model's zip, of any algorithm, and the VecNormalize that goes with it."""

import pickle
import re
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize
from stable_baselines3.common.vec_env.patch_gym import _convert_space

from ..errors import ElsewiseError, cause_of, say
from .normalised import LastObservations, is_plainly_normalised, last_observations
from .observations import wrappers_of

# Training needs these, and they are the functions that fail to load under another version of Python.
_UNUSED = dict.fromkeys(("lr_schedule", "learning_rate", "clip_range", "clip_range_vf", "exploration_schedule"))
_REPRODUCED = ("VecNormalize", "VecFrameStack", "VecTransposeImage", "VecMonitor", "VecCheckNan", "VecVideoRecorder")
_STATISTICS_HOLD = re.compile(
    r"stable_baselines3\.common\.(vec_env\.vec_normalize\.VecNormalize|running_mean_std\.RunningMeanStd)"
    r"|gym(nasium)?\.spaces\.\w+\.[A-Z]\w+|collections\.OrderedDict"
    r"|numpy\.(dtype|ndarray|_?core\.(multiarray\.(_reconstruct|scalar)|numeric\._frombuffer))"
    r"|numpy\.random\.(_pickle\.__\w+_ctor|_pcg64\.PCG64|bit_generator\.(SeedSequence|__pyx_unpickle_SeedSequence))"
)


class Saved(NamedTuple):
    policy: Any
    normalize: Any
    gamma: float | None
    last: LastObservations | None


def load(path: Path, normalize: Any = None) -> Saved:
    """The policy alone, with no replay buffer. `normalize` is a VecNormalize, its file, or False for none."""
    path = path if path.exists() or not Path(f"{path}.zip").exists() else Path(f"{path}.zip")
    if not path.is_file():
        raise ElsewiseError(f"cannot read the agent {path}: there is no such file", "not_found")
    if not zipfile.is_zipfile(path):
        raise ElsewiseError(f"{path} is neither a Stable-Baselines3 zip nor an .onnx file")
    try:
        data, weights, _ = load_from_zip_file(path, device="cpu", custom_objects=_UNUSED)
        if not data or "policy_class" not in data:
            raise ElsewiseError("it holds no Stable-Baselines3 policy")
        policy = _policy_of(data)
        policy.load_state_dict(weights["policy"])
    except Exception as error:
        raise ElsewiseError(f"cannot load {path}: {cause_of(error)}") from error
    policy.set_training_mode(False)
    last = last_observations(data)
    if isinstance(normalize, str | Path):
        normalize = _statistics(Path(normalize))
    elif normalize is None and last:
        normalize = _statistics_beside(path, last, data["observation_space"])
    return Saved(policy, normalize, data.get("gamma"), last)


def missing_statistics(model: object) -> ElsewiseError:
    return ElsewiseError(
        f"{model} was trained under VecNormalize, whose statistics are saved apart: name their file with "
        "--normalize or normalize=. If its observations were not normalised, say --no-normalize or normalize=False"
    )


def _policy_of(data: dict[str, Any]) -> Any:
    kind, arguments = data["policy_class"], dict(data["policy_kwargs"])
    arguments.pop("device", None)
    if isinstance(layers := arguments.get("net_arch"), list) and layers and isinstance(layers[0], dict):
        # As versions before 1.8 wrote it.
        arguments["net_arch"] = layers[0]
    if data.get("use_sde"):
        arguments["use_sde"] = True
    spaces = [_convert_space(data[name]) for name in ("observation_space", "action_space")]
    # ARS alone learns without gradients.
    evolved = any(base.__name__ == "ARSPolicy" for base in kind.__mro__)
    return kind(*spaces, *([] if evolved else [lambda _: 0.0]), **arguments)


def _statistics(path: Path) -> VecNormalize:
    try:
        with path.open("rb") as file:
            found = _OnlyStatistics(file).load()
    except OSError as error:
        raise ElsewiseError(f"cannot read {path}: {error.strerror}", "not_found") from None
    except Exception as error:
        raise ElsewiseError(f"{path} is not a saved VecNormalize: {cause_of(error)}") from error
    if not isinstance(found, VecNormalize):
        raise ElsewiseError(f"{path} is not a saved VecNormalize, but a {type(found).__name__}")
    return found


class _OnlyStatistics(pickle.Unpickler):
    """Runs none of a file's code, because one that lies beside the model was not named by the user."""

    def find_class(self, module: str, name: str) -> Any:
        if not _STATISTICS_HOLD.fullmatch(f"{module}.{name}"):
            raise ElsewiseError(f"it holds a {module}.{name}")
        return super().find_class(module, name)


def _statistics_beside(path: Path, last: LastObservations, space: Any) -> VecNormalize | None:
    """Where CheckpointCallback, the Zoo and the manual's examples leave them."""
    near = [*path.parent.glob("*.pkl"), *(path.parent / path.stem).glob("*.pkl")]
    named = {file: re.sub(r"[-_.]?vec_?norm(ali[sz]e)?[-_.]?", "_", file.stem, flags=re.I).strip("_") for file in near}
    own = [file for file, rest in named.items() if rest == path.stem != file.stem]
    files = own or [file for file, rest in named.items() if rest in ("", "stats")]
    fitting = [(file, found) for file in files if _fits(found := _statistics(file), *last)]
    if len(fitting) == 1:
        say(f"observations are normalised with {fitting[0][0]}")
        return fitting[0][1]
    if fitting or is_plainly_normalised(last, space):
        raise missing_statistics(path)
    return None


def _fits(normalize: Any, raw: Any, seen: Any, off_policy: bool) -> bool:
    """Whether these could be the model's own statistics, by the last observation that it saved in both forms."""
    pairs = [(raw[key], seen[key]) for key in raw] if isinstance(raw, dict) else [(raw, seen)]
    try:
        scaled = normalize.normalize_obs(raw)
    except (ValueError, LookupError, TypeError, AssertionError):
        return False
    if not off_policy or any(before.shape != after.shape for before, after in pairs):
        return True
    guesses = list(scaled.values()) if isinstance(scaled, dict) else [scaled]
    miss = sum(np.abs(guess - 1.0 * after).sum() for guess, (_, after) in zip(guesses, pairs, strict=True))
    return bool(miss <= sum(np.abs(before - 1.0 * after).sum() for before, after in pairs))


def inside_vector(vector: Any) -> tuple[Any, VecNormalize | None]:
    """The first environment of a VecEnv, and its VecNormalize. Frames are stacked again for a model that needs it."""
    *wrappers, inner = wrappers_of(vector)
    odd = [each for each in wrappers if type(each).__name__ not in _REPRODUCED]
    if odd or not isinstance(inner, DummyVecEnv):
        name = type([*odd, inner][0]).__name__
        raise ElsewiseError(f"a {name} cannot be played: pass one Gymnasium environment, or its id")
    return inner.envs[0], next((each for each in wrappers if isinstance(each, VecNormalize)), None)
