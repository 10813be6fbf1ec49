"""Checks: findings that were saved as files, and what came of running them on a policy."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .errors import ElsewiseError
from .tables import Table
from .transport.wire import Message

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class CheckResults(Table):
    """A row for each check. It is true only if all of them hold, so that `assert run.check("checks")` is a test."""

    _UNSHOWN = ("finding", "measures")

    def __init__(self, results: Iterable[dict[str, Any]]) -> None:
        keys = ("name", "holds", "kind", "basis", "text", "finding", "measures")
        super().__init__({key: result[key] for key in keys} for result in results)

    @property
    def holds(self) -> bool:
        return all(row["holds"] for row in self)

    def __bool__(self) -> bool:
        return self.holds


def read_checks(paths: Paths) -> list[Message]:
    """Each path is a check, or a folder whose .json files are."""
    given = [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not given:
        raise ElsewiseError("no checks were named")
    return [{"name": str(file), "text": _read(file)} for path in given for file in _files_in(path)]


def _files_in(path: Path) -> list[Path]:
    files = sorted(file for file in path.rglob("*") if file.suffix.lower() == ".json") if path.is_dir() else [path]
    # An empty folder would pass in CI for ever.
    if not files:
        raise ElsewiseError(f"{path} holds no checks")
    return files


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ElsewiseError(f"cannot read the check {file}: {error.strerror}", "not_found") from None
