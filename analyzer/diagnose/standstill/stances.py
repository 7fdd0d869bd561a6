"""Every look at one process → where it stands, and whether it moved."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from analyzer.knowledge.frames import Doing, FrameReader
from analyzer.model.activity import WAITS, Occupation
from analyzer.model.diagnosis import Place
from analyzer.model.stacks import Frame, Glimpse, Stacked, Thread

_MAIN = "MainThread"
# What cleaning gives a loader's worker whose dump does not say whose it is.
_UNKNOWN_PARENT = 0
_STOPPED, _IN_THE_KERNEL = ("T", "t"), "D"


class Motion(IntEnum):
    UNKNOWN = 0
    STILL = 1
    # The stack is the same, but the thread ran between the looks: it polls, or it came round to the same line.
    WAKES = 2
    # Only the line in the innermost function changes.
    SPINS = 3
    MOVES = 4


class Stance(Struct, frozen=True, eq=False):
    """`frames` are those of the thread that does the work. `helper` is the child that a data loader waits for."""

    node: str
    process: Stacked
    rank: int | None
    frames: tuple[Frame, ...]
    doing: Doing
    motion: Motion
    helper: "Stance | None" = None

    @property
    def activity(self) -> Occupation:
        return self.doing.activity

    @property
    def waits(self) -> bool:
        return self.activity in WAITS

    @property
    def is_stopped(self) -> bool:
        return all(glimpse.state in _STOPPED for glimpse in self.process.glimpses)

    @property
    def is_in_the_kernel(self) -> bool:
        glimpses = self.process.glimpses
        return len(glimpses) > 1 and all(glimpse.state == _IN_THE_KERNEL for glimpse in glimpses)

    @property
    def key(self) -> tuple[tuple[str, str, int], ...]:
        """The same on every node, wherever each keeps its files."""
        return _key(self.frames)

    @property
    def seconds(self) -> float | None:
        times = [glimpse.time for glimpse in self.process.glimpses if glimpse.time]
        return times[-1] - times[0] if len(times) > 1 else None

    @property
    def place(self) -> Place:
        return place_of(self.node, self.process, self.rank)


def place_of(node: str, process: Stacked, rank: int | None) -> Place:
    if process.card is not None:
        return Place(node, process.card)
    if rank is not None:
        return Place(process.host or node, rank=rank)
    who = f"pid {process.pid}" if process.pid else f"{process.file}:{process.number}"
    return Place(node, label=f"{process.host or node} {who}")


def _key(frames: Iterable[Frame]) -> tuple[tuple[str, str, int], ...]:
    return tuple((frame.function, frame.file.rpartition("/")[2], frame.line) for frame in frames)


def stances_of(
    node: str, processes: Sequence[Stacked], ranks: dict[int | None, int | None], reader: FrameReader
) -> list[Stance]:
    """Those of a node's ranks that have a Python stack. `ranks` has the numbers that the logs give each card."""
    pids = {process.pid for process in processes} | {_UNKNOWN_PARENT}
    children: dict[int | None, list[Stacked]] = defaultdict(list)
    for process in processes:
        children[process.parent if process.parent in pids else None].append(process)
    orphans = children.pop(_UNKNOWN_PARENT, [])
    stances = []
    for process in (tops := children.pop(None, [])):
        rank = ranks.get(process.card) if process.rank is None else process.rank
        stance = _stance(node, process, rank, reader)
        if stance and stance.activity == Occupation.LAUNCHER and process.card is None:
            tops += children.pop(process.pid, [])
        elif stance and stance.activity == Occupation.LOADER:
            stances.append(replace(stance, helper=_busy_child(node, _descendants(process, children), reader)))
        elif stance:
            stances.append(stance)
    loading = [stance for stance in stances if stance.activity == Occupation.LOADER]
    if len(loading) == 1 and loading[0].helper is None:
        # The other ranks' workers have long filled their queues, so one that is busy is this rank's.
        stances[stances.index(loading[0])] = replace(loading[0], helper=_busy_child(node, orphans, reader))
    return stances


