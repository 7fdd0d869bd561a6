"""What a cleaned folder remembers of each large log: what it gave, and the reader's state near its end.

Only the collector knows that a file has done nothing but grow, so only logs that a manifest vouches for have one.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from time import tzname
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from analyzer.base import files, streams
from analyzer.evidence.manifest import Lineage, Manifest
from analyzer.find.logs import LogFile
from analyzer.knowledge.builtin import builtin_digest
from analyzer.model.settings import Settings

FOLDER = ".bookmarks"
BOOKMARK_VERSION = 1
_PACKAGE = Path(__file__).parents[2]


class Bookmark(Struct):
    """`findings` are those of the file as `copy` describes it. `state` is its reader's after `offset` bytes."""

    copy: str
    findings: Any = None
    offset: int = 0
    state: Any = None


@cache
def _readers_digest() -> str:
    """A reader's state means something only to the very code that made it."""
    code = sorted(path for part in ("base", "clean", "knowledge") for path in (_PACKAGE / part).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in code)).hexdigest()


class Bookmarks(Struct, frozen=True):
    """One node's. `basis` is all that the findings depend on, but for the file."""

    folder: Path
    lineages: dict[str, Lineage]
    basis: bytes = b""

    @classmethod
    def open(cls, cleaned: Path, logs: Sequence[LogFile], manifest: Manifest | None, settings: Settings) -> Self:
        """Those of logs that are gone, or that have been replaced, are removed."""
        stored = manifest.files if manifest else {}
        large = [log for log in logs if log.size >= streams.BLOCK and log.name in stored]
        lineages = {log.name: lineage for log in large if (lineage := stored[log.name].lineage)}
        basis = msgspec.json.encode([_readers_digest(), builtin_digest(), settings, tzname]) if lineages else b""
        bookmarks = cls(cleaned / FOLDER, lineages, basis)
        wanted = {bookmarks._path(log) for log in large if log.name in lineages}
        with suppress(OSError):
            # A link in a tree from elsewhere must not lead us to write or remove anything outside it.
            if bookmarks.folder.is_symlink():
                bookmarks.folder.unlink()
            for path in set(bookmarks.folder.iterdir()) - wanted:
                path.unlink()
        return bookmarks

    def copy_of(self, log: LogFile) -> str | None:
        """The manifest's description of the file, if that still fits."""
        lineage = self.lineages.get(log.name)
        return lineage.copy if lineage and lineage.vouches_for(Path(log.path)) else None

    def _path(self, log: LogFile) -> Path:
        """All that makes a bookmark stale is in its name."""
        known = json.dumps([log.path, log.name, log.source, log.time_format, self.lineages[log.name].name])
        return self.folder / hashlib.sha256(self.basis + known.encode()).hexdigest()[:32]

    def load(self, log: LogFile) -> Bookmark | None:
        path = self._path(log)
        with suppress(OSError, ValueError, TypeError, RecursionError):
            heading, _, body = (path.read_bytes() if path.is_file() else b"").partition(b"\n")
            if heading == _heading(body):
                return Bookmark(**json.loads(body))
        return None

    def save(self, log: LogFile, bookmark: Bookmark) -> None:
        """Without it the log is only read again."""
        body = json.dumps(asdict(bookmark), separators=(",", ":")).encode()
        with suppress(OSError):
            files.write(self._path(log), _heading(body) + b"\n" + body)


def _heading(body: bytes) -> bytes:
    return f"bookmark {BOOKMARK_VERSION} {hashlib.sha256(body).hexdigest()}".encode()
