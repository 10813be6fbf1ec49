"""Has the server audit a policy, compare two or run checks, and follows its progress."""

import math
import os
import sys
import time
from collections.abc import Callable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from .errors import ElsewiseError
from .saved import onnx_message
from .spaces import Layout
from .transport.server import Server, Subscription
from .transport.wire import Message

Progress = Callable[[float, str], None]
"""Hears the share that is done, from 0 to 1, and what is being examined."""


def policy_message(layout: Layout, policy: Any, options: Mapping[str, Any]) -> int | Message | None:
    """`policy` is a version of the run's, a file or model, or a dict of `model` with options of its own."""
    if policy is None:
        return None
    if isinstance(policy, Integral):
        return int(policy)
    given = {**options, **(policy if isinstance(policy, Mapping) and "model" in policy else {"model": policy})}
    model = given.pop("model")
    name = given.pop("name", Path(model).name if isinstance(model, str | os.PathLike) else None)
    return onnx_message(layout, model, **given) | ({} if name is None else {"name": name})


def result_of(server: Server, topic: Message, timeout: float | None, progress: Progress | None) -> Any:
    """Leaving early, as by Ctrl-C, stops the server's work."""
    deadline = math.inf if timeout is None else time.monotonic() + timeout
    topic = {key: value for key, value in topic.items() if value is not None}
    show = progress or _show
    with Subscription(server, topic, dict, timeout, is_job=True) as events:
        while True:
            event = next(events)
            show(event["share"], event["title"])
            if "result" in event:
                return event["result"]
            if time.monotonic() > deadline:
                raise ElsewiseError(f"waited {timeout:g} seconds for the {topic['topic']}", "cancelled")


def _show(share: float, title: str) -> None:
    """One line that rewrites itself, which would only clutter a log."""
    if sys.stderr.isatty() or "ipykernel" in sys.modules:
        line = "" if title == "done" else f"elsewise: {share:4.0%} {title}"
        print(f"\r{line:<70}\r", end="", file=sys.stderr, flush=True)