def without_bystanders(stances: Sequence[Stance]) -> list[Stance]:
    """People dump a server's idle front ends too. A process is a rank if it has a card, a number, or a rank's name."""

    def program(stance: Stance) -> str:
        return re.sub(r"\d+", "", stance.process.name)

    waiting = {program(stance) for stance in stances if stance.waits}
    return [
        stance
        for stance in stances
        if not waiting or program(stance) in waiting or stance.process.card is not None or stance.rank is not None
    ]


def _descendants(process: Stacked, children: dict[int | None, list[Stacked]]) -> list[Stacked]:
    found = children.pop(process.pid, [])
    for child in found:
        found += children.pop(child.pid, [])
    return found


def _stance(node: str, process: Stacked, rank: int | None, reader: FrameReader) -> Stance | None:
    threads = [thread for glimpse in process.glimpses if (thread := _working_thread(glimpse, process.pid, reader))]
    if not threads:
        return None
    frames = threads[-1].frames
    return Stance(node, process, rank, frames, _doing(frames, reader), _motion(threads))


def _doing(frames: tuple[Frame, ...], reader: FrameReader) -> Doing:
    """Megatron waits for the card after a send or a receive, and that wait is still one stage's for another."""
    doing = reader.doing(frames)
    if doing.activity != Occupation.CARD:
        return doing
    outer = reader.doing(frames[frames.index(doing.caller) :])
    return outer if outer.activity == Occupation.PAIRED else doing


def _busy_child(node: str, children: Sequence[Stacked], reader: FrameReader) -> Stance | None:
    """The loader waits for its workers in turn, so for the one that is stuck, however the others work ahead."""
    stances = filter(None, (_stance(node, child, None, reader) for child in children))
    busy = [stance for stance in stances if stance.activity != Occupation.IDLE or stance.is_stopped]
    return min(busy, key=lambda stance: (not stance.is_stopped, stance.motion), default=None)


def _working_thread(glimpse: Glimpse, pid: int | None, reader: FrameReader) -> Thread | None:
    """The main thread, unless it has handed the work on: to autograd's thread, or to one of a Ray actor's."""
    threads = [thread for thread in glimpse.threads if thread.frames]
    main = next((t for t in threads if t.name == _MAIN), None) or next((t for t in threads if t.id == pid), None)
    main = main or next(iter(threads), None)
    if main is None or len(threads) == 1:
        return main
    activity = reader.doing(main.frames).activity
    awaits_a_thread = activity == Occupation.OTHER and main.frames[0].file.endswith("threading.py")
    if activity not in (Occupation.IDLE, Occupation.CARD) and not awaits_a_thread:
        return main
    others = [(reader.doing(thread.frames).activity, thread) for thread in threads if thread is not main]
    if awaits_a_thread:
        others = [(own, thread) for own, thread in others if own in WAITS]
    if activity == Occupation.CARD:
        # Python did not start autograd's threads, so their stacks do not begin in threading.py.
        others = [(own, thread) for own, thread in others if not thread.frames[-1].file.endswith("threading.py")]
    busy = [(own in WAITS, len(thread.frames), thread) for own, thread in others if own != Occupation.IDLE]
    return max(busy, key=lambda found: found[:2])[2] if busy else main


def _motion(threads: Sequence[Thread]) -> Motion:
    if len(threads) < 2:
        return Motion.UNKNOWN
    first, last = threads[0], threads[-1]
    if any(thread.frames != first.frames for thread in threads):
        keys = {_key(thread.frames) for thread in threads}
        if len({(key[0][:2], key[1:]) for key in keys}) > 1:
            return Motion.MOVES
        if len(keys) > 1:
            return Motion.SPINS
    return Motion.WAKES if first.switches != last.switches else Motion.STILL
