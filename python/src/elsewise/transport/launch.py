"""Starts a project's server, once, however many scripts want it at the same moment."""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
import time
from contextlib import suppress
from pathlib import Path

from elsewise_command import installed
from elsewise_command.platforms import obstacle

from ..errors import say
from .address import Address, find, state_folder

_START_SECONDS = 30
_IDLE_SECONDS = "600"
_LOG_BYTES = 1 << 20
_NICENESS = 5

# While a thread holds this, a lock file is open that a forked child must not inherit.
_claiming = threading.Lock()


def start_server(runs: str) -> Address | None:
    """The server outlives this script, so that the results can be looked at after the job ends."""
    if not (command := _command()):
        return None
    state = state_folder().absolute()
    server: subprocess.Popen[bytes] | None = None
    deadline = time.monotonic() + _START_SECONDS
    while not (address := find(runs=runs)):
        if time.monotonic() > deadline or (server and server.returncode is not None):
            say(f"`elsewise serve` did not start for {runs}; see {state / 'serve.log'}")
            break
        server = server or _launch(command, runs, state)
        time.sleep(0.05)
    return address


def _command() -> list[str] | None:
    on_path = shutil.which("elsewise")
    is_pips = not on_path or Path(on_path).parent == Path(sysconfig.get_path("scripts"))
    if is_pips and (reason := obstacle()):
        say(f"steps can be recorded on this machine, but the server has to run on another: {reason}")
        return None
    return installed() or ([str(Path(on_path).absolute())] if on_path else None)


def _launch(command: list[str], runs: str, state: Path) -> "subprocess.Popen[bytes] | None":
    """None if this folder's server is running or starting."""
    state.mkdir(0o700, parents=True, exist_ok=True)
    (state / "locks").mkdir(0o700, exist_ok=True)
    idle = os.environ.get("ELSEWISE_IDLE_SECONDS") or _IDLE_SECONDS
    with _claiming:
        if (lock := _claim(state / "locks" / hashlib.sha256(os.fsencode(runs)).hexdigest()[:32])) is None:
            return None
        with os.fdopen(lock, "rb") as held, os.fdopen(_open_log(state / "serve.log"), "ab") as log:
            server = subprocess.Popen(
                [*command, "serve", runs, "--project", "--idle-exit", idle],
                # As its input, the lock is the server's for exactly as long as it lives.
                stdin=held,
                # It prints its token there.
                stdout=subprocess.DEVNULL,
                stderr=log,
                # The project's folder may be deleted while the server runs.
                cwd=state,
                env=os.environ | {"ELSEWISE_HOME": str(state)},
                start_new_session=True,
            )
    if os.name == "posix":
        # Where the two compete for a core, the training comes first.
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, server.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
    # Unless it is reaped, a server that dies would still look alive.
    threading.Thread(target=server.wait, name="elsewise server", daemon=True).start()
    say(f"started `elsewise serve` as process {server.pid}. It exits once it has been idle for {idle} seconds")
    return server


def _claim(path: Path) -> int | None:
    """A descriptor that keeps others from claiming the path until its last copy is closed."""
    if sys.platform == "win32":
        # Windows deletes no file that is open.
        with suppress(OSError):
            path.unlink(missing_ok=True)
            return os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL)
        return None
    import fcntl

    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    except OSError:
        # Some network file systems have no locks. A second server there is better than none.
        pass
    return descriptor


def _open_log(path: Path) -> int:
    """All projects' servers share it."""
    is_long = path.exists() and path.stat().st_size > _LOG_BYTES
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND | (os.O_TRUNC if is_long else 0), 0o600)


if os.name == "posix":
    os.register_at_fork(before=_claiming.acquire, after_in_parent=_claiming.release, after_in_child=_claiming.release)
