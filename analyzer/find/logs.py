"""A folder, an archive or a list of lines → logs by kind."""

import io
import os
import re
import stat
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import IO, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from analyzer.base import archives, streams
from analyzer.base.text import printable
from analyzer.evidence import manifest
from analyzer.find.kinds import classify
from analyzer.knowledge.sources import Sources
from analyzer.model.settings import CustomLog

_ROTATED = re.compile(r"(\.\d+)?(\.(gz|xz|bz2))?$")
_OURS = re.compile(rf"/({manifest.NAME}|sampling_gaps\.csv)$")
# What the collector and rsync call a log until it has arrived.
_IN_TRANSIT = re.compile(r"\..*\.log\.(partial|\w{6})$")


class LogFile(Struct, frozen=True):
    """`name` is the path that reports show. `content` stands in for a file on disk."""

    name: str
    source: str
    path: str = ""
    size: int = 0
    modified: float | None = None
    content: bytes | None = None
    time_format: str | None = None

    def open(self) -> IO[bytes]:
        return io.BytesIO(self.content) if self.content is not None else open(self.path, "rb", buffering=0)


class NodeInput(Struct, frozen=True):
    """Where a node's logs lie: each path with the flag that named it, or "" for a collection tree."""

    name: str
    paths: tuple[tuple[str, Path], ...]


class Unread(NamedTuple):
    """`holds_more` marks a folder or an archive, of which any file may be lost."""

    name: str
    reason: str
    holds_more: bool = False

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


class Listing(Struct):
    logs: list[LogFile] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def walk(root: Path, unread: list[Unread], skip: Path | None = None) -> Iterator[tuple[str, str, os.stat_result]]:
    """Each regular file as (path, name below root, status).

    Hidden entries, results, profiles and `skip` are passed over.
    """
    seen = {_identity(skip.stat())} if skip and skip.is_dir() and skip != root else set()

    def visit(path: str, name: str) -> Iterator[tuple[str, str, os.stat_result]]:
        try:
            status = os.stat(path)
            if stat.S_ISREG(status.st_mode):
                yield path, printable(name or root.name), status
            elif stat.S_ISDIR(status.st_mode) and _identity(status) not in seen:
                seen.add(_identity(status))
                for entry in sorted(os.listdir(path)):
                    below = f"{name}/{entry}" if name else entry
                    if _IN_TRANSIT.match(entry):
                        unread.append(Unread(printable(below), "it is still in transit"))
                    elif not (entry.startswith(".") or entry == manifest.RESULTS or is_profile(entry)):
                        yield from visit(f"{path}/{entry}", below)
        except OSError as error:
            unread.append(Unread(printable(name or str(root)), str(error.strerror), os.path.isdir(path)))

    return visit(str(root), "")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def is_profile(name: str) -> bool:
    return name.endswith(("_ascend_pt", "_ascend_ms")) or name.startswith("PROF_0")


class _Lister:
    def __init__(self, sources: Sources, custom: tuple[CustomLog, ...], scratch: Path) -> None:
        self._sources, self._custom, self._scratch = sources, custom, scratch
        self._seen: set[tuple[int, int]] = set()
        self.listing = Listing()

    def add(self, flag: str, root: Path, prefix: str = "", depth: int = 0) -> None:
        for path, below, status in walk(root, self.listing.unread, skip=self._scratch.parent):
            name = prefix + below
            if _identity(status) in self._seen or _OURS.search(f"/{name}"):
                continue
            self._seen.add(_identity(status))
            if archives.is_archive(name):
                self.add(flag, self._unpacked(Path(path), name, depth), f"{name}/", depth + 1)
                continue
            file = LogFile(name, "", path, status.st_size, status.st_mtime)
            self.listing.logs += self._of_the_site(file) or self._classified(file, flag, root)

    def _unpacked(self, archive: Path, name: str, depth: int) -> Path:
        target = self._scratch / str(len(self._seen))
        try:
            archives.unpack(archive, target, depth)
        except archives.UnpackError as error:
            self.listing.unread.append(Unread(name, str(error), holds_more=True))
        return target

    def _of_the_site(self, file: LogFile) -> list[LogFile]:
        names = (file.name, _ROTATED.sub("", file.name)) if self._custom else ()
        return [
            replace(file, source=source, time_format=log.time_format)
            for log in self._custom
            if any(fnmatch(name, head + log.glob) for name in names for head in ("", "*/"))
            for source in log.sources
        ]

    def _classified(self, file: LogFile, flag: str, root: Path) -> list[LogFile]:
        name = f"/{root.name}/{file.name}" if flag else f"/{file.name}"
        try:
            source = classify(name, file.path, flag, self._sources)
        except streams.DAMAGE as error:
            self.listing.unread.append(Unread(file.name, str(getattr(error, "strerror", None) or error)))
            return []
        if source is None:
            self.listing.unread.append(Unread(file.name, "not a known kind of log"))
            return []
        return [replace(file, source=source)]


def list_logs(node: NodeInput, sources: Sources, custom: tuple[CustomLog, ...], scratch: Path) -> Listing:
    """Archives are unpacked into `scratch`, inside the cleaned folder.

    A file that a flag names is read once, as that flag says.
    """
    lister = _Lister(sources, custom, scratch)
    for flag, root in sorted(node.paths, key=lambda given: not given[0]):
        lister.add(flag, root)
    return lister.listing
