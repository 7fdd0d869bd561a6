"""Bytes to text, and text that is safe to show."""

from collections.abc import Iterable
from itertools import groupby

from analyzer.base.expressions import lazily

_ENCODINGS = ["utf_8", "gb18030", "utf_16"]
_NUMBER = lazily(r"([0-9]{1,18})")
_CONTROL = lazily(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def encoding_of(data: bytes) -> str:
    """The one place that decides how bytes are text. What fits no encoding is UTF-8 with damage in it."""
    if data.isascii():
        return "utf_8"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    return best.encoding if best else "utf_8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def plain_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a quote before it."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r\n")) else value


def natural(name: str) -> list[str | int]:
    """A sort key that puts node-2 before node-10."""
    return [int(part) if index % 2 else part for index, part in enumerate(_NUMBER.split(name))]


def ranges(numbers: Iterable[int], most: int = 8) -> str:
    """0, 1, 2 and 5 are `0-2, 5`."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])]
    parts = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]
    return ", ".join(parts[:most] + ["..."] * (len(parts) > most))
