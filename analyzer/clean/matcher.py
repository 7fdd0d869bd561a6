"""The scanners for one catalogue, and what a line that they found means."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from analyzer.clean.monotony import step_words
from analyzer.clean.scanner import MOST_AHEAD, Scanner
from analyzer.knowledge.catalogue import Catalogue, load_catalogue
from analyzer.knowledge.families import Sighting
from analyzer.knowledge.patterns import Pattern, patterns_for
from analyzer.knowledge.signals import Mark, read_mark
from analyzer.model.settings import Settings
from analyzer.model.signal import Spelling, Topic

ERROR_LEVEL, EVENT_LEVEL = "#error", "#event"
_SIGNAL = "#signal "
# Every line of these counts, so a flood never thins them.
_NEVER_THINNED = (Topic.START, Topic.LIMIT, Topic.ROOT, Topic.JOIN, Topic.LEAVE, Topic.EXIT, Topic.LAUNCH)
# These only say more about a line that something else has found.
_ON_DEMAND = (Topic.SPEAKER, Topic.CAUGHT, Topic.KILL, Topic.CLEAR)


class Match(NamedTuple):
    """What one line says: of each topic the first spelling that fits, and the faults that it shows."""

    marks: dict[Topic, Mark]
    sightings: list[Sighting]


class Matcher:
    """Each scanner is compiled when it is first needed."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.sources = catalogue, catalogue.sources
        self._masks = [[word.encode() for word in mask] for mask in catalogue.masks if mask]
        self._scanners: dict[tuple[str, Topic | None], Scanner] = {}
        self._numbers = {f"{_SIGNAL}{number}": number for number in range(len(catalogue.spellings))}

    def __deepcopy__(self, _memo: object) -> "Matcher":
        return self

    def masked(self, line: bytes) -> bool:
        for mask in self._masks:
            if mask[-1] in line and all(word in line for word in mask):
                return b"[ERROR]" in line
        return False

    def scanner(self, source: str) -> Scanner:
        if (source, None) not in self._scanners:
            patterns = [*self.catalogue.patterns(source), *self._signal_patterns(source, steps=False)]
            if not self.sources.is_console(source):
                patterns += patterns_for(ERROR_LEVEL, "[ERROR]")
            if self.sources.is_plog(source):
                patterns += patterns_for(EVENT_LEVEL, "[EVENT]")
            if self.sources.is_console(source):
                self._scanners[source, None] = Scanner(
                    patterns, MOST_AHEAD, step_words=step_words(self.catalogue.spellings)
                )
            else:
                self._scanners[source, None] = Scanner(patterns)
        return self._scanners[source, None]

    def step_scanner(self, source: str) -> Scanner:
        """Steps are most of a healthy console, so they are looked for only where they matter."""
        if (source, Topic.STEP) not in self._scanners:
            self._scanners[source, Topic.STEP] = Scanner(self._signal_patterns(source, steps=True))
        return self._scanners[source, Topic.STEP]

    def _signal_patterns(self, source: str, steps: bool) -> list[Pattern]:
        names, patterns = self.sources.aliases(source), []
        for tag, spelling in zip(self._numbers, self.catalogue.spellings, strict=True):
            is_wanted = spelling.topic == Topic.STEP if steps else spelling.topic not in (Topic.STEP, Topic.PROGRESS)
            if is_wanted and not names.isdisjoint(spelling.sources):
                whole = spelling.topic in _NEVER_THINNED or any(name == "arrived" for name, _ in spelling.fields)
                patterns += patterns_for(tag, *spelling.match, eager=self._is_eager(spelling, source), whole=whole)
        return patterns

    def _is_eager(self, spelling: Spelling, source: str) -> bool:
        """In a plog, what only counts at the ERROR level is tried on error lines alone, which keeps the scan fast."""
        if spelling.topic in _ON_DEMAND:
            return False
        return spelling.any_level or (spelling.topic == Topic.WAIT and not self.sources.is_plog(source))

    def marks(self, tags: Iterable[str], text: str, quiet: bool = False) -> list[Mark]:
        """In the catalogue's order. A `quiet` line is below the ERROR level."""
        numbers = sorted(self._numbers[tag] for tag in tags if tag in self._numbers)
        spellings = (self.catalogue.spellings[number] for number in numbers)
        heard = (s for s in spellings if not quiet or s.any_level or s.topic in _ON_DEMAND)
        return [mark for spelling in heard if (mark := read_mark(spelling, text))]

    def marks_in(self, source: str, text: str) -> list[Mark]:
        """For a line that the scanner did not find by itself, such as a traceback's frame."""
        return self.marks(self.scanner(source).all_tags(text.encode(errors="replace")), text)

    def match(self, tags: Iterable[str], text: str, quiet: bool = False) -> Match:
        marks: dict[Topic, Mark] = {}
        for mark in self.marks(tags, text, quiet):
            first = marks.setdefault(mark.topic, mark)
            if mark.topic == Topic.SPEAKER:
                marks[mark.topic] = first._replace(values=mark.values | first.values)
        sightings = self.catalogue.sightings(tags, text, quiet)
        signalled = [Sighting(mark.fault, mark.fault) for mark in marks.values() if mark.fault]
        if signalled:
            # An entry that says more than the signal stays beside it.
            codes = {sighting.code for sighting in signalled}
            specific = (s for s in sightings if s.code not in codes and not self.catalogue.get(s.code).vague)
            sightings = [*signalled, *specific]
        return Match(marks, sightings)

    def match_line(self, source: str, text: str) -> Match:
        """For a line that comes by itself."""
        return self.match(self.scanner(source).all_tags(text.encode(errors="replace")), text)


@lru_cache(maxsize=2)
def matcher_for(settings: Settings) -> Matcher:
    return Matcher(load_catalogue(settings))
