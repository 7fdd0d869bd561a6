"""The time in a log line, in any of the spellings that a cluster's logs use."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from analyzer.base.expressions import lazily

_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_MONTH = "|".join(_MONTHS)
_CLOCK = r"(\d\d):(\d\d):(\d\d)(?:[.,](\d{3}\.\d{3}|\d{1,9}))?"
_NUMERIC = lazily(rf"((?:19|2\d)\d\d)[-/](\d\d)[-/](\d\d)[-T _]{{1,2}}{_CLOCK}", re.A)
_NAMED = lazily(rf"\b({_MONTH}) {{1,2}}(\d\d?)(?: (2\d\d\d))? {_CLOCK}(?: (2\d\d\d)\b)?", re.A)
_SHORT = lazily(rf"(?:\b[IWEF](\d\d?)|[A-Z] (\d\d)[-/])(\d\d) {_CLOCK}", re.A)
_IN_PATH = lazily(r"(20\d\d)-?(\d\d)-?(\d\d)[-_]?(\d\d)[:_-]?(\d\d)[:_-]?(\d\d)", re.A)
_REACH = 200


class Stamp(NamedTuple):
    time: datetime
    yearless: bool = False


def read_stamp(text: str, written: datetime | None = None) -> Stamp | None:
    """The wall-clock time that stands first in `text`. A missing year is the last that fits before `written`.

    2025-10-06-10:50:36.417.426    2024/11/06 14:00:00.000000    Mar 12 10:07:01    Fri Aug 30 16:42:49 2024
    Mar 12 2025 10:08:20+08:00     E0406 01:40:50.871000         INFO 03-10 15:34:40
    """
    if text.count(":", 0, _REACH) < 2:
        return None
    found = _NUMERIC.search(text, 0, _REACH)
    before = found.start() if found else _REACH
    try:
        if before > 12 and (named := _NAMED.search(text, 0, before)):
            year = named[3] or named[8]
            return _stamp(year, _MONTHS.index(named[1]) + 1, int(named[2]), named.groups()[3:7], written)
        if found:
            year, month, day, hour, minute, second, fraction = found.groups("0")
            return Stamp(
                datetime.fromisoformat(f"{year}-{month}-{day}T{hour}:{minute}:{second}.{fraction.replace('.', '')}")
            )
        if short := _SHORT.search(text, 0, _REACH):
            return _stamp(None, int(short[1] or short[2]), int(short[3]), short.groups()[3:], written)
    except ValueError:
        pass
    return None


def _stamp(year: str | None, month: int, day: int, clock: tuple[str, ...], written: datetime | None) -> Stamp:
    micros = int(clock[3].replace(".", "")[:6].ljust(6, "0")) if clock[3] else 0
    # 2000 was a leap year, so it holds any day.
    time = datetime(int(year or 2000), month, day, int(clock[0]), int(clock[1]), int(clock[2]), micros)
    return Stamp(time) if year else Stamp(nearest_year(time, (written or datetime.now()) - timedelta(days=180)), True)


def nearest_year(time: datetime, near: datetime) -> datetime:
    step = 4 if (time.month, time.day) == (2, 29) else 1
    base = near.year - near.year % step
    years = [year for year in (base - step, base, base + step) if 1900 < year < 9000 and (step == 1 or year % 100)]
    return min((time.replace(year=year) for year in years), key=lambda t: abs(t - near), default=time)


def stamp_in_path(path: str) -> datetime | None:
    """`hisi_logs/device-2/20250312101512-590391000/` and `crash/127.0.0.1-2024-09-23-11:25:29/`."""
    found = _IN_PATH.search(path)
    stamp = found and read_stamp("{}-{}-{} {}:{}:{}".format(*found.groups()))
    return stamp.time if stamp else None


def read_moment(text: str, now: datetime) -> datetime:
    """A user's `--since` or `--until`: `2h`, `3d`, `2025-11-03` or `2025-11-03 10:00`. Raises ValueError."""
    try:
        return now - read_duration(text)
    except (ValueError, OverflowError):
        moment = datetime.fromisoformat(text.strip().replace("/", "-"))
        return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment


def read_duration(text: str, unit: str = "s") -> timedelta:
    """`90`, `15s`, `10m`, `2h` or `35d`; a bare number is in `unit`. Raises ValueError."""
    found = re.fullmatch(r"(\d{1,7}(?:\.\d+)?)\s*([smhd]?)", text.strip().lower())
    if not found:
        raise ValueError(text)
    return timedelta(seconds=float(found[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[found[2] or unit])
