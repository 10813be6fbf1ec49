"""Writes findings to one of TorchRL's loggers, which have a common method for numbers but none for text."""

from typing import Any

from ..findings import Entries


def write(logger: Any, entries: Entries, step: int) -> None:
    for name, value in entries.items():
        if not isinstance(value, str):
            logger.log_scalar(name, value, step=step)
        elif hasattr(logger, "log_str"):
            logger.log_str(name, value, step=step)
        elif hasattr(logger.experiment, "add_text"):
            logger.experiment.add_text(name, value, step)
