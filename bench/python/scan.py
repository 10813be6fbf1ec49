"""Finds nearest unlike neighbours by a scan, checks them, and prints the median in ms: scan.py STEPS EXPECTED."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow.dataset


def scanner(frames: np.ndarray) -> Callable[[int], np.ndarray]:
    """The distances from one step to all, over columns laid out for speed: packed bits, or scaled numbers."""
    if frames.dtype.kind == "f":
        columns = np.ascontiguousarray((frames / np.ptp(frames, axis=0)).T)
        return lambda step: np.abs(columns - columns[:, [step]]).sum(0)
    words = np.ascontiguousarray(np.packbits(frames, axis=1).view(np.uint64).T)
    return lambda step: np.bitwise_count(words ^ words[:, [step]]).sum(0, dtype=np.uint16)


def main(folder: str, file: str) -> None:
    expected = json.loads(Path(file).read_text())
    table = pyarrow.dataset.dataset(folder, format="arrow").to_table().sort_by("step")
    frames = table["observation"].combine_chunks().flatten().to_numpy(zero_copy_only=False)
    distances_from = scanner(frames.reshape(len(table), -1))
    value = table["value"].to_numpy().astype(np.float64)
    times = []
    for step, distance in zip(expected["steps"], expected["distances"], strict=True):
        start = time.perf_counter()
        least = np.where(value >= value[step] + expected["by"], distances_from(step), np.inf).min()
        times.append(1e3 * (time.perf_counter() - start))
        if not np.isclose(least, np.inf if distance is None else distance, rtol=1e-3):
            sys.exit(f"step {step}: the scan finds {least}, not {distance}")
    print(np.median(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
