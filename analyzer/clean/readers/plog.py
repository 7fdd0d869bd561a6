"""CANN's application logs, from the host and from the card:

[ERROR] HCCL(44667,python3):2025-03-12-10:15:36.070.577 [heartbeat.cc:551][44667]cqe err status[12], ip:[10.20.102.11]
"""

import re
from collections import Counter, deque
from datetime import datetime

from analyzer.base.prefixes import split_prefixes
from analyzer.clean.matcher import EVENT_LEVEL, Matcher
from analyzer.clean.readers.calls import CallCounter
from analyzer.clean.readers.reading import EventLog, Findings, MarkedLine, Reader, context, new_stretch
from analyzer.clean.scanner import Hit, ScannedBlock
from analyzer.find.logs import LogFile
from analyzer.knowledge.catalogue import UNRECOGNISED
from analyzer.knowledge.sources import number_in_path
from analyzer.model.facts import Event
from analyzer.model.signal import Topic

_PID = re.compile(r"\((\d{1,10}),")
_LEVEL_REACH, _PID_REACH = 40, 80
_MOST_FACTS, _MOST_PIDS, _EARLY, _LATE = 20_000, 4096, 200, 400
# How many lines of one kind are kept from each stretch of time.
_OF_WAITS, _OF_A_KNOWN_ERROR, _OF_UNKNOWN_ERRORS = 60, 2, 12
_RECURRING = (Topic.WAIT, Topic.DETAIL, Topic.WAITING, Topic.RETRY)


class _Kept:
    """One process's lines: the first of each stretch of time, and the latest whatever came between."""

    def __init__(self) -> None:
        self._facts: list[MarkedLine] = []
        self._early: list[MarkedLine] = []
        self._late: deque[MarkedLine] = deque(maxlen=_LATE)
        self._last: dict[Topic | None, MarkedLine] = {}
        self._counts = Counter[object]()
        self._first_time: datetime | None = None
        self._last_time: datetime | None = None

    def add_fact(self, entry: MarkedLine) -> None:
        if len(self._facts) < _MOST_FACTS:
            self._facts.append(entry)
        if Topic.START in entry.marks or Topic.LIMIT in entry.marks:
            self._first_time = None

    def add(self, entry: MarkedLine, topic: Topic | None) -> bool:
        """Say whether it is the first of its kind. An error that is no signal has no topic."""
        time = entry.line.time
        if self._first_time is None or new_stretch(self._first_time, self._last_time, time):
            self._counts, self._first_time = Counter(), time
        self._last_time = time
        self._last[topic] = entry
        key = (topic, entry.codes)
        self._counts[key] += 1
        most = _OF_WAITS if topic else _OF_A_KNOWN_ERROR if entry.codes else _OF_UNKNOWN_ERRORS
        if self._counts[key] <= most:
            (self._early if len(self._early) < _EARLY else self._late).append(entry)
        return self._counts[key] == 1

    def entries(self) -> list[MarkedLine]:
        kept = (*self._facts, *self._early, *self._late, *self._last.values())
        unique = {entry.line.number: entry for entry in kept}
        return [unique[number] for number in sorted(unique)]


class PlogReader(Reader):
    def __init__(self, file: LogFile, matcher: Matcher) -> None:
        super().__init__(file, matcher)
        self._events = EventLog()
        self._pid = number_in_path(self.kind.pid, file.name)
        self._card = number_in_path(self.kind.card, file.name)
        self._kept: dict[int, _Kept] = {} if self._pid is None else {self._pid: _Kept()}
        # The entry log is part of the run log, and the debug log is by far the larger.
        self._calls = None if "debug/" in file.name else CallCounter(file.name)

    def pass_over(self, _end: bytes, _next_number: int) -> bool:
        return self._calls is None

    def take_block(self, block: ScannedBlock) -> None:
        super().take_block(block)
        if self._calls:
            self._calls.take(block.window, block.begin, block.stop)

    def take(self, hit: Hit) -> None:
        if hit.tags == (EVENT_LEVEL,):
            return
        if hit.text[1:2].islower() or not hit.text.startswith("["):
            hit = hit._replace(text=split_prefixes(hit.text).body)
        level = hit.text[:_LEVEL_REACH]
        is_error = "[ERROR]" in level
        # Some messages go on over several lines, of which only the first has a head.
        has_head = hit.text.startswith("[")
        marks, sightings = self.matcher.match(hit.tags, hit.text, quiet=has_head and not is_error)
        if "[EVENT]" in level:
            sightings = self.matcher.catalogue.sightings(hit.tags, hit.text)
        elif not (is_error or has_head):
            sightings = self.matcher.catalogue.sightings(hit.tags, hit.text, quiet=True)
        if not (marks or sightings or is_error):
            return
        pid, line = self._pid_of(hit), self.line(hit)
        kept = self._kept.get(pid) or self._kept.setdefault(pid, _Kept())
        entry = MarkedLine(line, marks, tuple(sighting.code for sighting in sightings), is_error)
        card = self._card
        if card is None and Topic.SPEAKER in marks:
            card = marks[Topic.SPEAKER].values["logic_card"]
        for sighting in sightings:
            count = 1 + hit.unseen.get(sighting.tag, 0)
            self._events.add(Event(sighting.code, self.file.source, line, card, pid, count=count, context=context(hit)))
        recurring = next((topic for topic in _RECURRING if topic in marks), None)
        if recurring:
            kept.add(entry, recurring)
        elif marks.keys() - {Topic.SPEAKER}:
            kept.add_fact(entry)
        elif is_error and (sightings or line.time or _PID.search(hit.text, 0, _PID_REACH)):
            is_first = kept.add(entry, None)
            if is_first and not sightings:
                self._events.add(Event(UNRECOGNISED, self.file.source, line, card, pid, context=context(hit)))

    def _pid_of(self, hit: Hit) -> int:
        """The pid in the file's name is the one to trust."""
        if self._pid is not None:
            return self._pid
        found = _PID.search(hit.text, 0, _PID_REACH)
        pid = int(found[1]) if found else 0
        return pid if pid in self._kept or len(self._kept) < _MOST_PIDS else 0

    def finish(self) -> Findings:
        entries = {pid: kept.entries() for pid, kept in self._kept.items()}
        calls = self._calls.calls() if self._calls and len(entries) == 1 else None
        return Findings(self.file, self._events.events(), entries, span=self.span(), calls=calls)
