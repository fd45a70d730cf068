"""What the two command lines share: errors and warnings as one line, and a prompt answer to Ctrl-C."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sim.errors import InputError, InputWarning

STOPPED = "\nStopped. Type the same command again to go on."
PATIENCE_SECONDS = 1.2  # how long Python gets to answer Ctrl-C by itself
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130  # as shells report Ctrl-C


def exit_code(command: Callable[[], int]) -> int:
    """Run a command, and turn an error that users can mend into one line."""
    try:
        with _plain_warnings():
            return command()
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        print(STOPPED, file=sys.stderr)
        return EXIT_INTERRUPTED


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """Show each `InputWarning` once, without a place in the source."""
    usual = warnings.showwarning
    shown = set[str]()

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is not InputWarning:
            usual(message, category, *place, **more)
        elif str(message) not in shown:
            shown.add(str(message))
            print(f"warning: {message}", file=sys.stderr)

    warnings.showwarning = show
    try:
        yield
    finally:
        warnings.showwarning = usual


def die_with_parent() -> None:
    """Make this child process end as soon as its parent does, however that ends."""
    parent = multiprocessing.parent_process()
    assert parent

    def wait() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def run_program(main: Callable[[], int]) -> None:
    """Run a command line as the whole process. Ctrl-C ends it even while a kernel keeps Python waiting."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())

    def watch() -> None:
        while reader.recv(1)[0] != signal.SIGINT:
            pass
        time.sleep(PATIENCE_SECONDS)
        print(STOPPED, file=sys.stderr, flush=True)
        os._exit(EXIT_INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
    code = main()
    sys.stdout.flush()
    if code == EXIT_INTERRUPTED:
        os._exit(code)  # threads that are still in a kernel are not waited for
    sys.exit(code)
