"""A Python traceback, among other ranks' lines:

[rank1]: Traceback (most recent call last):
[rank1]:   File "/job/data.py", line 61, in __getitem__
[rank1]: KeyError: 'labels'
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from analyzer.base.expressions import lazily
from analyzer.clean.readers.levels import without_head
from analyzer.knowledge.signals import Mark
from analyzer.model.signal import Topic

_EXCEPTION = lazily(r"(?:[A-Za-z_][\w.<>]*\.)?([A-Za-z_]\w*)(?:\([\w.]+\))?(?::.*)?$")
_BARE_EXCEPTION = lazily(r"(?:[a-z_][\w.]*\.)?((?:[A-Z]\w*)?(?:Error|Exception))(?:\([\w.]+\))?: .")
_LIKE_AN_EXCEPTION = lazily(r"Error|Exception|Interrupt|Exit|Timeout|Warning|Fail|Stop|Empty|Full")
# Ranks that raise at once write the name, the colon and the message in turn.
_DOUBLED = lazily(r"(\w+?(?:Error|Exception))\1+(?:: )*")
_FRAME = lazily(r'\s*File "([^"]*)"')
_BOX = lazily(r"^ {0,6}[|│+] ?|\s*│$")
_SHOWN_LINES, _SHOWN_INNER_LINES, _MESSAGE_LINES, _WIDTH = 6, 2, 12, 300
_START, _CHAINED, _OUTERMOST, _WITHIN, _LIBRARY = "start", "chained", "outermost", "within", "library"
_CARRIER, _OWN_LINK, _HELPER, _FALLBACK = "carrier", "own-link", "helper", "fallback"

MarksIn = Callable[[str], list[Mark]]


class Raised(NamedTuple):
    """`offset` counts lines from the traceback's first to its exception. `host` is where a carried one was raised.

    `within` is a fault that a frame implies, and `own_link` one that it implies of a broken connection.
    """

    offset: int
    name: str
    message: list[str]
    text: str
    is_outermost: bool
    is_a_helpers: bool
    has_a_fallback: bool
    raised_in: str
    within: str | None
    own_link: str | None
    host: str | None


def untangled(text: str) -> str:
    doubled = _DOUBLED.match(text)
    return f"{doubled[1]}: {text[doubled.end() :]}" if doubled else text


def bare_exception(text: str) -> str | None:
    """The name of an exception that is printed without its traceback."""
    found = _BARE_EXCEPTION.match(text)
    return found[1] if found else None


def read_traceback(heading: str, lines: Sequence[tuple[int, str]], marks_in: MarksIn) -> Raised | None:
    """`lines` are the same speaker's, after the `heading`, each with its distance from it."""
    lines = _without_loggers_head(heading, lines)
    end = _innermost_exception_at(lines, marks_in)
    if end is None:
        return None
    offset, first = lines[end][0], untangled(lines[end][1].lstrip())
    body = _indented(lines[:end])
    frames = [(text, marks_in(text)) for text in body if _FRAME.match(text)]
    marks = [mark for _, found in frames for mark in found]
    rest = _rest_of_message(first, lines[end + 1 :], marks_in)
    last_frames = [found[1] for text in (*body, *rest) if (found := _FRAME.match(text))]
    carriers = [mark for _, text in lines[:end] if not text.startswith(" ") for mark in marks_in(text)]
    following = [mark for _, text in lines[end + 1 : end + 2] for mark in marks_in(text)]
    name = _EXCEPTION.match(first)
    title = heading[heading.find("Traceback") :].strip(" ─╮")
    return Raised(
        offset=offset,
        name=name[1] if name else "",
        message=[first, *rest],
        text="\n".join([title, *_shown(body, _SHOWN_LINES, marks_in), first, *rest]),
        is_outermost=bool(frames) and _has(frames[0][1], _OUTERMOST),
        is_a_helpers=any(mark.topic == Topic.CAUGHT and mark.kind == _HELPER for mark in marks),
        has_a_fallback=any(mark.kind == _FALLBACK for mark in following),
        raised_in=last_frames[-1] if last_frames else "",
        within=next((mark.fault for mark in marks if mark.kind == _WITHIN), None),
        own_link=next((mark.fault for mark in marks if mark.kind == _OWN_LINK), None),
        host=next((mark.values.get("address") for mark in reversed(carriers) if mark.kind == _CARRIER), None),
    )


