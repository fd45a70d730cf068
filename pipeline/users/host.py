"""The process in which users' code runs. Whatever the code does there, the run can stop it and say where it was.

The host itself runs none of it: it sets a service up, and forks for each run. A service is an object of
paclab's whose methods call the code. Requests come in rounds, such as an episode or a match, and each round
finds the code as it was just after loading.
"""

import atexit
import copy
import faulthandler
import gc
import mmap
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal, NamedTuple, NoReturn

import msgspec

from pipeline.users.loading import Loader
from pipeline.users.overlay import Overlay
from pipeline.users.snapshots import Snapshot

DONE = 77  # the exit code of a fork that has done its work, and not met an os._exit of the user's
SLOW_LOAD_SECONDS = 0.2
PULSE_BYTES = 24  # three numbers: the calls so far, the id of the process that makes them, and training's progress
CALLS, PROCESS_ID, MILLIONTHS = range(3)  # their places in the pulse
MAX_MESSAGE = 1000  # characters
MAX_TRACEBACK = 20_000  # characters

# The service's method or None, its arguments, and whether that ends the round. It holds none of paclab's
# classes, since a user's module may have taken the name of paclab's.
Request = tuple[str | None, tuple[Any, ...], bool]


class Start(NamedTuple):
    """What the host needs for one run."""

    service: Callable[..., Any]
    arguments: tuple[Any, ...]  # for the service
    snapshot: Snapshot
    environment: dict[str, str]
    pulse: Path  # a file of PULSE_BYTES, to which SIGUSR1 appends the code's stack


class Reply(msgspec.Struct, array_like=True):
    """The host's answer to a request. It is MessagePack, since a pickle would let the code act in the run's process."""

    kind: Literal["value", "error", "unplanned", "changed"] = "value"
    value: Any = None
    traceback: str = ""


class Code:
    """The user's class or function, as a service sees it."""

    def __init__(self, snapshot: Snapshot, pulse: Path) -> None:
        self.arguments = snapshot.options.arguments
        self.overlay = Overlay(snapshot)
        self.loader = Loader(self.overlay)
        self.loaded: Any = None
        self.failure: BaseException | None = None  # of loading
        self.remark = ""  # that a service wants added to an error
        file = pulse.open("a+b")
        self.pulse = memoryview(mmap.mmap(file.fileno(), PULSE_BYTES)).cast("q")
        faulthandler.register(signal.SIGUSR1, file, all_threads=False)
        self.loader.install()
        self.overlay.install()

    def load(self) -> None:
        """Run the user's file. If that fails, the error is kept for the next call to raise."""
        self.pulse[PROCESS_ID] = os.getpid()
        try:
            self.loaded = self.loader.load()
            self.failure = None
        except (Exception, SystemExit) as error:
            self.loaded = None
            self.failure = error

    def create(self) -> Any:
        """An instance of the class, with a copy of the arguments to keep or change."""
        return self.loaded(**copy.deepcopy(self.arguments))

    def beat(self) -> None:
        """Show the run that the code has answered, and is being asked again."""
        self.pulse[CALLS] += 1


def main(pipe: int, lifeline: int) -> None:
    """Serve one run after another, each in a fork, until the pipe or the lifeline closes."""
    threading.Thread(target=_die_with_run, args=[lifeline], daemon=True).start()
    connection = Connection(pipe)
    try:
        while True:
            start = connection.recv()
            service = start.service(*start.arguments)
            gc.freeze()  # or each fork would copy the pages that the collector walks
            if (fork := os.fork()) == 0:
                _serve_run(connection, start, service)
                os._exit(DONE)
            _wait_for(fork)
            _send(connection, Reply())
    except (EOFError, ConnectionError):
        _die()


def _serve_run(connection: Connection, start: Start, service: Any) -> None:
    """Answer one run's requests.

    Code is loaded again for each round. If that is slow, each round is a fork of the loaded code instead.
    """
    _enter_environment(start)
    code = Code(start.snapshot, start.pulse)
    is_kept = False
    _send(connection, Reply())
    while request := connection.recv():
        if not is_kept:
            started = time.monotonic()
            code.load()
            is_kept = time.monotonic() - started > SLOW_LOAD_SECONDS and _can_fork()
        if not is_kept:
            _serve_round(connection, request, service, code)
            code.loader.unload()
            continue
        code.overlay.settle()
        code.overlay.flush()
        if (fork := os.fork()) == 0:
            code.pulse[PROCESS_ID] = os.getpid()
            _serve_round(connection, request, service, code)
            os._exit(DONE)
        _wait_for(fork)
    atexit._run_exitfuncs()  # a whole exit would spend a tenth of a second on taking Numba apart
    code.overlay.flush()


def _enter_environment(start: Start) -> None:
    os.chdir(start.snapshot.working_folder)
    os.environ.clear()
    os.environ.update(start.environment)
    # Numba's own cache would miss an edit to a helper of the user's kernels.
    os.environ["NUMBA_CACHE_DIR"] = str(start.snapshot.store / start.snapshot.digest)
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()


def _can_fork() -> bool:
    """Whether this process is known to have a single thread, which only Linux shows.

    A fork would lose the threads that a library has started, and hang.
    """
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def _serve_round(connection: Connection, request: Request, service: Any, code: Code) -> None:
    """Answer requests up to the round's last, whose reply tells of any file that the plan does not cover."""
    while True:
        method, arguments, is_last = request
        reply = _call(getattr(service, method), arguments, code) if method else Reply()
        if not is_last:
            _send(connection, reply)
            request = connection.recv()
            continue
        code.overlay.flush()
        if code.overlay.unplanned:
            reply = Reply("unplanned", str(code.overlay.unplanned[0]))
        elif changed := code.overlay.changed():
            reply = Reply("changed", str(changed[0]))
        _send(connection, reply)
        return


def _call(method: Callable[..., Any], arguments: tuple[Any, ...], code: Code) -> Reply:
    code.remark = ""
    try:
        if code.failure:
            raise code.failure
        return Reply("value", method(code, *arguments))
    except (Exception, SystemExit) as error:
        message = code.loader.blame(error)[:MAX_MESSAGE] + code.remark
        return Reply("error", _printable(message), _printable(traceback.format_exc()[-MAX_TRACEBACK:]))


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _send(connection: Connection, reply: Reply) -> None:
    connection.send_bytes(msgspec.msgpack.encode(reply))


def _wait_for(fork: int) -> None:
    if os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]) != DONE:
        _die()


def _die_with_run(lifeline: int) -> None:
    os.read(lifeline, 1)
    _die()


def _die() -> NoReturn:
    """End the host, and all that it and the code have started."""
    os.killpg(0, signal.SIGKILL)
    raise SystemExit
