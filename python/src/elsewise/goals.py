"""What a query asks of an outcome."""

from typing import Any

from .spaces import plain


def up(outcome: str, by: float | None = None) -> dict[str, Any]:
    return plain({"outcome": outcome, "direction": "up", "by": by})  # type: ignore[no-any-return]


def down(outcome: str, by: float | None = None) -> dict[str, Any]:
    return up(outcome, by) | {"direction": "down"}


def change(outcome: str = "action", to: int | str | None = None) -> dict[str, Any]:
    return plain({"outcome": outcome, "direction": "change", "to": to})  # type: ignore[no-any-return]
