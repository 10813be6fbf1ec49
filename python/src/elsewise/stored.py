"""Reads a run's folder, with pyarrow."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.ipc

from .arrays import Array
from .errors import ElsewiseError
from .spec import Spec


def read_spec(folder: Path) -> Spec:
    try:
        return json.loads((folder / "run.json").read_bytes())  # type: ignore[no-any-return]
    except FileNotFoundError:
        raise ElsewiseError(f"{folder} is not a run: it has no run.json", "not_found") from None


def read_tables(folder: Path) -> Iterator[Any]:
    """Each step once, in order, even while the server is merging segments."""
    step = 0
    while True:
        spans = [
            (int(match[1]), -int(match[2]), path)
            for path in (folder / "steps").glob("*.arrow")
            if (match := re.match(r"(\d{10})-(\d{10})-", path.name)) and int(match[2]) > step
        ]
        try:
            for start, negated_end, path in sorted(spans):
                if -negated_end > step:
                    table = pa.ipc.open_file(pa.py_buffer(path.read_bytes())).read_all()
                    yield table.slice(max(0, step - start))
                    step = -negated_end
        except FileNotFoundError:
            continue
        return


def numbers_of(column: Any) -> Array:
    """The rows that are not null, each flat."""
    array = column.combine_chunks().drop_null()
    values = array.flatten() if hasattr(array, "flatten") else array
    return np.asarray(values.to_numpy(zero_copy_only=False)).reshape(len(array), -1 if len(array) else 0)
