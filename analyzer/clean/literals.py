"""Find many literals in one pass, outside the interpreter."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from types import ModuleType
from typing import Any

import ahocorasick_rs

from analyzer.base import files
from analyzer.clean.monotony import Monotony

# Below this, compiling for hyperscan costs more than it saves.
FAST_FROM = 64 << 10
# For a few dozen literals hyperscan picks an engine that is half as fast on logs as the one that it picks for more.
_FEW, _ENOUGH = 8, 64


def _hyperscan() -> ModuleType | None:
    try:
        import hyperscan
    except ImportError:
        return None
    module: ModuleType = hyperscan
    return module


def _compile(literals: Sequence[bytes], once: bool) -> Any:
    if not (hyperscan := _hyperscan()):
        return None
    flags = hyperscan.HS_FLAG_SINGLEMATCH if once else 0
    name = f"scanner-{hashlib.sha256(repr((flags, literals)).encode()).hexdigest()[:24]}"
    # hyperscan refuses a database that is damaged, or that was made by another version or for another processor.
    with suppress(OSError, hyperscan.error):
        database = hyperscan.loadb((files.cache_folder() / name).read_bytes(), hyperscan.HS_MODE_BLOCK)
        database.scratch = hyperscan.Scratch(database)
        return database
    try:
        database = hyperscan.Database()
        database.compile(list(literals), ids=list(range(len(literals))), flags=flags, literal=True)
    except hyperscan.error:
        return None
    files.keep_in_cache(name, hyperscan.dumpb(database))
    return database


class Literals:
    """`fast_from` is the size of data from which hyperscan is used, where it is installed.

    `step_words` show the lines that may be repeated at length with other numbers.
    """

    def __init__(
        self, literals: Sequence[bytes], fast_from: float = FAST_FROM, step_words: Sequence[bytes] = ()
    ) -> None:
        self.literals = literals
        self.fast_from = fast_from
        self._longest = max(map(len, literals), default=0)
        self._monotony = Monotony(step_words, literals) if step_words else None
        # A compiled database has one scratch space, and Dask's workers have several threads.
        self._scanning = threading.Lock()

    @cached_property
    def _portable(self) -> ahocorasick_rs.BytesAhoCorasick:
        return ahocorasick_rs.BytesAhoCorasick(self.literals)

    @cached_property
    def _every(self) -> Any:
        lacking = _ENOUGH - len(self.literals) if len(self.literals) > _FEW else 0
        fillers = [b"\1\2\3\4\5\6\1%c" % (128 + number) for number in range(lacking)]
        return _compile([*self.literals, *fillers], once=False)

    @cached_property
    def _first(self) -> Any:
        return _compile(self.literals, once=True)

    def prepare(self) -> None:
        _ = self._every or self._portable

    def ends(self, data: bytes, following: bytes, most: int) -> list[int] | None:
        """Where the literals end in `data + following`, or None if there are more than `most`.

        Most blocks hold nothing, and joining their pieces would be a tenth of all the work.
        """
        is_large = len(data) + len(following) >= self.fast_from
        early = self._ends(data + following[: self._longest], most, is_large)
        if early is None or len(following) <= self._longest:
            return early
        if (late := self._ends(following, most, is_large)) is None:
            return None
        found = early + [len(data) + end for end in late if end > self._longest]
        return found if len(found) <= most else None

    def _ends(self, data: bytes, most: int, is_large: bool) -> list[int] | None:
        if self._monotony is None:
            return self._scan(data, most, is_large)
        found: list[int] = []
        for start, stop in self._monotony.varied_parts(data):
            if (ends := self._scan(data[start:stop], most - len(found), is_large)) is None:
                return None
            found += [start + end for end in ends]
        return found

    def _scan(self, data: bytes, most: int, is_large: bool) -> list[int] | None:
        if not (self.literals and data):
            return []
        found: list[int] = []
        if is_large and self._every:

            def note(_id: int, _start: int, end: int, _flags: int, _context: object) -> bool:
                found.append(end)
                return len(found) > most

            try:
                with self._scanning:
                    self._every.scan(data, match_event_handler=note)
            except Exception:
                if len(found) <= most:
                    raise
        else:
            found = [end for _, _, end in self._portable.find_matches_as_indexes(data, overlapping=True)]
        return sorted(found) if len(found) <= most else None

    def present(self, data: bytes) -> set[int]:
        """The indexes of the literals that occur in `data`."""
        if not self.literals:
            return set()
        if len(data) >= self.fast_from and self._first:
            found: set[int] = set()
            with self._scanning:
                self._first.scan(data, match_event_handler=lambda index, *_: found.add(index))
            return found
        return {index for index, _, _ in self._portable.find_matches_as_indexes(data, overlapping=True)}
