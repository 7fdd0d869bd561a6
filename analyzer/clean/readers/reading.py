"""What every reader of a scanned log shares."""

import copy
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import IO, NamedTuple

from msgspec.structs import replace

from analyzer.base import streams
from analyzer.base.prefixes import split_prefixes
from analyzer.base.text import decode
from analyzer.base.times import Stamp, read_stamp, stamp_in_path
from analyzer.clean.feed import Feed
from analyzer.clean.matcher import Matcher
from analyzer.clean.scanner import Hit, ScannedBlock
from analyzer.clean.scouting import NO_SCOUTS, Piece, Scouts, scouted
from analyzer.find.logs import LogFile
from analyzer.knowledge import limits
from analyzer.knowledge.signals import Mark
from analyzer.model.facts import Event, Exit, Instance, Line, Sign, Span
from analyzer.model.positions import Calls
from analyzer.model.signal import Topic
from analyzer.model.track import Track

MAX_TEXT = 2000
_OLDEST, _NEWEST, _MOST_KEYS = 8, 40, 2000
_END, _TAIL = 1 << 14, 1 << 16
_NEARBY = 40
_LINE = re.compile(rb"[^\r\n]+")


class MarkedLine(NamedTuple):
    """A line from which a process or a worker is put together."""

    line: Line
    marks: dict[Topic, Mark]
    codes: tuple[str, ...] = ()
    is_error: bool = False


@dataclass
class Findings:
    """What one file gave. `entries` are by pid."""

    file: LogFile
    events: list[Event] = field(default_factory=list)
    entries: dict[int, list[MarkedLine]] = field(default_factory=dict)
    exits: list[Exit] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    tracks: list[Track] = field(default_factory=list)
    span: Span | None = None
    problem: str | None = None
    calls: Calls | None = None


class Reader:
    """Reads one file from pieces of any size. It can be asked for its findings at any moment, and then fed again."""

    def __init__(self, file: LogFile, matcher: Matcher) -> None:
        self.file, self.matcher = file, matcher
        self.kind = matcher.sources[file.source]
        self.head = self.tail = b""
        self._written = datetime.fromtimestamp(file.modified) if file.modified else None
        self._feed = Feed(matcher.scanner(file.source), matcher.masked)
        # A container engine's times are in a zone of its own.
        self._engine_zone: timedelta | None = None
        # The earliest and the latest of the times whose year was taken from the file's.
        self._guessed: tuple[datetime, ...] = ()

    def among(self, seen: set[object]) -> "Reader":
        """`seen` is shared by the readers of one node's files, which may spare each other work."""
        return self

    def take(self, hit: Hit) -> None:
        raise NotImplementedError

    def finish(self) -> Findings:
        raise NotImplementedError

    def take_block(self, block: ScannedBlock) -> None:
        for hit in block.hits:
            self.take(hit)

    def pass_over(self, _end: bytes, _next_number: int) -> bool:
        """Say whether a block without a hit need not be taken, given its last lines and the next one's number."""
        return True

    def feed(self, piece: bytes, is_quiet: bool = False) -> None:
        """A piece `is_quiet` if a scout has found nothing in it, nor in the one before."""
        if not piece:
            return
        self.head += piece[: _END - len(self.head)]
        self.tail = piece if len(piece) > _TAIL else self.tail[-_TAIL:] + piece
        if block := self._feed.add(piece, self.pass_over, is_quiet):
            self.take_block(block)

    def _skim(self, end: bytes, lines_before: int) -> bool:
        """Try to pass over a quiet piece by its `end` alone. If that will not do, the piece is to be fed."""
        if block := self._feed.release(self.pass_over):
            self.take_block(block)
        return self._feed.skim(end, lines_before, self.pass_over)

    def findings(self) -> Findings:
        """As if the file ended here."""
        return copy.deepcopy(self).close()

    def close(self) -> Findings:
        self.take_block(self._feed.close())
        return self.finish()

    def scouted(self, raw: IO[bytes], pieces: Iterator[bytes], scouts: Scouts) -> Iterator[Piece]:
        """What it is to be fed of the `pieces` that are left in its file."""
        if not scouts.go_into(self.file.size):
            return map(Piece, pieces)
        return scouted(raw, pieces, self.matcher.scanner(self.file.source), self._skim, scouts)

    def read_all(self, scouts: Scouts = NO_SCOUTS) -> Findings:
        problem = None
        try:
            with self.file.open() as raw:
                for piece in self.scouted(raw, streams.chunks(raw), scouts):
                    self.feed(*piece)
        except streams.DAMAGE as error:
            problem = f"read only in part ({getattr(error, 'strerror', None) or error})"
        findings = self.close()
        findings.problem = problem
        return findings

    def stamp(self, text: str) -> Stamp | None:
        if self.file.time_format and (time := _by_format(text, self.file.time_format)):
            return Stamp(time, "%Y" not in self.file.time_format.upper())
        if text[10:11] == "T" and self.matcher.sources.is_job(self.file.source):
            return self._under_engine(text)
        return self._dated(text)

    def _dated(self, text: str) -> Stamp | None:
        stamp = read_stamp(text, self._written)
        if stamp and stamp.yearless:
            times = (*self._guessed, stamp.time)
            self._guessed = min(times), max(times)
        return stamp

    def keeps_its_years(self) -> bool:
        """Whether lines that were read when the file was younger would be given the same years now."""
        return all(read_stamp(f"I{time:%m%d %T.%f}", self._written) == (time, True) for time in self._guessed)

    def _under_engine(self, text: str) -> Stamp | None:
        """The program's own time stands; a line without one gets the engine's, in the program's zone."""
        if self._engine_zone is None:
            self._engine_zone = _engine_zone(decode(self.head).splitlines())
        own = self._dated(split_prefixes(text).body)
        outer = read_stamp(text)
        return own or (outer and Stamp(outer.time + self._engine_zone))

    def line(self, hit: Hit, text: str | None = None) -> Line:
        """A line with no time of its own takes a neighbour's, else its folder's."""
        stamp = self.stamp(hit.text) or self._nearby(hit)
        text = hit.text.strip() if text is None else text
        if len(text) > 2 * MAX_TEXT:
            text = f"{text[:MAX_TEXT]} [cut] {text[-MAX_TEXT:]}"
        if stamp:
            return Line(self.file.name, hit.number, text, *stamp)
        folder = self.file.name.rpartition("/")[0]
        given = self._written if self.file.content is not None else None
        return Line(self.file.name, hit.number, text, given or stamp_in_path(folder[-60:]))

    def _nearby(self, hit: Hit) -> Stamp | None:
        """An error ends the silence before it, so what follows it is nearer in time than what precedes it."""
        for text in (*hit.after(_NEARBY), *reversed(hit.before(_NEARBY))):
            if stamp := self.stamp(text):
                return stamp
        return None

    def span(self) -> Span | None:
        ends = []
        for lines in ((found[0] for found in _LINE.finditer(self.head)), _backwards(self.tail[-_END:])):
            stamps = (self.stamp(decode(line[:300])) for line in lines)
            if stamp := next(filter(None, stamps), None):
                ends.append(Line(self.file.name, 0, "", *stamp))
        return Span(ends[0], ends[-1]) if ends else None


