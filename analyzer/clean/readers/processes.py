"""Put each life of a process together from the lines of all its files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from analyzer.clean.readers import calls
from analyzer.clean.readers.reading import Findings, MarkedLine
from analyzer.clean.readers.seats import Seats
from analyzer.clean.readers.waits import read_waits
from analyzer.knowledge import limits
from analyzer.model.facts import Error, Line, Process, Wait, WaitKind
from analyzer.model.positions import Calls
from analyzer.model.signal import Topic
from analyzer.model.source import Source

_LAYOUT = re.compile(r"(?:(?:run|debug|security)/)?(?:(?:plog|device-\d+)/)?[^/]*$")
_ROTATES_AT = 1 << 20
_MOST_ERRORS, _MOST_WAITS, _MOST_STARTUP = 30, 64, 12
_PLACE = ("card", "logic_card", "server", "address", "virtual_address", "tls")
_STARTUP = frozenset({Topic.START, Topic.LIMIT, Topic.TLS, Topic.ROOT, Topic.JOIN, Topic.LEAVE})
_RESUME, _ALL = "resume", "all"
# These are about the communicator that was being created, though their lines do not name it.
_OF_CREATION = (WaitKind.INIT, WaitKind.TLS)


class _Files(Struct):
    """All that one pid wrote under one log folder."""

    entries: list[MarkedLine] = field(default_factory=list)
    times: list[datetime] = field(default_factory=list)
    size: int = 0
    partial: bool = False
    on_card: set[str] = field(default_factory=set)
    calls: list[Calls] = field(default_factory=list)


def assemble(findings: Iterable[Findings]) -> list[Process]:
    """Containers reuse pids, so logs under different folders are different processes."""
    by_process: dict[tuple[str, int], _Files] = defaultdict(_Files)
    for found in findings:
        folder = _LAYOUT.sub("", found.file.name, count=1)
        for pid, entries in found.entries.items():
            files = by_process[folder, pid]
            files.entries += entries
            files.calls += [found.calls] if found.calls else []
            files.size += found.file.size // len(found.entries)
            files.partial |= found.problem is not None
            if found.file.source != Source.PLOG:
                files.on_card.add(found.file.name)
            elif found.span and len(found.entries) == 1:
                files.times += filter(None, (found.span.first.time, found.span.last.time))
    return [life for (_, pid), files in sorted(by_process.items()) for life in _lives(pid, files)]


def _lives(pid: int, files: _Files) -> Iterator[Process]:
    lives = _split(sorted(files.entries, key=lambda entry: entry.line.time or datetime.max), files.on_card)
    starts = [datetime.min, *(life[0].line.time or datetime.max for life in lives[1:]), datetime.max]
    previous = None
    for life, (begins, ends) in zip(lives, pairwise(starts), strict=True):
        process = _read_life(pid, life, [time for time in files.times if begins <= time < ends])
        start = life[0].marks.get(Topic.START) if life else None
        if previous and start:
            process = _resumed(process, previous, keeps_ranks=start.kind == _RESUME)
        start_lost = files.size > _ROTATES_AT and not process.startup
        issued = calls.joined(files.calls) if len(lives) == 1 else None
        previous = replace(process, start_lost=start_lost, partial=files.partial, calls=issued)
        yield previous


def _split(entries: list[MarkedLine], on_card: set[str]) -> list[list[MarkedLine]]:
    lives: list[list[MarkedLine]] = [[]]
    settings: dict[str, Line] = {}
    for entry in entries:
        limit = entry.marks.get(Topic.LIMIT) if entry.line.file not in on_card else None
        starts = Topic.START in entry.marks and bool(lives[-1]) and _is_long_after(entry.line, lives[-1][0].line)
        if starts or (limit and _is_printed_anew(entry.line, settings.get(limit.kind), lives[-1])):
            lives.append([])
            settings = {}
        if limit:
            settings.setdefault(limit.kind, entry.line)
        lives[-1].append(entry)
    return lives


def _is_long_after(line: Line, earlier: Line) -> bool:
    return bool(line.time and earlier.time and line.time - earlier.time > limits.SAME_START)


def _is_printed_anew(line: Line, earlier: Line | None, life: list[MarkedLine]) -> bool:
    """A new process starts a new file. Where files were joined into one, only an error shows that one had ended."""
    if earlier is None or not (line.time and earlier.time) or line.time - earlier.time < limits.SAME_MOMENT:
        return False
    return line.file != earlier.file or (_is_long_after(line, earlier) and any(entry.is_error for entry in life))


def _resumed(process: Process, previous: Process, keeps_ranks: bool) -> Process:
    process = replace(process, resumed=bool(previous.members) or previous.resumed)
    if process.members and not keeps_ranks:
        return process
    seats = tuple(replace(seat, joined=None) for seat in previous.members) if keeps_ranks else ()
    inherited = ("card", "server", "address", "connect_timeout", "exec_timeout")
    lacking = {name: getattr(previous, name) for name in inherited if getattr(process, name) is None}
    return replace(process, members=process.members or seats, **lacking)


class _Life:
    """What the lines have said so far. Other processes' lines stray into a file, so the first value stands."""

    def __init__(self) -> None:
        self.place: dict[str, Any] = {}
        self.limits: dict[str, float] = {}
        self.seats = Seats()
        self.roots: list[str] = []
        self.has_left = False

    def take(self, entry: MarkedLine) -> None:
        for topic, mark in entry.marks.items():
            if topic in (Topic.JOIN, Topic.ROOT, Topic.TLS):
                for name in _PLACE:
                    if name in mark.values:
                        self.place.setdefault(name, mark.values[name])
            if topic == Topic.JOIN:
                self.seats.join(mark, entry.line.time)
            elif topic == Topic.ROOT:
                self.roots.append(mark.values["root"])
            elif topic == Topic.LIMIT:
                self.limits[mark.kind] = mark.values["seconds"]
            elif topic == Topic.LEAVE:
                self.seats.leave(everything=mark.kind == _ALL)
            if topic in (Topic.JOIN, Topic.LEAVE, Topic.WAITING):
                self.has_left = topic == Topic.LEAVE


