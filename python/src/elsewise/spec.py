"""What a run is about: its spaces, with the user's names and words for their parts."""

import math
from collections.abc import Mapping
from typing import Any

from .errors import ElsewiseError, say
from .options import Options
from .spaces import Space, describe, parts, shape_of

Spec = dict[str, Any]

_KEYS = ("name", "categorical", "labels", "words")


def spec_of(observation_space: Any, action_space: Any, options: Options, stack: int = 1, **more: Any) -> Spec:
    """`stack` is the number of frames in an observation, which the user need name only one of."""
    observations, actions = describe(observation_space, options.get("channels")), describe(action_space)
    for option, space in (("features", observations), ("actions", actions)):
        for path, leaf in parts(space):
            try:
                if (names := _at(options.get(option), path)) is not None:
                    _name(leaf, list(names), option == "actions", stack)
            except ElsewiseError as error:
                # A slip in the names is no reason to lose the steps.
                say(f"{option}{''.join(f'[{key!r}]' for key in path)} is ignored: {error}")
    outcomes = [
        {"name": name, "categorical": True, "labels": _labels(labels)}
        for name, labels in options.get("categories", {}).items()
    ]
    return {"observation_space": observations, "action_space": actions, "outcomes": outcomes or None, **more}


def _at(names: Any, path: tuple[Any, ...]) -> Any:
    if names is None:
        return None
    for key in path:
        try:
            names = names[key]
        except LookupError:
            return None
        except TypeError:
            raise ElsewiseError("a Dict space needs a dict of lists") from None
    if isinstance(names, Mapping) and "name" not in names:
        raise ElsewiseError(f"expected a list, but got a dict with keys {list(names)}")
    return [names] if isinstance(names, str | Mapping) else names


def _name(leaf: Space, names: list[Any], is_action: bool, stack: int) -> None:
    if leaf["type"] == "Discrete" and len(names) == leaf["n"] and (is_action or len(names) > 1):
        names = [{"name": "action" if is_action else "state", "labels": _labels(names, leaf["start"])}]
    features = [_feature(name) for name in names]
    count, noun = _named_parts(leaf)
    if not is_action and stack > 1 and len(features) * stack == count:
        ages = range(stack - 1, 0, -1)
        features = [{"name": f"{each['name']} (t-{age})"} for age in ages for each in features] + features
    if len(features) != count:
        expected = f"{leaf['n']} choices" if leaf["type"] == "Discrete" else f"{count} {noun}"
        raise ElsewiseError(f"the space has {expected}, but {len(names)} names were given")
    leaf["features"] = features


def _feature(given: Any) -> dict[str, Any]:
    feature = dict(given) if isinstance(given, Mapping) else {"name": str(given)}
    if not feature.get("name") or not set(feature) <= set(_KEYS):
        raise ElsewiseError(f"a feature needs a name, and may have {', '.join(_KEYS[1:])}, but is {given!r}")
    if "labels" in feature:
        feature = {"categorical": True, **feature, "labels": _labels(feature["labels"])}
    return feature


def _labels(labels: Any, start: int = 0) -> dict[str, str]:
    pairs = labels.items() if isinstance(labels, Mapping) else enumerate(labels, start)
    return {str(int(number)): str(label) for number, label in pairs}


def _named_parts(leaf: Space) -> tuple[int, str]:
    shape = shape_of(leaf)
    if len(shape) < 2 or (len(shape) == 2 and leaf.get("dtype", "").startswith("float")):
        return math.prod(shape), "elements"
    picture = shape[-3:-1] if leaf.get("channels") == "last" else shape[-2:]
    return math.prod(shape) // math.prod(picture), "layers"
