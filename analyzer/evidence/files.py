"""Reading what users saved, and writing so that a crash tears nothing."""

import codecs
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from analyzer.errors import InvalidInput

MAX_USER_FILE = 32 << 20
MAX_DEPTH = 64
MAX_YAML_NODES = 500_000
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("gb18030", "replace")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "ascend-triage")


def read_user_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_USER_FILE + 1)
    except OSError as error:
        raise InvalidInput(f"{path}: {error.strerror}. Check the path and its permissions.") from None
    if len(data) > MAX_USER_FILE:
        raise InvalidInput(f"{path}: larger than {MAX_USER_FILE >> 20} MB. Check that it is the right file.")
    return decode(data)


def read_user_json(path: Path) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise InvalidInput(f"{path}: the key {key!r} stands twice in one object. Remove one.")
            found[key] = value
        return found

    try:
        return _bounded(json.loads(read_user_text(path), object_pairs_hook=unique), path)
    except json.JSONDecodeError as error:
        raise InvalidInput(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            "JSON takes straight double quotes, no comments, and no comma after the last item."
        ) from None
    except (RecursionError, ValueError):
        raise _too_deep(path) from None


def read_user_yaml(path: Path) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            keys = [str(key.value) for key, _ in node.value]
            if len(set(keys)) < len(keys):
                twice = next(key for key in keys if keys.count(key) > 1)
                raise yaml.MarkedYAMLError(problem=f"the key {twice!r} stands twice", problem_mark=node.start_mark)
            return super().construct_mapping(node, deep)

    try:
        return _bounded(yaml.load(read_user_text(path), Loader), path)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InvalidInput(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: not valid YAML ({getattr(error, 'problem', error)}). "
            "Indent with spaces, and quote a value that starts with {{ or holds a colon."
        ) from None
    except RecursionError:
        raise _too_deep(path) from None


def _too_deep(path: Path) -> InvalidInput:
    return InvalidInput(f"{path}: nested more than {MAX_DEPTH} deep, or too large. Check that it is the right file.")


def _bounded(document: Any, path: Path) -> Any:
    """YAML aliases can make a small file stand for a huge tree."""
    level, seen = [document], 0
    for _ in range(MAX_DEPTH):
        below: list[Any] = []
        for value in level:
            if isinstance(value, dict | list):
                below += value.values() if isinstance(value, dict) else value
                if seen + len(below) > MAX_YAML_NODES:
                    raise _too_deep(path)
        if not below:
            return document
        level, seen = below, seen + len(below)
    raise _too_deep(path)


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


def write_json(path: Path, document: object) -> None:
    import msgspec

    write(path, msgspec.json.format(msgspec.json.encode(document), indent=2) + b"\n")


def plain_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a quote before it."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r\n")) else value
