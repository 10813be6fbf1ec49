"""Asks about a run from Python, and prints the seconds that one query takes and that 600 take together."""

import json
import statistics
import sys
import time

import elsewise


def timed(ask, *arguments):
    start = time.perf_counter()
    return ask(*arguments), time.perf_counter() - start


with elsewise.connect(sys.argv[1]) as run:
    while (info := run.info())["model"] is None or info["model"]["policy_version"] != info["policies"][-1]:
        time.sleep(0.5)
    goals = [way(outcome) for outcome in ("value", "confidence", "riskiness") for way in (elsewise.up, elsewise.down)]
    queries = [
        {"step": info["steps"] - 1 - (7919 * i) % (info["steps"] // 4), "goals": [goals[i % 6]]} for i in range(600)
    ]
    # Each policy's first query loads it and labels frames again.
    run.explain_all(queries[:120])
    one = statistics.median(timed(run.explain, query)[1] for query in queries[:120])
    answers, together = timed(run.explain_all, queries)
confirmed = sum(each.evidence == "agent" for each in answers)
print(json.dumps({"one": one, "together": together, "confirmed": confirmed, "queries": queries[:120]}))
