"""How the `elsewise` command runs a job in Python.

The one argument is the options, as JSON. The job prints lines of JSON, and last comes an error if it fails.
"""

import json
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO


def run_script(job: Callable[[dict[str, Any], TextIO], None]) -> None:
    # Whatever the environment prints goes to standard error.
    report = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        job(json.loads(sys.argv[1]), report)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        known = type(error).__name__ == "ElsewiseError"
        message = str(error) if known else f"{type(error).__name__}: {error}"
        if isinstance(error, ModuleNotFoundError):
            message = f"{sys.executable} lacks the module {error.name}: install it, or set ELSEWISE_PYTHON"
        print(json.dumps({"error": message}), file=report, flush=True)
        sys.exit(1)
