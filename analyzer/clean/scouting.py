"""Share the scan of one large file among cores.

Scouts look ahead for the pieces in which there is nothing to find, and count their lines. The reader then needs only
the ends of those pieces. It gives the same findings with any number of scouts, and with none.
"""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, NamedTuple

from analyzer.base import forks, search, streams
from analyzer.base.streams import BLOCK
from analyzer.clean.feed import PIECE_END
from analyzer.clean.scanner import MAX_LINE, Scanner

_SMALLEST_FILE = 32 << 20
# More would only wait for the reader.
_MOST_SCOUTS = 8
_PIECES_A_REPORT = 8
# A bookmark is made from the last pieces.
_LAST_PIECES = 3
_NOT_QUIET = -1

# Given a quiet piece's end and the number of lines before that, it says whether they were enough.
Skim = Callable[[bytes, int], bool]
Errand = Callable[[], object]


class Scouts(NamedTuple):
    """So many go ahead in each file of at least `from_size` bytes. `meanwhile` is done while they get ahead."""

    number: int = 0
    from_size: float = 0
    meanwhile: Errand | None = None

    @classmethod
    def for_work(cls, total_size: int, cores: int, meanwhile: Errand | None = None) -> "Scouts":
        """Only in a file that would keep one core busy long after the others are done. The reader needs one too."""
        from_size = max(1.5 * total_size / cores, _SMALLEST_FILE)
        return cls(min(cores - 1, _MOST_SCOUTS), from_size, meanwhile)

    def go_into(self, size: int) -> bool:
        return self.number > 0 and size >= self.from_size and forks.can_fork()


NO_SCOUTS = Scouts()


class Piece(NamedTuple):
    """One that was skimmed has no `data`."""

    data: bytes
    is_quiet: bool = False


def scouted(raw: IO[bytes], pieces: Iterator[bytes], scanner: Scanner, skim: Skim, scouts: Scouts) -> Iterator[Piece]:
    """The rest of `pieces`, which come from the file `raw`."""
    descriptor = raw.fileno()
    if streams.is_plain(os.pread(descriptor, MAX_LINE, 0)):
        starts = range(raw.tell(), os.fstat(descriptor).st_size - _LAST_PIECES * BLOCK, BLOCK)
        stretches = [starts[first : first + _PIECES_A_REPORT] for first in range(0, len(starts), _PIECES_A_REPORT)]
        scanner.prepare()
        with forks.answers(partial(_report, descriptor, scanner), stretches, scouts.number) as reports:
            if scouts.meanwhile:
                scouts.meanwhile()
            counts = (int(word) for report in reports for word in report.split())
            yield from _follow(raw, pieces, zip(starts, counts, strict=False), skim)
    yield from map(Piece, pieces)


def _follow(raw: IO[bytes], pieces: Iterator[bytes], reports: Iterator[tuple[int, int]], skim: Skim) -> Iterator[Piece]:
    """The reader still holds the end of the piece before, so that must be quiet too."""
    was_quiet = False
    for start, lines in reports:
        # The file has been cut short.
        if raw.tell() != start:
            return
        is_quiet, was_quiet = was_quiet and lines != _NOT_QUIET, lines != _NOT_QUIET
        end = os.pread(raw.fileno(), PIECE_END, start + BLOCK - PIECE_END) if is_quiet else b""
        if len(end) == PIECE_END and skim(end, lines):
            raw.seek(start + BLOCK)
            yield Piece(b"")
        else:
            yield Piece(next(pieces, b""), is_quiet)


def _report(descriptor: int, scanner: Scanner, starts: range) -> str:
    return " ".join(str(_lines_before_the_end(descriptor, scanner, start)) for start in starts)


def _lines_before_the_end(descriptor: int, scanner: Scanner, start: int) -> int:
    """Of a piece that is quiet. Colours could hide something, and a string may begin in the piece before."""
    overlap = min(start, MAX_LINE)
    data = os.pread(descriptor, overlap + BLOCK, start - overlap)
    if len(data) < overlap + BLOCK or streams.has_colour(data) or not scanner.finds_nothing(data):
        return _NOT_QUIET
    return search.count_lines(data, overlap, len(data) - PIECE_END)
