"""The `cbow-template` program: it chooses a command, and turns errors into messages."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import CbowError
from .arguments import HYDRA_PROGRAMS, parse


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # as when `head` has read enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (CbowError, OSError) as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: out of memory.")
    except KeyboardInterrupt as stop:
        print(str(stop) or "Stopped.", file=sys.stderr)
        sys.exit(130)


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    log = logging.getLogger("cbow_template")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    with plain_errors():
        if argv and argv[0] in HYDRA_PROGRAMS:
            from .programs import launch

            launch(argv[0], argv[1:], plain_errors)
        else:
            from .commands import run_command

            run_command(parse(argv))
