"""A run's end of the process that hosts a user's code."""

import contextlib
import os
import re
import selectors
import signal
import struct
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

import msgspec
from tqdm import tqdm

from pipeline.users.host import PULSE_BYTES, Reply, Request, Start
from pipeline.users.snapshots import Snapshot
from sim.errors import InputError
from sim.references import short_name

START_SECONDS = 3  # for the service to be set up, after which the user is told
NOTICE_SECONDS = 10  # without an answer, after which the user is told
CALLS_AT_A_TIME = 32  # few enough that the pipe always has room for them
EXIT_SECONDS = 5  # for the code's exit handlers
STACK_POLLS = 20  # looks for the stack that the code was asked to write
STACK_POLL_SECONDS = 0.05
_HOST = "import sys; sys.path.append(sys.argv[3]); import pipeline.users.host as h; h.main(*map(int, sys.argv[1:3]))"


class CodeFailed(InputError):
    """The user's code raised an error, or its process ended."""


class NoAnswer(CodeFailed):
    """The user's code was stopped, because it took too long."""


class Unplanned(InputError):
    """The user's code has used a file that the run's identity does not account for. The next plan will."""


class Host:
    """A process that runs `pipeline.users.host`. It ends when this one does."""

    def __init__(self) -> None:
        self.pipe, theirs = Pipe()
        watched, self.lifeline = os.pipe()
        handles = theirs.fileno(), watched
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _HOST, *map(str, handles), Path(__file__).parents[2]],
            pass_fds=handles,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # so that code which loops over a set of strings repeats
            start_new_session=True,
        )
        self.replies = selectors.PollSelector()  # `pipe.poll` would make a new one each time
        self.replies.register(self.pipe, selectors.EVENT_READ)
        theirs.close()
        os.close(watched)

    def kill(self) -> None:
        """End the process, and all that it has started."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.pipe.close()
        os.close(self.lifeline)


_idle_hosts: dict[int, list[Host]] = defaultdict(list)  # by process id, since a forked worker needs its own


class UserProcess:
    """A user's code in a fresh process, behind `service(*arguments)`. After a crash or a time-out, it starts anew."""

    def __init__(self, snapshot: Snapshot, service: Callable[..., Any], *arguments: Any) -> None:
        self.snapshot = snapshot
        self.service = service
        self.arguments = arguments
        self.host: Host | None = None
        self.is_in_round = False
        self.has_told = False
        self.environment: dict[str, str] = {}  # for any variable that the user has not set
        self.progress: Callable[[float], None] | None = None  # while the code trains, when silence is no sign of a hang

    def __enter__(self) -> "UserProcess":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None or isinstance(error, InputError):
            self._release()
        self._stop()

    def ask(self, method: str | None, *arguments: Any, seconds: float | None, is_last: bool = False) -> Any:
        """Call a method of the service, allowing the user's code that many seconds for each of its answers."""
        return self.ask_each(method, [arguments], seconds, is_last)[0]

    def ask_each(self, method: str | None, calls: Sequence[Any], seconds: float | None, is_last: bool) -> list[Any]:
        """As `ask`, with each of some tuples of arguments. They must be small, since several are sent at a time."""
        values: list[Any] = []
        for first in range(0, len(calls), CALLS_AT_A_TIME):
            part = calls[first : first + CALLS_AT_A_TIME]
            values += map(self._value, self._replies([(method, each, is_last) for each in part], seconds))
        return values

    def _replies(self, requests: list[Request], seconds: float | None) -> list[Reply]:
        """The replies to some requests, up to the first that is no value."""
        replies: list[Reply] = []
        try:
            host = self.host or self._start()
            for request in requests:
                host.pipe.send(request)
            self.is_in_round = not requests[-1][2]
            while len(replies) < len(requests):
                self._wait(host, seconds)
                replies.append(msgspec.msgpack.decode(host.pipe.recv_bytes(), type=Reply))
                if replies[-1].kind != "value" and len(replies) < len(requests):
                    self._stop()  # the rest are not waited for
                    break
        except (EOFError, ConnectionError, msgspec.DecodeError):
            self._stop()
            raise CodeFailed(f"{self.snapshot.file}: its process ended") from None
        return replies

    def _value(self, reply: Reply) -> Any:
        if reply.kind == "error":
            error = CodeFailed(reply.value)
            error.add_note(reply.traceback)
            raise error
        if reply.kind == "unplanned":
            raise Unplanned(f"{self._name} uses {reply.value}, which the plan of this run did not foresee.")
        if reply.kind == "changed":
            raise InputError(
                f"{reply.value} has changed since the sweep was planned, and {self._name} may have read the change "
                "through a C library or another program. If the code itself writes this file, delete it first."
            )
        return reply.value

    def end_round(self) -> None:
        """Have the next request find the code afresh. Raises if it has read what it should not."""
        if self.is_in_round:
            self.ask(None, seconds=None, is_last=True)

    @property
    def _name(self) -> str:
        return short_name(self.snapshot.options.name)

    def _start(self) -> Host:
        idle = _idle_hosts[os.getpid()]
        self.host = idle.pop() if idle else Host()
        self.pulse = tempfile.NamedTemporaryFile(prefix="paclab-", buffering=0)  # noqa: SIM115  (`_stop` closes it)
        self.pulse.write(bytes(PULSE_BYTES))
        environment = self.environment | dict(os.environ)
        self.host.pipe.send(Start(self.service, self.arguments, self.snapshot, environment, Path(self.pulse.name)))
        if not self.host.replies.select(START_SECONDS):
            tqdm.write(f"Getting the engine ready for {self._name}. It compiles only the first time.", sys.stderr)
        self.host.pipe.recv_bytes()
        return self.host

    def _wait(self, host: Host, seconds: float | None) -> None:
        """Wait for a reply, and stop code that is silent for too long.

        Time is counted in short waits, so that a sweep which was suspended does not run out of it.
        """
        step = min(seconds or 1, 1) / 4
        calls = None
        silence = 0.0
        while not host.replies.select(step):
            before = calls
            calls, _, millionths = self._pulse()
            if self.progress:
                self.progress(millionths / 1e6)
            elif before in (None, calls):
                silence += step
            else:
                silence = 0.0
            if seconds and silence >= seconds:
                message = f"{self._place()}: no answer within {seconds:g} s"
                self._stop()
                raise NoAnswer(message)
            if silence >= NOTICE_SECONDS and not self.has_told:
                self.has_told = True
                tqdm.write(f"{self._name} has not answered for {silence:.0f} s. It is at {self._place()}.", sys.stderr)

    def _pulse(self) -> tuple[int, ...]:
        """The three numbers of the pulse."""
        return struct.unpack("qqq", os.pread(self.pulse.fileno(), PULSE_BYTES, 0))

    def _place(self) -> str:
        """The user's own line that the code is on."""
        self.pulse.truncate(PULSE_BYTES)
        with contextlib.suppress(ProcessLookupError):
            _, process_id, _ = self._pulse()
            if process_id:
                os.kill(process_id, signal.SIGUSR1)
        own = {str(path).encode("ascii", "backslashreplace").decode(): path for path in self.snapshot.copies}
        for _ in range(STACK_POLLS):
            time.sleep(STACK_POLL_SECONDS)
            stack = Path(self.pulse.name).read_bytes()[PULSE_BYTES:].decode()
            for file, line in re.findall(r'File "(.*)", line (\d+) ', stack):
                if file in own:
                    return f"{own[file]}, line {line}"
        return str(self.snapshot.file)

    def _release(self) -> None:
        """Let the code exit as a program does, and keep the host for the next run."""
        with contextlib.suppress(InputError, EOFError, ConnectionError):
            self.end_round()
            if self.host:
                self.host.pipe.send(None)
                if self.host.pipe.poll(EXIT_SECONDS):
                    self.host.pipe.recv_bytes()
                    _idle_hosts[os.getpid()].append(self.host)
                    self.pulse.close()
                    self.host = None

    def _stop(self) -> None:
        if self.host:
            self.host.kill()
            self.pulse.close()
        self.host = None
        self.is_in_round = False


@contextlib.contextmanager
def naming_the_limit() -> Iterator[None]:
    """Add the remedy to a time-out that is under `answer_seconds`."""
    try:
        yield
    except NoAnswer as error:
        raise InputError(f"{error}. If it needs longer, raise answer_seconds.") from None
