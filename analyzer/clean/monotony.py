"""Most of a long console is one line, printed again and again with other numbers. That need not be scanned.

A stretch is monotonous if it holds only the characters of its first line and of numbers, and if its checksum is a whole
multiple of that line's. Numbers and their padding count for nothing in the sum. Checking both takes half as long as
scanning.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from analyzer.base import search

_DIGITS, _PADDING, _SIGNS = b"0123456789", b" .", b"+-"
_NUMBER = re.compile(rb"\d+")
_SHORTEST_STRETCH, _LONGEST_LINE = 1 << 14, 1 << 13
_FIRST_LEAP = 1 << 10


def _weight(byte: int) -> int:
    """Scattered, so that other words seldom give the same sum."""
    if byte in _DIGITS + _PADDING:
        return 0
    return 1 if byte in _SIGNS else 2 + byte**3 % 251


_WEIGHTS = bytes(map(_weight, range(256)))
_ONE_SIGN = bytes.maketrans(b"+", b"-")


def _shape(text: bytes) -> bytes:
    return _NUMBER.sub(b"0", text.translate(_ONE_SIGN, _PADDING))


class Monotony:
    """A line in which one of the `literals` could stand, given other numbers, is never left out."""

    def __init__(self, literals: Sequence[bytes]) -> None:
        self._literals = literals
        self._may_hold_one = lru_cache(maxsize=64)(lambda shape: any(own in shape for own in self._shapes))

    @cached_property
    def _shapes(self) -> list[bytes]:
        return _shape(b"\n".join(self._literals)).split(b"\n")

    def varied_parts(self, data: bytes) -> Iterator[tuple[int, int]]:
        """The start and the end of each part that lies between monotonous stretches."""
        done, position, leap = 0, 0, _FIRST_LEAP
        while 0 < (start := data.find(b"\n", position) + 1) <= len(data) - _SHORTEST_STRETCH:
            stop = self._end_of_likeness(data, start)
            if stop > start and _has_the_first_lines_sum(data, start, stop):
                yield done, start
                done, position, leap = stop, stop, _FIRST_LEAP
            else:
                # A console that is all varied costs a few tries.
                position, leap = stop + leap, 2 * leap
        yield done, len(data)

    def _end_of_likeness(self, data: bytes, start: int) -> int:
        """Of the whole lines that have only the first one's characters; `start` if they are few, or end in another."""
        first = _line_from(data, start)
        foreign = search.find_other(data, first + _DIGITS + _PADDING + _SIGNS, start, len(data))
        stop = data.rfind(b"\n", start, len(data) if foreign < 0 else foreign) + 1
        if not first or stop - start < _SHORTEST_STRETCH:
            return start
        shape, last = _shape(first), _line_from(data, data.rfind(b"\n", 0, stop - 1) + 1)
        return stop if _shape(last) == shape and not self._may_hold_one(shape) else start


def _line_from(data: bytes, start: int) -> bytes:
    """With its end. One that is too long is given as empty."""
    return data[start : data.find(b"\n", start, start + _LONGEST_LINE) + 1]


def _has_the_first_lines_sum(data: bytes, start: int, stop: int) -> bool:
    of_a_line = search.weigh(_line_from(data, start), _WEIGHTS)
    return search.weigh(memoryview(data)[start:stop], _WEIGHTS) % of_a_line == 0
