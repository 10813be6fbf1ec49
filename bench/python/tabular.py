"""Scores answers about a run of vectors with nothing but its agent, and times NICE on the same queries.

tabular.py RUN AGENT QUERIES ANSWERS... prints one JSON score for each file of answers, and then NICE's own.
"""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import pyarrow.dataset
from nice import NICE

# A float32 network's last digits change with the size of the batch.
ROUNDING = 1e-6


def lines_of(file: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]


class Recording:
    def __init__(self, run: str, agent: str) -> None:
        table = pyarrow.dataset.dataset(f"{run}/steps", format="arrow").to_table().sort_by("step")
        self.frames = np.stack(table["observation"].to_numpy()).astype(np.float64)
        self.ranges = np.where(np.ptp(self.frames, axis=0) > 0, np.ptp(self.frames, axis=0), 1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(agent, options)
        self.outcomes = self.ask(self.frames)

    def ask(self, frames: np.ndarray) -> dict[str, np.ndarray]:
        feed = {self.session.get_inputs()[0].name: np.asarray(frames, np.float32)}
        value, logits = (output.astype(np.float64) for output in self.session.run(["value", "logits"], feed))
        log_p = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        p = np.exp(log_p)
        confidence = 1 + 2 * (p * log_p).sum(1) / np.log(p.shape[1])
        return {"value": value.ravel(), "confidence": confidence, "riskiness": 2 * np.ptp(p, axis=1) - 1}

    def surplus(self, query: dict[str, Any], outcomes: dict[str, np.ndarray]) -> np.ndarray:
        """How far each row goes past the query's one goal."""
        (goal,) = query["goals"]
        before = self.outcomes[goal["outcome"]][query["step"]]
        moved = outcomes[goal["outcome"]] - before
        return (moved if goal["direction"] == "up" else -moved) - goal["by"] + ROUNDING * (1 + abs(before))

    def odiff(self, query: dict[str, Any], frames: np.ndarray) -> np.ndarray:
        return (np.abs(frames - self.frames[query["step"]]) / self.ranges).sum(1)


def score(recording: Recording, queries: list[dict[str, Any]], answers: list[Any]) -> dict[str, float]:
    """A query without a confirmed answer counts as its nearest unlike neighbour, so skipping gains nothing."""
    confirmed, own, neighbours = 0, 0.0, 0.0
    for query, answer in zip(queries, answers, strict=True):
        meeting = recording.frames[recording.surplus(query, recording.outcomes) >= 0]
        nearest = recording.odiff(query, meeting).min()
        holds = answer is not None and bool(recording.surplus(query, recording.ask(np.array([answer])))[0] >= 0)
        confirmed += holds
        own += recording.odiff(query, np.array([answer]))[0] if holds else nearest
        neighbours += nearest
    return {"confirmed": confirmed / len(queries), "distance": own / neighbours}


def nice_answer(recording: Recording, query: dict[str, Any]) -> tuple[np.ndarray, float]:
    """NICE needs a classifier, so each query gets its own. Setting that up is not timed."""

    def probabilities(frames: np.ndarray) -> np.ndarray:
        outcomes = recording.outcomes if len(frames) == len(recording.frames) else recording.ask(frames)
        surplus = recording.surplus(query, outcomes) / query["goals"][0]["by"]
        meets = 0.5 + 0.5 * surplus / (1 + np.abs(surplus))
        return np.stack([1 - meets, meets], axis=1)

    explainer = NICE(probabilities, recording.frames, cat_feat=[], optimization="proximity", justified_cf=False)
    started = time.perf_counter()
    answer = explainer.explain(recording.frames[query["step"]][None])[0]
    return answer, 1e3 * (time.perf_counter() - started)


def main(run: str, agent: str, queries_file: str, *answer_files: str) -> None:
    recording, queries = Recording(run, agent), lines_of(queries_file)
    for file in answer_files:
        print(json.dumps(score(recording, queries, [answer.get("observation") for answer in lines_of(file)])))
    answers, times = zip(*(nice_answer(recording, query) for query in queries), strict=True)
    print(
        json.dumps(score(recording, queries, list(answers)) | {"median_ms": np.median(times), "total_ms": sum(times)})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
