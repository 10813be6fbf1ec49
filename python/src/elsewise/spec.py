"""What a run is about: its spaces, with the user's names and words for their parts, or else the environment's."""

from collections.abc import Mapping
from typing import Any

from .environments import Names, names_of
from .errors import ElsewiseError, cause_of, say
from .options import Options
from .spaces import Space, describe, named_parts, parts, shape_of

Spec = dict[str, Any]

_KEYS = ("name", "categorical", "labels", "words", "age")
_CLAUSES = ("more", "less", "lessPositive", "lessNegative", "high", "low")


def spec_of(observation_space: Any, action_space: Any, options: Options, env: Any = None, **more: Any) -> Spec:
    """`env` is the environment, a vector of them or an id. Of a stack of frames, the user need name only one."""
    observations, actions = describe(observation_space, options.get("channels")), describe(action_space)
    known = _known_names(env, observations, actions)
    for option, space, own in (("features", observations, known.features), ("actions", actions, known.actions)):
        for path, leaf in parts(space):
            stack = _frames_in(leaf, known.stack) if option == "features" else 1
            if not leaf.get("features") and (names := _at(own, path) or _unnamed(leaf, path, stack)):
                _name(leaf, list(names), option == "actions", stack)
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


def _known_names(env: Any, observations: Space, actions: Space) -> Names:
    try:
        return names_of(env, observations, actions)
    except Exception as error:
        say(f"the environment's own names are not used: {cause_of(error)}")
        return Names()


def _frames_in(leaf: Space, stack: int) -> int:
    """1 unless the leaf's elements or layers are those of each frame in turn."""
    (count, noun), shape = named_parts(leaf), shape_of(leaf)
    interleaved = noun == "elements" and len(shape) == 2 and shape[0] != stack
    return 1 if count % stack or interleaved else stack


def _unnamed(leaf: Space, path: tuple[Any, ...], stack: int) -> list[str] | None:
    """Names for one frame of a stack, so that the older frames can be told from it."""
    if stack == 1:
        return None
    count, noun = named_parts(leaf)
    count //= stack
    if part := ".".join(map(str, path)):
        return [f"{part}[{index}]" for index in range(count)]
    if noun == "layers" and count in (1, 3) and leaf.get("dtype") == "uint8":
        return ["screen"] if count == 1 else ["red", "green", "blue"]
    return [f"{'layer' if noun == 'layers' else 'feature'} {index}" for index in range(count)]


def _at(names: Any, path: tuple[Any, ...]) -> Any:
    for key in path:
        if names is None:
            break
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
    count, noun = named_parts(leaf)
    if len(features) * stack == count:
        features = [_earlier(each, age) for age in range(stack - 1, 0, -1) for each in features] + features
    if len(features) != count:
        expected = f"{leaf['n']} choices" if leaf["type"] == "Discrete" else f"{count} {noun}"
        raise ElsewiseError(f"the space has {expected}, but {len(names)} names were given")
    leaf["features"] = features


def _earlier(feature: dict[str, Any], age: int) -> dict[str, Any]:
    """The same feature in an older frame, where it has the same labels. The player is the one in the newest."""
    when = "one step earlier" if age == 1 else f"{age} steps earlier"
    words = {
        key: f"{word} {when}" if key in _CLAUSES else word
        for key, word in feature.get("words", {}).items()
        if not key.startswith("player")
    }
    return {
        **feature,
        "name": f"{feature['name']} (t-{age})",
        "age": age,
        **({"words": words} if "words" in feature else {}),
    }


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
