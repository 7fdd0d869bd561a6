"""Any log file as a stream of plain bytes: unzipped, out of UTF-16, without colour, a container's lines whole."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from typing import IO

from analyzer.base.expressions import lazily
from analyzer.base.text import encoding_of

BLOCK = 1 << 20
MAX_UNPACKED = 64 << 30
# What reading a damaged or unreadable file can raise.
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError)

# The scanner reads UTF-8 and GBK as they are; a file in UTF-16 is known by its start.
_SAMPLE = 64
_ESCAPES = lazily(rb"\x1b\[[0-9;?]{0,32}[A-Za-z]")
_DOCKER = lazily(rb'\{"log":')
_CRI_HEAD = rb"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d) std(?:out|err) "
_CRI = lazily(_CRI_HEAD + rb"[FP]")
# A long line comes in parts, of which all but the last are marked P.
_CRI_PARTS = lazily(rb"(?m)^(?:%sP .*\n)+(?:%sF ?)?" % (_CRI_HEAD, _CRI_HEAD))
_CRI_JOINT = lazily(rb"\n%s[FP] ?" % _CRI_HEAD)


def chunks(raw: IO[bytes], size: int = BLOCK) -> Iterator[bytes]:
    """A damaged file gives all that can be read of it before its error is raised."""
    head = raw.read(6)
    raw.seek(0)
    pieces = _unpacked(raw, head, size)
    first = next(pieces, b"")
    pieces = _chain(first, pieces)
    if unwrap := _wrapping_of(first):
        pieces = unwrap(pieces)
    held = b""
    for piece in pieces:
        if held or has_colour(piece):
            piece = _ESCAPES.sub(b"", held + piece)
            cut = piece.rfind(b"\x1b", max(len(piece) - 36, 0))
            piece, held = (piece[:cut], piece[cut:]) if cut >= 0 else (piece, b"")
        yield piece
    yield held


def _chain(first: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
    yield first.removeprefix(codecs.BOM_UTF8)
    yield from rest


def is_plain(head: bytes) -> bool:
    """Whether the pieces of a file that starts so are its blocks as they lie on the disk, but for their colours."""
    return not (_packing_of(head) or _wrapping_of(head))


def has_colour(data: bytes) -> bool:
    return b"\x1b" in data


def _packing_of(head: bytes) -> Callable[[IO[bytes]], io.BufferedIOBase] | None:
    if head.startswith(b"\x1f\x8b"):
        return lambda raw: gzip.GzipFile(fileobj=raw)
    if head.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile
    return bz2.BZ2File if re.match(rb"BZh\d1A", head) else None


def _wrapping_of(head: bytes) -> Callable[[Iterator[bytes]], Iterator[bytes]] | None:
    if encoding_of(head[:_SAMPLE]) == "utf_16":
        return _out_of_utf16
    if _DOCKER.match(head):
        return _docker_text
    return _cri_text if _CRI.match(head) else None


def _out_of_utf16(pieces: Iterator[bytes]) -> Iterator[bytes]:
    return (text.encode(errors="replace") for text in codecs.iterdecode(pieces, "utf-16", "replace"))


def _cri_text(pieces: Iterator[bytes]) -> Iterator[bytes]:
    return (_CRI_PARTS.sub(lambda parts: _CRI_JOINT.sub(b"", parts[0]), lines) for lines in _whole_lines(pieces))


def _unpacked(raw: IO[bytes], head: bytes, size: int) -> Iterator[bytes]:
    if not (unpack := _packing_of(head)):
        yield from iter(lambda: raw.read(size), b"")
        return
    stream = unpack(raw)
    total = 0
    for piece in iter(lambda: stream.read1(size), b""):
        total += len(piece)
        if total > MAX_UNPACKED:
            raise OSError(f"it unpacks to more than {MAX_UNPACKED >> 30} GB; the rest was not read")
        yield piece


def _whole_lines(pieces: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for piece in pieces:
        lines, newline, held = (held + piece).rpartition(b"\n")
        if len(held) > BLOCK:
            lines, newline, held = lines + newline + held, b"", b""
        yield lines + newline
    yield held


def _docker_text(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Each line gets its time before it, as `docker logs --timestamps` prints it."""
    at_start = True
    for piece in _whole_lines(pieces):
        texts = []
        for line in piece.splitlines(keepends=True):
            try:
                record = json.loads(line)
                time = f"{record['time']} " if at_start and "time" in record else ""
                line = (time + record["log"]).encode(errors="replace")
            except (ValueError, LookupError, TypeError, RecursionError):
                pass
            texts.append(line)
            at_start = line.endswith(b"\n")
        yield b"".join(texts)
