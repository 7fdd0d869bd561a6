"""Most of a long console is one step line, printed again and again with other numbers in the same columns.

Such a stretch is not scanned. Its lines are as long as the first, have the framework's word and the first's last
character in the same places, and hold only the characters of the first and of numbers. Checking that is several times
as fast as scanning.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from analyzer.base import search
from analyzer.base.expressions import lazily
from analyzer.model.signal import Spelling, Topic
from analyzer.model.track import TrackKind

_PADDING = b" ."
_OF_NUMBERS = b"0123456789+-" + _PADDING
_NUMBER = lazily(rb"(?:\d|nan|inf)+")
_SHORTEST_STRETCH, _LONGEST_LINE = 1 << 16, 1 << 13
_FIRST_LEAP = 1 << 10


def step_words(spellings: Iterable[Spelling]) -> list[bytes]:
    steps = (spelling for spelling in spellings if spelling.topic == Topic.PROGRESS)
    return [max(spelling.match, key=len).encode() for spelling in steps if spelling.kind == TrackKind.TRAIN]


def _shape(text: bytes) -> bytes:
    """What stays the same whatever the numbers are."""
    return _NUMBER.sub(b"0", text.translate(None, _PADDING).replace(b"+", b"-"))


class Monotony:
    """`words` show a framework's step line. One in which any of the `literals` could stand is always scanned."""

    def __init__(self, words: Sequence[bytes], literals: Sequence[bytes] = ()) -> None:
        self._words, self._literals = words, literals
        self._may_hold_a_literal = lru_cache(maxsize=64)(self._fits_a_literal)

    def _fits_a_literal(self, shape: bytes) -> bool:
        characters = shape + _OF_NUMBERS + b"nan inf"
        return any(_shape(literal) in shape for literal in self._literals if not literal.translate(None, characters))

    def varied_parts(self, data: bytes) -> Iterator[tuple[int, int]]:
        """The start and the end of each part that lies between such stretches, with the next one's first line."""
        done, position, leap, reach = 0, 0, _FIRST_LEAP, len(data)
        while 0 < (start := data.find(b"\n", position) + 1) <= len(data) - _SHORTEST_STRETCH:
            stop = self._end_of_stretch(data, start, min(start + reach, len(data)))
            # Where stretches are short or rare, looking for them must not cost more than it saves.
            reach = 4 * max(stop - start, _SHORTEST_STRETCH)
            if stop - start >= _SHORTEST_STRETCH:
                yield done, data.index(b"\n", start) + 1
                done, position, leap = stop, stop - 1, _FIRST_LEAP
            else:
                position, leap = stop + leap, 2 * leap
        yield done, len(data)

    def _end_of_stretch(self, data: bytes, start: int, limit: int) -> int:
        first = data[start : data.find(b"\n", start, start + _LONGEST_LINE) + 1]
        if not first or not _ends_lines(data, start, len(first)):
            return start
        word = next((word for word in self._words if word in first), None)
        if word is None or self._may_hold_a_literal(_shape(first)):
            return start
        foreign = search.find_other(data, first + _OF_NUMBERS, start, limit)
        stop, width = limit if foreign < 0 else foreign, len(first)
        words_start, last_fixed = first.index(word), len(first.rstrip(_OF_NUMBERS + b"\r\n")) - 1
        for offset in (width - 1, words_start, words_start + len(word) - 1, last_fixed):
            column = data[start + offset : stop : width]
            other = search.find_other(column, first[offset : offset + 1], 0, len(column))
            stop = start + width * (len(column) if other < 0 else other)
        return stop


def _ends_lines(data: bytes, start: int, width: int) -> bool:
    """A quick first test, at a few places of the shortest stretch."""
    ends = data[start + width - 1 : start + _SHORTEST_STRETCH : width * max(_SHORTEST_STRETCH // width // 8, 1)]
    return not ends.strip(b"\n")
