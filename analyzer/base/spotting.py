"""Find stretches of text by rules. One pass finds every rule's cues, and Python looks only at those places."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from analyzer.base.expressions import lazily

if TYPE_CHECKING:
    from ahocorasick_rs import BytesAhoCorasick

_LONGEST_KEY = 64
Stretch = tuple[int, int]
# Given the text in lower case and the start of a cue.
Locator = Callable[[bytes, int], Stretch | None]


class Cue(Struct, frozen=True):
    """Where one of `words` stands, in any case, `locate` says whether there is something of this `kind`.

    For words that logs are full of, `screen` is a pattern that must match there first, which is much cheaper.
    """

    kind: str
    words: Sequence[bytes]
    locate: Locator
    screen: bytes = b""


def by_pattern(pattern: bytes) -> Locator:
    """The pattern matches at the cue, and its first group is what is sought."""

    def locate(text: bytes, position: int) -> Stretch | None:
        found = compiled.match(text, position)
        return found.span(1) if found else None

    compiled = lazily(pattern, re.MULTILINE)
    return locate


class Spotter:
    def __init__(self, cues: Iterable[Cue]) -> None:
        self._cues = [(word, cue) for cue in cues for word in cue.words]

    @cached_property
    def _automaton(self) -> "BytesAhoCorasick":
        from ahocorasick_rs import BytesAhoCorasick, Implementation

        return BytesAhoCorasick([word for word, _ in self._cues], implementation=Implementation.DFA)

    @cached_property
    def _screens(self) -> list[Callable[[bytes, int], object]]:
        return [re.compile(cue.screen).match for _, cue in self._cues]

    def find(self, data: bytes) -> Iterator[tuple[Stretch, str]]:
        """Each stretch and its kind, in the order of their cues. They may overlap."""
        text = data.lower()
        last, last_cue = (0, 0), None
        hits = self._automaton.find_matches_as_indexes(text, overlapping=True)
        screens = self._screens if hits else []
        for index, position, _ in hits:
            if not screens[index](text, position):
                continue
            cue = self._cues[index][1]
            # A long value that is full of its own cues would else be read again from each.
            if cue is last_cue and last[0] <= position < last[1] - _LONGEST_KEY:
                continue
            if stretch := cue.locate(text, position):
                last, last_cue = stretch, cue
                yield stretch, cue.kind


def replaced(data: bytes, found: Iterable[tuple[Stretch, str]], stand_in: Callable[[bytes, str], bytes]) -> bytes:
    """Of stretches that overlap, the first and longest is replaced, and takes the rest of the others with it."""
    pieces, done = [], 0
    for (start, end), kind in sorted(found, key=lambda item: (item[0][0], -item[0][1])):
        if start >= done:
            pieces += [data[done:start], stand_in(data[start:end], kind)]
        done = max(done, end)
    return b"".join([*pieces, data[done:]])