def _read_life(pid: int, entries: list[MarkedLine], times: list[datetime]) -> Process:
    life = _Life()
    for entry in entries:
        life.take(entry)
    stamps = [*times, *(entry.line.time for entry in entries if entry.line.time)]
    waiting = [entry.line for entry in entries if Topic.WAITING in entry.marks]
    startup = [entry.line for entry in entries if not entry.is_error and not _STARTUP.isdisjoint(entry.marks)]
    retries = [entry.line.time for entry in entries if Topic.RETRY in entry.marks and entry.line.time]
    return Process(
        pid,
        start=min(stamps, default=None),
        end=max(stamps, default=None),
        members=life.seats.seats(),
        root_of=tuple(life.roots),
        connect_timeout=life.limits.get("connect"),
        exec_timeout=life.limits.get("execute"),
        errors=_telling([Error(entry.line, entry.codes) for entry in entries if entry.is_error]),
        waits=_waits(entries, life.seats.being_created),
        still_waiting=(*waiting[:1], *waiting[1:][-1:]),
        finished=life.has_left and life.seats.all_left,
        startup=tuple(startup[:_MOST_STARTUP]),
        retries=tuple(retries),
        **(_card_in_errors(entries) | life.place),
    )


def _card_in_errors(entries: list[MarkedLine]) -> dict[str, Any]:
    """A process that made no communicator names its card only in its errors."""
    cards = {mark.values["logic_card"] for entry in entries if (mark := entry.marks.get(Topic.SPEAKER))}
    return {"logic_card": cards.pop()} if len(cards) == 1 else {}


def _waits(entries: list[MarkedLine], being_created: str | None) -> tuple[Wait, ...]:
    waits = read_waits(entries)[:_MOST_WAITS]
    return tuple(replace(wait, communicator=being_created) if wait.kind in _OF_CREATION else wait for wait in waits)


def _telling(errors: list[Error]) -> tuple[Error, ...]:
    """The first and the last errors, and between them those that say something new or end a silence."""
    kept = errors[:_MOST_ERRORS]
    seen = {error.codes for error in kept}
    for before, error in pairwise(errors[_MOST_ERRORS - 1 :]):
        if _is_long_after(error.line, before.line):
            seen = set()
        if error.codes not in seen or error is errors[-1]:
            kept.append(error)
            seen.add(error.codes)
    if len(kept) > 4 * _MOST_ERRORS:
        del kept[2 * _MOST_ERRORS : -2 * _MOST_ERRORS]
    return tuple(kept)
