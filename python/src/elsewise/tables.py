"""What the viewer shows of a run, as tables that `pandas.DataFrame` takes."""

import math
import time
from collections.abc import Iterable
from html import escape
from typing import Any

from .errors import ElsewiseError
from .spaces import parts
from .transport.server import Server

Row = dict[str, Any]

_PAGE_ROWS = 1000
_SHOWN_ROWS = 30


class Table(list[Row]):
    """A list of rows, each a flat dict."""

    _UNSHOWN: tuple[str, ...] = ()
    """Columns that are too wide to print."""

    def __repr__(self) -> str:
        lines = self._cells()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        text = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join([*text, self._count()]).lstrip()

    def _repr_html_(self) -> str:
        rows = [
            "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line) + "</tr>"
            for index, line in enumerate(self._cells())
            for tag in ["td" if index else "th"]
        ]
        return f"<table>{''.join(rows)}</table><small>{self._count()}</small>"

    def _cells(self) -> list[list[str]]:
        rows = self[:_SHOWN_ROWS]
        names = list(dict.fromkeys(name for row in rows for name in row if name not in self._UNSHOWN))
        return [names, *([_cell(row.get(name)) for name in names] for row in rows)]

    def _count(self) -> str:
        shown = f"the first {_SHOWN_ROWS} of " if len(self) > _SHOWN_ROWS else ""
        return f"({shown}{len(self)} row{'s' * (len(self) != 1)})"


def _cell(value: Any) -> str:
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)


class Views:
    """The viewer's own requests, so that both show the same."""

    def __init__(self, server: Server, run: str, timeout: float | None) -> None:
        self._server, self._run = server, run
        self._timeout = timeout
        self._deadline = math.inf if timeout is None else time.monotonic() + timeout

    def episodes(self) -> Table:
        self._summary()
        rows = Table()
        while True:
            page = self._view("episodes", descending=False, offset=len(rows), limit=_PAGE_ROWS)
            for episode in page["episodes"]:
                means = episode.pop("means")
                rows.append(episode | {f"mean {name}": mean for name, mean in means.items()})
            if len(rows) >= page["total"]:
                return rows

    def highlights(self, outcome: str | None) -> Table:
        self._summary()
        first = self._view("highlights", outcome=outcome)
        others = [self._view("highlights", outcome=name) for name in ([] if outcome else first["outcomes"][1:])]
        return Table({"outcome": each["outcome"], **moment} for each in [first, *others] for moment in each["moments"])

    def drivers(self) -> Table:
        survey = self._view("drivers")
        while survey["done"] < survey["total"]:
            self._pause(0, "the drivers")
            survey = self._view("drivers")
        return Table(
            {"outcome": each["outcome"], "policy": shares.get("policy_version"), **driver, "answers": shares["answers"]}
            for each in survey["outcomes"]
            for shares in [each, *each["policies"]]
            for driver in shares["drivers"]
        )

    def why_not(self, steps: Iterable[int], action: int | str | None, factor: int) -> Table:
        space = self._summary()["spec"].get("action_space")
        features = [each for _, leaf in parts(space) for each in leaf.get("features", [])] if space else []
        labels = features[factor].get("labels", {}) if 0 <= factor < len(features) else {}
        if isinstance(action, str):
            ids = {label.lower(): int(number) for number, label in labels.items()}
            if action.lower() not in ids:
                raise ElsewiseError(f'there is no action "{action}"; the labels are {list(labels.values())}')
            action = ids[action.lower()]
        rows = Table()
        for step in steps:
            reason = self._view("why_not", step=step, action=action, factor=factor)
            named = {f"{key}_label": labels.get(str(reason[key])) for key in ("action", "counter_action")}
            rows.append({"step": step, **reason, **named})
        return rows

    def _summary(self) -> Row:
        """Waits until the views cover the steps that the run has now."""
        summary = self._view("summary")
        steps = summary["steps"]
        while summary["indexed"] < steps:
            self._pause(0.05, "the steps")
            summary = self._view("summary")
        return summary

    def _view(self, name: str, **given: Any) -> Row:
        params = {key: value for key, value in given.items() if value is not None}
        message = {"type": "view", "run": self._run, "name": name, "params": params}
        return self._server.request(message, self._timeout)  # type: ignore[no-any-return]

    def _pause(self, seconds: float, awaited: str) -> None:
        if time.monotonic() > self._deadline:
            raise ElsewiseError(f"waited {self._timeout:g} seconds for {awaited}", "cancelled")
        time.sleep(seconds)
