"""One field of every step line in a stretch, which costs a twentieth of reading the lines, or far less."""

import re

import msgspec


def read_figures(window: bytes, pattern: re.Pattern[bytes], start: int, stop: int) -> list[float]:
    """One for each match of `pattern`, whose group is the figure."""
    in_columns = _in_columns(window, pattern, start, stop)
    if in_columns and (figures := _as_json(in_columns)):
        return figures
    texts = pattern.findall(window, start, stop)
    return _as_json(b",".join(texts)) or list(map(float, texts))


def _in_columns(window: bytes, pattern: re.Pattern[bytes], start: int, stop: int) -> bytearray | None:
    """The figures with commas between them, if they all are as wide and as far apart as the first two."""
    first = pattern.search(window, start, stop)
    second = first and pattern.search(window, first.end(), stop)
    if not (first and second):
        return None
    (left, right), distance = first.span(1), second.start() - first.start()
    rows = len(range(right, stop, distance))
    end = left + rows * distance
    for offset in (first.start(), left - 1, right):
        if window[offset:stop:distance].count(window[offset]) != rows:
            return None
    size = right - left + 1
    joined = bytearray(b"," * (rows * size - 1))
    for column in range(size - 1):
        joined[column::size] = window[left + column : end : distance]
    return joined


def _as_json(listed: bytes | bytearray) -> list[float] | None:
    """This is four times as fast as `float`, but knows no NaN."""
    try:
        return msgspec.json.decode(b"[%s]" % listed, type=list[float])
    except msgspec.DecodeError:
        return None
