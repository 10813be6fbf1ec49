"""An ONNX agent, run by the `elsewise` command, so that it is read exactly as it will be when it checks answers."""

import subprocess
from pathlib import Path
from typing import Any

import msgpack

from ..agents.agent import Outputs
from ..arrays import Array, Leaves
from ..errors import ElsewiseError
from ..spaces import plain
from ..spec import Spec
from ..transport.wire import Message, as_array, pack, unpack


class OnnxProcess:
    """Each message is its length in four bytes, and then MessagePack."""

    def __init__(self, command: list[str]) -> None:
        self._process: Any = subprocess.Popen([*command, "ask"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def load(self, source: Path | bytes) -> tuple[int, ...] | None:
        """The shape of one observation, if the agent takes one array and says what it is."""
        shape = self._call({"type": "load", "source": source if isinstance(source, bytes) else str(source)}).get(
            "shape"
        )
        return shape and tuple(shape)

    def prepare(self, spec: Spec, mapping: Any = None) -> Message:
        """Its "onnx" is the agent as one file."""
        return self._call({"type": "prepare", "spec": plain(spec), "map": mapping})

    def ask(self, observation: Leaves, mask: Array | None, first: bool) -> Outputs:
        outputs = self._call({"type": "ask", "observation": observation, "mask": mask, "first": first})
        return {name: as_array(values)[None] for name, values in outputs.items()}

    def close(self) -> None:
        self._process.communicate()

    def _call(self, message: Message) -> Message:
        data = pack(message)
        try:
            self._process.stdin.write(len(data).to_bytes(4, "little") + data)
            self._process.stdin.flush()
            reply = unpack(self._process.stdout.read(int.from_bytes(self._process.stdout.read(4), "little")))
        except (OSError, ValueError, msgpack.UnpackException):
            raise ElsewiseError("the process that runs the ONNX agent has ended", "unavailable") from None
        if "error" in reply:
            raise ElsewiseError(reply["error"])
        return reply
