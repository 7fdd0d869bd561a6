"""Read a node's logs, but not what their bookmarks cover.

How a flood or a long run of steps is sampled depends on where the blocks end. So a bookmark lies between two blocks,
and the reader then gets the very pieces that it would have got in one go.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from analyzer.base import streams
from analyzer.base.streams import BLOCK
from analyzer.clean.matcher import Matcher, matcher_for
from analyzer.clean.node import READERS, read_log
from analyzer.clean.readers.reading import Findings, Reader
from analyzer.clean.resuming import snapshots
from analyzer.clean.resuming.bookmarks import Bookmark, Bookmarks
from analyzer.clean.scouting import Piece, Scouts
from analyzer.find.logs import LogFile
from analyzer.model.settings import Settings

# A reader holds parts of the file's first piece and of its last two, which are read again and not stored.
_EXCERPTS = 3
# What a shorter console gives depends on the node's other consoles.
_STANDS_ALONE = 2 * BLOCK


def read_on(batch: Iterable[LogFile], settings: Settings, bookmarks: Bookmarks, scouts: Scouts) -> list[Findings]:
    matcher, seen = matcher_for(settings), set[object]()
    return [
        _read_marked(file, matcher, seen, bookmarks, scouts) or read_log(file, matcher, seen, scouts) for file in batch
    ]


def _read_marked(
    file: LogFile, matcher: Matcher, seen: set[object], bookmarks: Bookmarks, scouts: Scouts
) -> Findings | None:
    """None for a file that can have no bookmark, or that is damaged."""
    kind, copy = READERS.get(matcher.sources[file.source].layout), bookmarks.copy_of(file)
    if not (kind and copy):
        return None
    earlier = bookmarks.load(file)
    # Whatever is wrong with a bookmark, the cure is to read the log.
    with suppress(Exception):
        if earlier and earlier.copy == copy and earlier.findings:
            findings = Findings(file)
            snapshots.restore(findings, earlier.findings)
            return findings
    reading = None
    with suppress(Exception):
        if earlier and earlier.state:
            reading = _Reading(kind(file, matcher).among(seen), copy, scouts, earlier)
    try:
        reading = reading or _Reading(kind(file, matcher).among(seen), copy, scouts)
    except streams.DAMAGE:
        return None
    if bookmarks.copy_of(file):
        bookmarks.save(file, reading.bookmark)
    return reading.findings


class _Reading:
    """One pass to the file's end, which gives its `findings` and its next `bookmark`."""

    def __init__(self, reader: Reader, copy: str, scouts: Scouts, earlier: Bookmark | None = None) -> None:
        self._reader, self._fed = reader, 0
        self._excerpts = [b""] * _EXCERPTS
        self.bookmark = Bookmark(copy, None, earlier.offset, earlier.state) if earlier else Bookmark(copy)
        with reader.file.open() as raw:
            pieces = streams.chunks(raw)
            self._excerpts[0] = next(pieces)
            if earlier:
                self._skip(raw, pieces, earlier)
            else:
                self._feed(Piece(self._excerpts[0]))
            self._read_rest(raw, reader.scouted(raw, pieces, scouts), earlier.offset if earlier else BLOCK)
        self.findings = reader.close()
        if self._fed > _STANDS_ALONE or not reader.matcher.sources.is_console(reader.file.source):
            with suppress(snapshots.Unstorable):
                self.bookmark.findings = snapshots.take(self.findings)

    def _skip(self, raw: IO[bytes], pieces: Iterator[bytes], earlier: Bookmark) -> None:
        """The first piece after a leap may begin in the middle of something, but it ends as it did before."""
        raw.seek(earlier.offset - 2 * BLOCK)
        self._excerpts[1:] = next(pieces), next(pieces)
        snapshots.restore(self._reader, earlier.state, self._excerpts)
        if raw.tell() != earlier.offset or not self._reader.keeps_its_years():
            raise ValueError("the bookmark does not fit")
        self._fed = earlier.offset

    def _feed(self, piece: Piece) -> None:
        self._reader.feed(*piece)
        self._fed += len(piece.data)
        self._excerpts[1:] = self._excerpts[2], piece.data

    def _read_rest(self, raw: IO[bytes], pieces: Iterator[Piece], offset: int) -> None:
        """A compressed file does not give a piece for each block, and cannot be entered in its middle."""
        last, is_plain = self._reader.file.size // BLOCK * BLOCK, raw.tell() == offset
        for piece in pieces:
            self._feed(piece)
            offset += BLOCK
            is_plain &= raw.tell() == offset
            if is_plain and offset == last >= _EXCERPTS * BLOCK and self._fed > _STANDS_ALONE:
                self._mark(offset)

    def _mark(self, offset: int) -> None:
        with suppress(snapshots.Unstorable):
            state = snapshots.take(self._reader, self._excerpts)
            self.bookmark.offset, self.bookmark.state = offset, state
