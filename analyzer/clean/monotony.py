"""Most of a long console is one line, printed again and again with other numbers. Only its first needs to be scanned.

A stretch is monotonous if it holds only the characters of its first line and of numbers, and if its checksum is that
line's times the number of lines. Numbers and their padding count for nothing in the sum, and one letter more anywhere
changes it. Checking both takes half as long as scanning.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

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


class Part(NamedTuple):
    """`data[start:stop]` has to be scanned. The `repeats` after it are lines like its last."""

    start: int
    stop: int
    repeats: int = 0


class Monotony:
    """A line in which one of the `literals` could stand, given other numbers, is never left out."""

    def __init__(self, literals: Sequence[bytes]) -> None:
        self._literals = literals
        self._may_hold_one = lru_cache(maxsize=64)(lambda shape: any(own in shape for own in self._shapes))

    @cached_property
    def _shapes(self) -> list[bytes]:
        return _shape(b"\n".join(self._literals)).split(b"\n")

    def parts(self, data: bytes) -> Iterator[Part]:
        done, position, leap = 0, 0, _FIRST_LEAP
        while 0 < (start := data.find(b"\n", position) + 1) <= len(data) - _SHORTEST_STRETCH:
            first = _line_from(data, start)
            stop = self._end_of_likeness(data, start, first)
            lines = search.count_lines(data, start, stop)
            if lines and _checksum(memoryview(data)[start:stop]) == lines * _checksum(first):
                yield Part(done, start + len(first), lines - 1)
                done, position, leap = stop, stop, _FIRST_LEAP
            else:
                # A console that is all varied costs a few tries.
                position, leap = stop + leap, 2 * leap
        yield Part(done, len(data))

    def _end_of_likeness(self, data: bytes, start: int, first: bytes) -> int:
        """Of the whole lines that have only the first one's characters; `start` if they are few, or end in another."""
        foreign = search.find_other(data, first + _DIGITS + _PADDING + _SIGNS, start, len(data))
        stop = data.rfind(b"\n", start, len(data) if foreign < 0 else foreign) + 1
        if not first or stop - start < _SHORTEST_STRETCH:
            return start
        shape, last = _shape(first), _line_from(data, data.rfind(b"\n", 0, stop - 1) + 1)
        return stop if _shape(last) == shape and not self._may_hold_one(shape) else start


def _line_from(data: bytes, start: int) -> bytes:
    """With its end. One that is too long is given as empty."""
    return data[start : data.find(b"\n", start, start + _LONGEST_LINE) + 1]


def _checksum(data: bytes | memoryview) -> int:
    return search.weigh(data, _WEIGHTS)
