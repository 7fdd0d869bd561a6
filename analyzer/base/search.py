"""`count`, `find` and `rfind` for large blocks, where they are five to seven times faster than those of `bytes`."""

from collections.abc import Callable

import stringzilla

# Each takes the data, the word, and where to start and stop.
Search = Callable[[bytes, bytes, int, int], int]

count: Search = stringzilla.count
find: Search = stringzilla.find
rfind: Search = stringzilla.rfind
# The first byte that is none of the word's.
find_other: Search = stringzilla.find_first_not_of


def count_lines(data: bytes, start: int, stop: int) -> int:
    return count(data, b"\n", start, stop)


def holds(data: bytes, word: bytes) -> bool:
    return find(data, word, 0, len(data)) >= 0
