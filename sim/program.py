"""What the two command lines share: errors as one line, and a prompt answer to Ctrl-C."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable

from sim.errors import InputError

STOPPED = "\nStopped. Type the same command again to go on."
PATIENCE_SECONDS = 1.2


def exit_code(command: Callable[[], int]) -> int:
    """Run a command, and turn an error that users can mend into one line."""
    try:
        return command()
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(STOPPED, file=sys.stderr)
        return 130


def run_program(main: Callable[[], int]) -> None:
    """Run a command line as the whole process. Ctrl-C ends it even while a kernel keeps Python waiting."""
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach())

    def watch() -> None:
        while heard.recv(1)[0] != signal.SIGINT:
            pass
        time.sleep(PATIENCE_SECONDS)
        print(STOPPED, file=sys.stderr, flush=True)
        os._exit(130)

    threading.Thread(target=watch, daemon=True).start()
    code = main()
    sys.stdout.flush()
    if code == 130:
        os._exit(code)  # threads that are still in a kernel are not waited for
    sys.exit(code)
