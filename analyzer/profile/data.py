"""One rank's profile, in the same shape from the database and from the text form. Times are in nanoseconds."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
UNKNOWN = -1


class Work(IntEnum):
    COMPUTING = 0
    COLLECTIVE = 1
    OTHER = 2


@dataclass(frozen=True)
class Tasks:
    """What ran on the card. `call` is the PyTorch call behind a task and `launch` its CANN launch, or UNKNOWN."""

    names: list[str]
    name: Integers
    work: Integers
    start: Integers
    end: Integers
    call_end: Integers
    launch_start: Integers
    launch_end: Integers


class Collective(NamedTuple):
    group: str
    name: str
    start: int
    duration: int
    transfer: int | None = None


class Link(NamedTuple):
    group: str
    operator: str
    transport: str
    source: int
    target: int
    megabytes: float
    milliseconds: float


@dataclass
class RankData:
    """`steps` holds each step's computing, communication and free time in microseconds.

    `collectives` come from the timeline, and `summarised` from the communication summary, which names groups by a hash.
    """

    rank: int
    node: str = ""
    card: int | None = None
    steps: list[tuple[float, float, float]] = field(default_factory=list)
    tasks: Tasks | None = None
    kernels: dict[str, tuple[int, float]] = field(default_factory=dict)
    collectives: list[Collective] = field(default_factory=list)
    summarised: list[Collective] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def count_kernel(self, name: str, count: int, microseconds: float) -> None:
        known = self.kernels.get(name, (0, 0.0))
        self.kernels[name] = (known[0] + count, known[1] + microseconds)


def operator_of(name: str) -> str:
    """`hcom_allReduce__513_7_1` and `allreduce-total` are both `allreduce`."""
    return name.removeprefix("hcom_").replace("-", "_").partition("_")[0].lower()


def without_samples(links: list[tuple[str, Link]]) -> list[Link]:
    """Newer profilers keep a `-total` row for each operator beside samples of it; older ones each operator's own."""
    totals = [link for name, link in links if name.endswith("-total")]
    return totals or [link for name, link in links if not name.startswith("Total")]