def _indented(lines: Sequence[tuple[int, str]]) -> list[str]:
    return [text[:_WIDTH] for _, text in lines if text.startswith(" ") and text.strip(" ^~")]


def _shown(body: list[str], count: int, marks_in: MarksIn) -> list[str]:
    """The last lines, under the last frame of the user's own code."""
    own = next((text for text in reversed(body) if _FRAME.match(text) and not _has(marks_in(text), _LIBRARY)), None)
    last = body[-count:]
    return [own, "  ...", *last] if own and own not in last else last


def _has(marks: list[Mark], kind: str) -> bool:
    return any(mark.topic == Topic.TRACEBACK and mark.kind == kind for mark in marks)


def _without_loggers_head(heading: str, lines: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """Some loggers put their head before each line, and rich and exception groups draw a box."""
    head = heading[: heading.find("Traceback")]
    same_head = re.compile(re.sub(r"\d+", r"\\d+", re.escape(head)))
    is_boxed = "─" in head or "Exception Group" in head
    stripped = []
    for offset, text in lines:
        found = same_head.match(text)
        text = without_head(text[found.end() :] if found else text)
        if is_boxed and _BOX.match(text):
            text = ("  " if "─" in head else "") + _BOX.sub("", text)
        stripped.append((offset, text))
    return stripped


def _innermost_exception_at(lines: Sequence[tuple[int, str]], marks_in: MarksIn) -> int | None:
    end = _exception_at(lines)
    while end is not None and _has(marks_in(lines[end][1]), _CARRIER):
        carried = lines[end + 1 :]
        inner = _exception_at(carried) if carried and _FRAME.match(carried[0][1]) else None
        if inner is None:
            break
        end += 1 + inner
    return end


def _exception_at(lines: Sequence[tuple[int, str]]) -> int | None:
    """Other processes' lines may come between the frames, so a name that is plainly an exception's is preferred."""
    has_frames, doubtful = False, None
    for index, (_, text) in enumerate(lines):
        if has_frames and _is_an_indented_exception(text, lines[index - 1][1]):
            return index
        if text.startswith(" "):
            has_frames = True
        elif text.startswith("Traceback") and doubtful is not None:
            break
        elif has_frames and (found := _EXCEPTION.match(text)) and not found[1].isupper():
            if _LIKE_AN_EXCEPTION.search(found[1]):
                return index
            is_a_class = found[1][0].isupper() or found[1].endswith(("error", "timeout"))
            if is_a_class and doubtful is None and lines[index - 1][1].startswith(" "):
                doubtful = index
        if doubtful is not None and index > doubtful + 2:
            break
    return doubtful


def _is_an_indented_exception(text: str, above: str) -> bool:
    """A pasted traceback is often indented throughout. The line under a frame is source code, whatever its shape."""
    return text.startswith(" ") and bool(bare_exception(text.lstrip())) and not _FRAME.match(above)


def _rest_of_message(first: str, lines: Sequence[tuple[int, str]], marks_in: MarksIn) -> list[str]:
    """Indented lines go on from it, and so does the line under a colon. An inner traceback gives its exception."""
    if lines and _has(marks_in(lines[0][1]), _START) and not lines[0][1].startswith("Traceback"):
        end = _exception_at(lines)
        if end is None:
            return []
        return [lines[0][1], *_shown(_indented(lines[:end]), _SHOWN_INNER_LINES, marks_in), lines[end][1]]
    rest, above = [], first
    for _, text in lines[:_MESSAGE_LINES]:
        if not (text.startswith((" ", "\t")) or above.rstrip().endswith(":")) or _FRAME.match(text):
            break
        rest.append(text[: 2 * _WIDTH])
        above = text if text.strip(" -=") else above
    return rest


def is_chained(above: Sequence[str], marks_in: MarksIn) -> bool:
    """Does the traceback under these lines go on from the one before it?"""
    last = next((text for text in reversed(above) if without_head(text).strip()), "")
    return _has(marks_in(last), _CHAINED)
