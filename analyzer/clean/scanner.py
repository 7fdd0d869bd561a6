"""Bytes in, the few lines that matter out. This is the only hot loop.

A block with few hits gives them all. In a flood, each pattern gives its first lines, a few spread over the block and
its last, with a count, so that the work for each block is bounded whatever the block holds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from analyzer.base import search, streams
from analyzer.base.text import decode
from analyzer.clean.literals import FAST_FROM, Literals
from analyzer.knowledge.patterns import Pattern

MAX_LINE = 4096
FLOOD = 256
_FEW, _FIRST, _SPREAD = 20, 4, 3
MOST_AHEAD = 1 << 16
BEHIND = 2 * MAX_LINE
_LONG_LINE = 1000


Ignore = Callable[[bytes], bool]


class Hit(NamedTuple):
    """`unseen` counts, for each tag, the lines of a flood that were passed over before this one."""

    number: int
    text: str
    tags: tuple[str, ...]
    unseen: dict[str, int]
    window: bytes
    start: int
    end: int

    def before(self, count: int) -> list[str]:
        reach = min(count * _LONG_LINE, BEHIND)
        return _texts(self.window[max(self.start - reach, 0) : self.start].splitlines()[-count:])

    def after(self, count: int) -> list[str]:
        reach = min(count * _LONG_LINE + MAX_LINE, MOST_AHEAD)
        return _texts(self.window[self.end : self.end + reach].splitlines()[1 : count + 1])


def _texts(lines: list[bytes]) -> list[str]:
    return [decode(line[:MAX_LINE]) for line in lines]


class ScannedBlock(NamedTuple):
    """`window[begin:stop]` is new and starts on line `number`. What lies around it is context.

    `next_number` is that of the line at `stop`. The file's last block has none.
    """

    window: bytes
    begin: int
    stop: int
    number: int
    hits: list[Hit]
    next_number: int | None = None


@cache
def _keep_blocks_on_the_heap() -> None:
    """Once glibc has freed something this large it reuses its heap for our blocks, and maps no fresh pages for each."""
    bytes(16 * streams.BLOCK)


class Scanner:
    """The patterns of one kind of log. It holds nothing of any one file."""

    def __init__(
        self,
        patterns: Sequence[Pattern],
        ahead: int = 2 * MAX_LINE,
        fast_from: float = FAST_FROM,
        step_words: Sequence[bytes] = (),
    ) -> None:
        self.ahead = ahead
        self._patterns: dict[bytes, list[Pattern]] = defaultdict(list)
        for pattern in patterns:
            self._patterns[pattern.anchor].append(pattern)
        self._anchors = list(self._patterns)
        self._all = Literals(self._anchors, fast_from, step_words)
        eager = [anchor for anchor, own in self._patterns.items() if any(pattern.eager for pattern in own)]
        self._eager = self._all if len(eager) == len(self._anchors) else Literals(eager, fast_from, step_words)
        _keep_blocks_on_the_heap()

    def __deepcopy__(self, _memo: object) -> "Scanner":
        return self

    def _present(self, data: bytes) -> list[Pattern]:
        indexes = sorted(self._all.present(data))
        return [pattern for index in indexes for pattern in self._patterns[self._anchors[index]]]

    def all_tags(self, line: bytes) -> tuple[str, ...]:
        """Those of the patterns that are not eager too."""
        return tuple(dict.fromkeys(pattern.tag for pattern in self._present(line) if pattern.matches(line)))

    def tags(self, line: bytes) -> tuple[str, ...]:
        matched = [pattern for pattern in self._present(line) if pattern.matches(line)]
        if not any(pattern.eager for pattern in matched):
            return ()
        return tuple(dict.fromkeys(pattern.tag for pattern in matched))

    def last_lines(self, window: bytes, begin: int, stop: int, most: int) -> list[tuple[int, int]]:
        """Where the last `most` lines of each pattern lie, in order."""
        lines = set()
        for pattern in self._present(window[begin:stop]):
            position = stop
            for _ in range(most):
                position = search.rfind(window, pattern.anchor, begin, position)
                if position < 0:
                    break
                lines.add(line := _line_at(window, position + len(pattern.anchor)))
                position = min(position, line[0])
        return sorted(lines)

    def ends(self, data: bytes, following: bytes = b"") -> list[int] | None:
        """Where anchors end in the two, as if they were joined. A flood gives None."""
        return self._eager.ends(data, following, FLOOD)

    def prepare(self) -> None:
        """Get ready for large blocks, so that the copies of this process need not each do so."""
        self._eager.prepare()

    def finds_nothing(self, data: bytes) -> bool:
        return self._eager.ends(data, b"", most=0) == []

    def hits(self, window: bytes, begin: int, stop: int, number: int, ignore: Ignore) -> list[Hit]:
        """Lines that `ignore` accepts are dropped, and cannot crowd others out of a flood."""
        return self.hits_at(self.ends(window), window, begin, stop, number, ignore)

    def hits_at(
        self, ends: list[int] | None, window: bytes, begin: int, stop: int, number: int, ignore: Ignore
    ) -> list[Hit]:
        unseen: dict[int, dict[str, int]] = defaultdict(dict)
        if ends is None:
            lines = self._thin(window, begin, stop, ignore, unseen)
        else:
            lines = {_line_at(window, end) for end in ends if begin < end <= stop}
        hits, counted = [], begin
        for start, end in sorted(lines):
            line = window[start:end]
            tags = self.tags(line)
            if tags and not ignore(line):
                number += search.count_lines(window, counted, max(start, counted))
                counted = max(start, counted)
                hits.append(Hit(number, decode(line), tags, unseen.get(start, {}), window, start, end))
        return hits

    def _thin(
        self, window: bytes, begin: int, stop: int, ignore: Ignore, unseen: dict[int, dict[str, int]]
    ) -> set[tuple[int, int]]:
        lines: set[tuple[int, int]] = set()
        # Several patterns often find the one line that floods, which is then counted once.
        totals: dict[tuple[tuple[int, int], ...], int] = {}
        for pattern in self._present(window):
            if not all(search.holds(window, word) for word in pattern.words if word != pattern.anchor):
                continue
            kept, is_all = _sample(window, begin, stop, pattern, ignore)
            lines.update(kept)
            if is_all or not pattern.counted:
                continue
            if kept not in totals:
                totals[kept] = search.count(window, pattern.anchor, max(begin - len(pattern.anchor) + 1, 0), stop)
            unseen[kept[-1][0]][pattern.tag] = max(totals[kept] - len(kept), 0)
        return lines


def _sample(
    window: bytes, begin: int, stop: int, pattern: Pattern, ignore: Ignore
) -> tuple[tuple[tuple[int, int], ...], bool]:
    """Some of the pattern's lines, and whether those are all."""
    anchor = pattern.anchor
    begin = max(begin - len(anchor) + 1, 0)

    def wanted(span: tuple[int, int]) -> bool:
        line = window[span[0] : span[1]]
        return pattern.matches(line) and not ignore(line)

    def following(position: int) -> Iterator[tuple[int, int]]:
        while (position := search.find(window, anchor, position, stop)) >= 0:
            span = _line_at(window, position + len(anchor))
            position = max(span[1], position + 1)
            if wanted(span):
                yield span

    kept: list[tuple[int, int]] = []
    for span in following(begin):
        kept.append(span)
        if len(kept) > _FEW and not pattern.whole:
            break
    else:
        return tuple(kept), True
    spread = [next(following(begin + (stop - begin) * n // (_SPREAD + 1)), kept[-1]) for n in range(1, _SPREAD + 1)]
    position = stop
    while not wanted(
        last := _line_at(window, (position := search.rfind(window, anchor, begin, position)) + len(anchor))
    ):
        position = min(position + len(anchor) - 1, max(last[0], kept[-1][1]))
    return tuple(sorted({*kept[:_FIRST], *spread, last})), False


def _line_at(window: bytes, position: int) -> tuple[int, int]:
    """The line around `position`; a progress bar's carriage return ends one too. An overlong line is cut."""
    low, high = max(position - MAX_LINE, 0), min(position + MAX_LINE, len(window))
    start = window.rfind(b"\n", low, position) + 1 or low
    end = window.find(b"\n", position, high)
    end = high if end < 0 else end
    start = window.rfind(b"\r", start, position) + 1 or start
    carriage = window.find(b"\r", position, end)
    return start, end if carriage < 0 else carriage
