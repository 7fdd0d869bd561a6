"""Write private files, so that a crash tears nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "ascend-triage")


def make_folder(path: Path) -> None:
    """Logs hold addresses and prompts, so every folder that we make is its owner's alone."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def open_private(path: Path, flags: int = os.O_TRUNC) -> IO[bytes]:
    make_folder(path.parent)
    return os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW | flags, 0o600), "r+b")


def partial_name(path: Path) -> Path:
    return path.with_name(f".{path.name[-60:]}.partial")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all."""
    partial = partial_name(path)
    try:
        with open_private(partial) as file:
            yield file
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def write(path: Path, content: bytes | str) -> None:
    with replacing(path) as file:
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


def keep_in_cache(name: str, content: bytes) -> None:
    """A cache that cannot be written is done without."""
    with suppress(OSError):
        # A name of its own, since many processes may start at once.
        own = cache_folder() / f"{name}.{os.getpid()}"
        write(own, content)
        own.replace(cache_folder() / name)


def write_json(path: Path, document: object) -> None:
    import msgspec

    write(path, msgspec.json.format(msgspec.json.encode(document), indent=2) + b"\n")
