"""The processes that still held cards after the job, seen twice."""

from msgspec import Struct

NAME = "npu_processes_after.json"
VERSION = 1


class Holder(Struct, frozen=True):
    card: int
    name: str
    host_pid: int
    container_pid: int | None = None
    state: str | None = None
    wchan: str | None = None
    cpu_ticks: tuple[int, ...] = ()
    aicore: tuple[float, ...] = ()
    packets: tuple[int, ...] = ()


class Holders(Struct, frozen=True):
    version: int
    seconds_apart: float
    processes: tuple[Holder, ...]
