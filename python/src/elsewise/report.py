"""What an audit or a comparison found."""

import os
import textwrap
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

from .errors import ElsewiseError
from .tables import Row, Table
from .transport.wire import Message
from .video import Video

View = Callable[[str, Message], Message]
"""Asks the run's server for a view, by its name and parameters."""


class Report(Table):
    """A row for each finding, the most costly first. `finding` numbers them from 1, as the terminal and viewer do."""

    _UNSHOWN = ("when", "steps")

    def __init__(self, data: Message, view: View) -> None:
        self._data, self._view = data, view
        self.title: str = data["title"]
        self.findings: list[dict[str, Any]] = data["findings"]
        """Each in whole, as `--json` prints it."""
        self.notes: list[str] = data["notes"]
        """What could not be examined, and why."""
        super().__init__(_row(number, finding) for number, finding in enumerate(self.findings, 1))

    def evidence(self) -> Table:
        """A row for each measure of each finding, with its 95% interval."""
        return Table(
            {"finding": number, "name": measure["name"], "value": measure["value"], "low": low, "high": high}
            | {"episodes": measure.get("episodes")}
            for number, finding in enumerate(self.findings, 1)
            for measure in finding["evidence"]
            for low, high in [measure.get("interval", (None, None))]
        )

    def save(self, path: "str | os.PathLike[str]") -> None:
        """One HTML file, with its pictures, that needs nothing else."""
        params = {key: self._data[key] for key in ("title", "simulator", "findings", "notes")}
        Path(path).expanduser().write_text(self._view("report", params)["html"], encoding="utf-8")

    def save_futures(self, finding: int, path: "str | os.PathLike[str]") -> None:
        """That finding's rescue or two futures, as a .gif or .webp."""
        found = self._finding(finding)
        playable = found.get("details", {}).get("rescue") or found
        if "path" not in playable and "futures" not in playable:
            raise ElsewiseError(f"finding {finding} has no futures to play")
        Video(lambda answer, form: self._view("video", {"answer": answer, "format": form})["bytes"]).save(
            playable, path
        )

    def save_check(self, finding: int, path: "str | os.PathLike[str]" = "checks", keep: bool = False) -> Path:
        """Saves a check that a policy passes once that finding is no longer true of it, or with `keep`, while it is.

        `path` is a .json file, or else a folder, in which the check gets a name of its own. Returns the file.
        """
        check = self._view("check", {"finding": self._finding(finding), "keep": bool(keep)})
        file = Path(path).expanduser()
        file = file if file.suffix.lower() == ".json" else file / check["name"]
        if file.is_file() and file.stat().st_size and b'"elsewise check"' not in file.read_bytes():
            raise ElsewiseError(f"{file} exists and is not a check, so it is not replaced")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(check["text"], encoding="utf-8")
        return file

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (self._data, _no_server)

    def __repr__(self) -> str:
        """Paragraphs, since a finding's sentences would make a table too wide to read."""
        findings = [f"{_heading(row)}\n{_wrapped(row['text'], '   ')}" for row in self] or ["Nothing found."]
        return "\n\n".join([self.title, *findings, *(_wrapped(f"Note: {note}") for note in self.notes)])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in self.notes)
        return f"<b>{escape(self.title)}</b>{super()._repr_html_() if self else '<p>Nothing found.</p>'}{notes}"

    def _finding(self, number: int) -> dict[str, Any]:
        if number not in range(1, len(self.findings) + 1):
            raise ElsewiseError(f"there is no finding {number!r}: the report has {len(self.findings)}, numbered from 1")
        return self.findings[number - 1]


def _row(number: int, finding: Message) -> Row:
    return {
        "finding": number,
        **{key: finding[key] for key in ("kind", "cost", "basis")},
        "policy": finding.get("policy_version"),
        "step": next(iter(finding["steps"]), None),
        **{key: finding.get(key) for key in ("text", "when", "steps")},
    }


def _heading(row: Row) -> str:
    cost = f", costs {row['cost']:.3g} an episode" if row["cost"] > 0 else ""
    return f"{row['finding']}. {row['kind']} ({row['basis']}){cost}"


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)


def _no_server(name: str, params: Message) -> Message:
    raise ElsewiseError(f"a copy of a report has no server to make its {name}", "unavailable")
