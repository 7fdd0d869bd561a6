"""One file's way through a scanner: pieces of any size in, blocks of whole lines out."""

from collections.abc import Callable

from analyzer.base import search
from analyzer.clean.scanner import BEHIND, MAX_LINE, MOST_AHEAD, Ignore, ScannedBlock, Scanner

# So much of a piece's end has room for all that is held back.
PIECE_END = MOST_AHEAD + MAX_LINE + BEHIND

# Given the last lines of a block that has no hit, and the next line's number, it says whether they are enough.
PassOver = Callable[[bytes, int], bool]


class Feed:
    """It holds back what the last lines of a block need to see, and the newest piece, which may be the file's last."""

    def __init__(self, scanner: Scanner, ignore: Ignore = lambda _: False) -> None:
        self._scanner, self._ignore = scanner, ignore
        self._held: list[bytes] = []
        self._size = self._begin = 0
        self._number = 1
        self._is_quiet = False

    def add(self, piece: bytes, pass_over: PassOver, is_quiet: bool = False) -> ScannedBlock | None:
        """With `is_quiet`, no anchor lies in the piece or in what is held before it, so they are not scanned."""
        block = self.release(pass_over)
        self._held.append(piece)
        self._size += len(piece)
        self._is_quiet = is_quiet
        return block

    def release(self, pass_over: PassOver) -> ScannedBlock | None:
        """What is held, if that is enough for a block and more is to come."""
        if self._size - self._begin <= 4 * self._scanner.ahead + BEHIND:
            return None
        rest, piece = b"".join(self._held[:-1]), self._held[-1]
        ends = [] if self._is_quiet else self._scanner.ends(rest, piece)
        if ends != [] or len(piece) < PIECE_END:
            return self._cut_block(rest + piece, ends)
        next_number = self._next_number(rest, piece)
        if self._passes(piece, next_number, pass_over):
            return None
        return self._cut_block(rest + piece, ends, next_number)

    def skim(self, end: bytes, lines_before: int, pass_over: PassOver) -> bool:
        """After `release`, pass over a quiet piece of which only the `end` was read, if that is enough."""
        return self._passes(end, self._next_number(b"".join(self._held), end) + lines_before, pass_over)

    def close(self) -> ScannedBlock:
        window = b"".join(self._held)
        hits = self._scanner.hits(window, self._begin, self._size, self._number, self._ignore)
        return ScannedBlock(window, self._begin, self._size, self._number, hits)

    def _next_number(self, rest: bytes, piece: bytes) -> int:
        """That of the first line after the block that the two make."""
        lines = search.count_lines(rest, self._begin, len(rest)) + search.count_lines(piece, 0, self._stop_in(piece))
        return self._number + lines

    def _passes(self, piece: bytes, next_number: int, pass_over: PassOver) -> bool:
        stop = self._stop_in(piece)
        if not pass_over(piece[stop - BEHIND : stop], next_number):
            return False
        self._number = next_number
        self._hold_back(piece, stop)
        return True

    def _cut_block(self, window: bytes, ends: list[int] | None, next_number: int | None = None) -> ScannedBlock:
        """`next_number` is given if the lines have been counted."""
        begin, stop, first_number = self._begin, self._stop_in(window), self._number
        hits = self._scanner.hits_at(ends, window, begin, stop, first_number, self._ignore)
        counted, number = (max(hits[-1].start, begin), hits[-1].number) if hits else (begin, first_number)
        self._number = next_number or number + search.count_lines(window, counted, stop)
        self._hold_back(window, stop)
        return ScannedBlock(window, begin, stop, first_number, hits, self._number)

    def _stop_in(self, data: bytes) -> int:
        limit = len(data) - self._scanner.ahead
        return data.rfind(b"\n", limit - MAX_LINE, limit) + 1 or limit

    def _hold_back(self, data: bytes, stop: int) -> None:
        self._held, self._begin = [data[stop - BEHIND :]], BEHIND
        self._size = len(self._held[0])
