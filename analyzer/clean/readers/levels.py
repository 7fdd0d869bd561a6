"""The shape of a console's line: its level, its logger's head, and whether it only goes on from the line above.

>>> level_of("WARNING 06-13 18:12:00 [importing.py:28] RuntimeError: no Triton")
<Level.WARNING: 'warning'>
>>> without_head("ERROR 08-15 19:55:17 [async_llm.py:707]     raise error")
'    raise error'
"""

from enum import StrEnum

from analyzer.base.expressions import lazily

_REACH = 240
_LEVEL = lazily(
    r"(?P<notice>\b(?:INFO|DEBUG|TRACE|EVENT)\b|(?:^|[\[:])I\d{3,4} |: I |\blevel=(?:info|debug)|\[[Ii]nfo\])"
    r"|(?P<warning>\bWARN(?:ING)?\b|(?:^|[\[:])W\d{0,4} |: W |(?:\b|[a-z])[Ww]arning ?[:\]!]|\blevel=warn)"
    r"|(?P<error>\b(?:ERROR|FATAL|CRITICAL)\b|(?:^|\[)[EF]\d{3,4} |Error\b|Exception\b)"
)
_HEAD = lazily(r"[A-Z]{4,8} \d\d-\d\d [\d:.]+ \[?[\w./-]+:\d+\] ?|[EF]\d{4} [\d:.]+ \d+ [\w./-]+:\d+\] ?")
_QUOTED = lazily(
    r"""\s*(?:File "|raise \w|except\b|\+ |[│|] +(?:❱ +)?\d+ )"""
    r"|.{0,80} Error: ?-?\d+\.\d+%?\s*$"
    r"""|.{0,200}(?:prompt|"content"|'content')["']? ?[:=] ?["']"""
)
# CANN's message for a failed call, which a program prints under whatever line it likes.
_CONTINUATION = lazily(r"\s|$|[EW][A-Z\d]\d{4}\b|\[Error\]|\[PID: |TraceBack |\[ERROR\] [\d:-]+ \(PID")
_QUOTES_AN_ERROR = lazily(r"(?i)error|fail|: *$")


class Level(StrEnum):
    NOTICE = "notice"
    WARNING = "warning"
    ERROR = "error"


def level_of(body: str) -> Level | None:
    """The first that the line names."""
    found = _LEVEL.search(body, 0, _REACH)
    return Level(found.lastgroup) if found and found.lastgroup else None


def without_head(body: str) -> str:
    found = _HEAD.match(body)
    return body[found.end() :] if found else body


def is_quiet(body: str) -> bool:
    """A notice, a warning, a metric, a line of source code or a prompt reports no fault, whatever it quotes."""
    return level_of(body) in (Level.NOTICE, Level.WARNING) or bool(_QUOTED.match(without_head(body)))


def is_continuation(body: str) -> bool:
    return bool(_CONTINUATION.match(body))


def is_under_a_warning(body: str, above: list[str]) -> bool:
    """Is this one of the further lines of a warning that quotes an error?"""
    if not is_continuation(body):
        return False
    first = next((line for line in reversed(above) if not is_continuation(line)), "")
    return level_of(first) == Level.WARNING and bool(_QUOTES_AN_ERROR.search(first))


def is_plain_output(body: str) -> bool:
    """What a program prints while all is well."""
    is_words = len(body) > 3 and any(map(str.isalnum, body))
    return is_words and not is_continuation(body) and level_of(body) in (None, Level.NOTICE)


def is_an_error(body: str) -> bool:
    return level_of(body) == Level.ERROR


def is_source_code(body: str) -> bool:
    """A traceback quotes it, indented under its frames."""
    return without_head(body).startswith(("    ", "  File", "│"))


def is_only_a_head(body: str) -> bool:
    """Some loggers put their head before every line of a traceback, whose frames say nothing by themselves."""
    return bool(_HEAD.match(body)) and without_head(body)[:1] in ("", " ")
