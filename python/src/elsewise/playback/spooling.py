"""The Python half of `elsewise record`: plays an agent into a spool, which the command imports."""

import json
import signal
from contextlib import closing
from pathlib import Path
from typing import Any, TextIO

from .script import run_script


def record(given: dict[str, Any], report: TextIO) -> None:
    # Here, so that a missing package is reported as any other failure is.
    from ..spaces import plain
    from ..transport.wire import batch_of, pack
    from .players import player_of
    from .rollout import Rollout

    more: dict[str, Any] = {name: given[name] for name in ("normalize", "map") if name in given}
    player = player_of(given["agent"], given["env"], None, {}, more, lambda: given["command"])
    with closing(player), Path(given["spool"]).open("wb") as spool:
        rollout = Rollout(player, given.get("steps"), given.get("episodes"), given["seed"], given.get("sample", False))
        _export(player, given["command"])
        signal.signal(signal.SIGINT, lambda *_: setattr(rollout, "stopping", True))
        spool.write(pack({"type": "open", "id": 0, "run": "run", "producer": "record", "spec": plain(player.spec)}))
        for seq, steps in enumerate(rollout.batches(), 1):
            spool.write(pack({"type": "steps", "seq": seq, "steps": batch_of(steps)}))
            progress = {"share": rollout.share, "steps": rollout.steps, "episodes": len(rollout.returns)}
            print(json.dumps(progress | {"total": str(sum(rollout.returns))}), file=report, flush=True)
        if player.onnx and given["policy"]:
            spool.write(pack({"type": "policy", "id": 1, "version": 0, "onnx": player.onnx}))


def _export(player: Any, command: list[str]) -> None:
    """The ONNX copy plays too: it is faster than torch on one observation, and it is what the run keeps."""
    from ..errors import cause_of, say
    from ..spaces import Layout
    from .onnx import OnnxProcess

    if player.agent is None:
        return
    try:
        player.onnx = player.agent.frozen().onnx(Layout(player.spec["observation_space"]).example(), check=True)
    except Exception as error:
        say(f"the policy does not export to ONNX ({cause_of(error)}), so answers cannot be checked against it")
        return
    player.opened.append(process := OnnxProcess(command))
    process.load(player.onnx)
    process.prepare(player.spec)
    player.ask = process.ask


if __name__ == "__main__":
    run_script(record)
