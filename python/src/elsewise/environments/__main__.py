"""Names the parts of a public environment for `elsewise import`. It reads a run's spec as JSON, and prints it named."""

import importlib.util
import json
import sys
from contextlib import redirect_stdout


def main() -> None:
    spec = json.load(sys.stdin.buffer)
    if importlib.util.find_spec("gymnasium") is None:
        sys.exit("it has no Gymnasium")
    from ..spec import spec_of
    from .making import registered

    with redirect_stdout(sys.stderr):
        registered(spec["env_id"])
        named = spec_of(spec["observation_space"], spec["action_space"], {}, spec["env_id"])
    print(json.dumps(named))


if __name__ == "__main__":
    main()
