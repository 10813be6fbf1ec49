"""The Python half of `--agent MODEL.zip`: writes the model as ONNX."""

import json
from pathlib import Path
from typing import Any, TextIO

from .script import run_script


def export(given: dict[str, Any], report: TextIO) -> None:
    # Here, so that a missing package is reported as any other failure is.
    from ..saved import exported_zip
    from ..spaces import Layout

    layout = Layout(json.loads(Path(given["space"]).read_bytes()))
    Path(given["out"]).write_bytes(exported_zip(layout, Path(given["agent"])))


if __name__ == "__main__":
    run_script(export)
