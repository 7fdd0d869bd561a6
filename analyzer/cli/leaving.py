"""End the process as soon as its command is done."""

import atexit
import os
import sys
from collections.abc import Callable
from contextlib import suppress


def run_and_leave(main: Callable[[], None]) -> None:
    """Threads and exit handlers finish as usual, but memory is not freed piece by piece. Only for a program's top."""
    exit_codes: list[int] = []
    # The first to be registered runs last.
    atexit.register(_leave, exit_codes)
    try:
        main()
    except SystemExit as leaving:
        if isinstance(leaving.code, int):
            exit_codes.append(leaving.code)
        raise


def _leave(exit_codes: list[int]) -> None:
    with suppress(OSError):
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        if exit_codes:
            os._exit(exit_codes[0])
