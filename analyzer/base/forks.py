"""Work ahead in copies of this process. They start in a millisecond; importing a pool takes fifteen."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from typing import IO, NoReturn, TypeVar

Item = TypeVar("Item")
# The name of a thread that only waits, and so holds no lock that a copy could need.
IDLE_THREAD = "idle"


def can_fork() -> bool:
    """Forking starts at once, but is only safe while no other thread is at work."""
    others = (thread for thread in threading.enumerate() if thread is not threading.current_thread())
    return all(thread.name == IDLE_THREAD for thread in others)


@contextmanager
def answers(function: Callable[[Item], str], items: Sequence[Item], count: int) -> Iterator[Iterator[str]]:
    """The function's line of text for each item, in order. They end early if a copy fails or cannot be started."""
    with ExitStack() as stack:
        pipes = []
        with suppress(OSError):
            pipes = [stack.enter_context(_copy(function, items[first::count])) for first in range(count)]
        yield _in_turn(pipes)


def _in_turn(pipes: list[IO[str]]) -> Iterator[str]:
    for pipe in cycle(pipes):
        if not (line := pipe.readline()).endswith("\n"):
            return
        yield line[:-1]


@contextmanager
def _copy(function: Callable[[Item], str], items: Sequence[Item]) -> Iterator[IO[str]]:
    reading, writing = os.pipe()
    with open(reading) as pipe:
        with open(writing, "w") as answering:
            if not (pid := os.fork()):
                _answer(function, items, answering, pipe)
        try:
            yield pipe
        finally:
            pipe.close()
            # A program that embeds us may reap its children by itself.
            with suppress(ChildProcessError):
                os.waitpid(pid, 0)


def _answer(function: Callable[[Item], str], items: Sequence[Item], answering: IO[str], unused: IO[str]) -> NoReturn:
    """Whatever happens, the copy runs none of its parent's code after this. It ends once nobody listens."""
    try:
        unused.close()
        for item in items:
            print(function(item), file=answering, flush=True)
    finally:
        os._exit(0)