def _backwards(data: bytes) -> Iterator[bytes]:
    """The lines from the last on, without splitting them all."""
    while data:
        data, _, last = data.rpartition(b"\n")
        yield from reversed(last.splitlines())


def _engine_zone(lines: list[str]) -> timedelta:
    for text in lines:
        outer = read_stamp(text)
        own = outer and read_stamp(split_prefixes(text).body, outer.time)
        if outer and own and abs(own.time - outer.time) <= limits.ANY_ZONE:
            return round((own.time - outer.time) / limits.ZONE_STEP) * limits.ZONE_STEP
    return timedelta()


def _by_format(text: str, time_format: str) -> datetime | None:
    """The user's format may stand anywhere near the line's start."""
    width = len(datetime(2000, 10, 10, 10, 10, 10).strftime(time_format))
    for start in (at for at in range(min(len(text), 48)) if at == 0 or not text[at - 1].isalnum()):
        for length in range(width + 5, max(width - 7, 1), -1):
            try:
                return datetime.strptime(text[start : start + length], time_format).replace(tzinfo=None)
            except (ValueError, re.error):
                continue
    return None


def new_stretch(first: datetime | None, last: datetime | None, now: datetime | None) -> bool:
    if not (first and last and now):
        return False
    return abs(now - last) > limits.BURST or now - first > limits.LONGEST_STRETCH


class EventLog:
    """Keeps a flood as its first line, its last line and a count, for each stretch of time, in bounded memory."""

    def __init__(self) -> None:
        self._oldest: dict[object, list[Event]] = {}
        self._newest: dict[object, deque[Event]] = {}
        self._broken_at = 0

    def interrupt(self, line_number: int) -> None:
        """Something happened here, so no earlier event is continued past it."""
        self._broken_at = line_number

    def add(self, event: Event, distinct: object = None) -> None:
        key: object = (
            event.code,
            event.label,
            event.card,
            event.pid,
            event.rank,
            event.subject,
            event.clears,
            distinct,
        )
        if len(self._oldest) > _MOST_KEYS and key not in self._oldest:
            has_room = len(self._oldest) < 2 * _MOST_KEYS or event.code in self._oldest
            key = event.code if has_room else None
        oldest = self._oldest.setdefault(key, [])
        newest = self._newest.setdefault(key, deque(maxlen=_NEWEST))
        kept = newest or oldest
        if kept and self._continues(kept[-1], event):
            kept[-1] = replace(kept[-1], count=kept[-1].count + event.count, last=event.line)
        else:
            (oldest if len(oldest) < _OLDEST else newest).append(event)

    def _continues(self, earlier: Event, event: Event) -> bool:
        last = earlier.last or earlier.line
        return last.number >= self._broken_at and not new_stretch(earlier.line.time, last.time, event.line.time)

    def events(self) -> list[Event]:
        found = [event for key, oldest in self._oldest.items() for event in (*oldest, *self._newest[key])]
        return sorted(found, key=lambda event: event.line.number)


def context(hit: Hit) -> tuple[str, ...]:
    return tuple(line[:400] for line in (*hit.before(2), hit.text, *hit.after(3)))
