"""Run a pure function over many items: here, in a process pool, or on a Dask cluster."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Self, TypeVar

from msgspec import Struct

from analyzer.base import forks
from analyzer.errors import TriageError

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

    from analyzer.base.dask import DaskCluster

Item = TypeVar("Item")
Result = TypeVar("Result")
# Below this, starting processes costs more than they save.
PARALLEL_FROM = 16 << 20
DIED = "the process that worked on it died, perhaps for lack of memory"


class Lost(Struct, frozen=True):
    """Why an item has no result."""

    reason: str


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _guarded(function: Callable[[Item], Result], item: Item) -> Result | Lost:
    """One item's trouble, even a fault of ours, must not cost the others."""
    try:
        return function(item)
    except Exception as error:
        expected = isinstance(error, TriageError | OSError)
        return Lost(str(error) if expected else f"{type(error).__name__}: {error}")


class Workers:
    """`map` gives each item with its result, or with the reason why it has none, as they finish."""

    def __init__(self, count: int = 1, scheduler: str | None = None) -> None:
        self._dask = _connect(scheduler) if scheduler else None
        self.count = self._dask.threads if self._dask else count

    @classmethod
    def for_size(cls, size: int, jobs: int | None = None, scheduler: str | None = None) -> Self:
        return cls(jobs or (cores() if size >= PARALLEL_FROM else 1), scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._dask:
            self._dask.close()

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[tuple[Item, Result | Lost]]:
        if self._dask:
            return _on_dask(self._dask, function, items)
        if self.count == 1 or len(items) < 2:
            return ((item, _guarded(function, item)) for item in items)
        return self._in_processes(function, items)

    def _in_processes(
        self, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Result | Lost]]:
        """A death breaks the whole pool. The items that were under way are run again alone, to find its cause."""
        pending = dict(enumerate(items))
        while pending:
            yield from _until_broken(function, pending, self.count)
            for index in list(pending)[: 2 * self.count + 1]:
                alone = {index: pending.pop(index)}
                yield from _until_broken(function, alone, 1)
                yield from ((item, Lost(DIED)) for item in alone.values())


def _connect(scheduler: str) -> "DaskCluster":
    from analyzer.base.dask import DaskCluster

    return DaskCluster(scheduler)


def _on_dask(
    dask: "DaskCluster", function: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[tuple[Item, Result | Lost]]:
    """Dask gives up on all that a dying worker held, so each item that was lost gets a turn alone."""
    guarded, lost = partial(_guarded, function), []
    for item, result in dask.run(guarded, items):
        if isinstance(result, Exception):
            lost.append(item)
        else:
            yield item, result
    for item in lost:
        ((_, result),) = dask.run(guarded, [item])
        yield item, Lost(_why(result)) if isinstance(result, Exception) else result


def _why(error: Exception) -> str:
    name = type(error).__name__
    return DIED if name == "KilledWorker" else f"Dask could not run it ({name}: {str(error).strip()[:200]})"


def process_pool(count: int, may_fork: bool = True) -> "ProcessPoolExecutor":
    """Its workers end with this process, however that ends."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if may_fork and forks.can_fork() else "spawn")
    return ProcessPoolExecutor(count, context, _follow_the_parent)


def _follow_the_parent() -> None:
    import multiprocessing
    import signal

    def wait_and_end() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Ctrl-C reaches the workers too, and should end them without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait_and_end, name=forks.IDLE_THREAD, daemon=True).start()


def _until_broken(
    function: Callable[[Item], Result], pending: dict[int, Item], count: int
) -> Iterator[tuple[Item, Result | Lost]]:
    """Take from `pending` each item that is finished."""
    from concurrent.futures import BrokenExecutor, as_completed

    pool = process_pool(min(count, len(pending)))
    try:
        futures = {pool.submit(_guarded, function, item): index for index, item in pending.items()}
        for future in as_completed(futures):
            if not future.exception():
                yield pending.pop(futures.pop(future)), future.result()
    except BrokenExecutor:
        return
    finally:
        pool.shutdown(cancel_futures=True)
