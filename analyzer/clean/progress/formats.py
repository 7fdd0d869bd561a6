"""The formats of step lines, and the numbers in one line.

[2026-03-04 10:00:29] iteration 12/50000 | elapsed time per iteration (ms): 29670.9 | lm loss: 7.9E+00 | grad norm: 1.0
"""

import math
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from msgspec import Struct

from analyzer.clean.literals import Literals
from analyzer.clean.monotony import Monotony, step_words
from analyzer.knowledge.catalogue import Catalogue
from analyzer.knowledge.fields import FIELDS, field_pattern
from analyzer.knowledge.patterns import Pattern, patterns_for
from analyzer.knowledge.signals import read_mark
from analyzer.model.signal import Spelling, Topic
from analyzer.model.track import Broken, TrackKind

# The fields in which a line gives the time of its step.
OWN_TIMES = ("step_seconds", "step_milliseconds")
_KINDS = frozenset(TrackKind)
_LIFE = (Topic.LAUNCH, Topic.DONE, Topic.STOP, Topic.EXIT)
_REINFORCED, SKIP = "reinforced", "skip"
_NO_LETTERS = re.compile(r"(?i)nan|inf|[\W\d_]+")
# A bar up to its rate. What follows is the script's, and says nothing of what the bar counts.
_BAR = re.compile(r".*?%\|[^<]*<[^,]*,[^,\]]*\]?")
_ENGINE = re.compile(r"Engine \d+|\bDP\d+")
_NAME_LENGTH = 16
_SHORTEST_STEP, _LONGEST_STEP = 1e-6, 1e7


class StepLine(Struct):
    """`stream` tells the lines of one series from those of others in the same file."""

    start: int
    text: str
    kind: TrackKind
    stream: str
    values: dict[str, Any]
    step: int | None
    seconds: float | None
    loss: float | None
    grad_norm: float | None
    broken: Broken
    time: datetime | None = None


class LineFormat:
    """One spelling, compiled for many lines. `rivals` take a line first.

    `signs` show, in a step's line, that it is of reinforcement learning or that its update was skipped.
    """

    def __init__(
        self, spelling: Spelling, pattern: Pattern, rivals: Sequence["LineFormat"], signs: Sequence[Spelling]
    ) -> None:
        self.spelling, self.pattern = spelling, pattern
        self.anchor = max(pattern.words, key=len)
        self.is_series = spelling.topic == Topic.PROGRESS and spelling.kind in _KINDS
        self._rivals = [rival.pattern for rival in rivals]
        self._reinforced = [sign for sign in signs if sign.kind == _REINFORCED]
        self._skips = [sign for sign in signs if sign.kind == SKIP]
        self._fields: list[tuple[str, Callable[[str], re.Match[str] | None], Callable[[str], Any]]] = []

    def has(self, field: str) -> bool:
        return any(name == field for name, _ in self.spelling.fields)

    def fits(self, line: bytes) -> bool:
        return self.pattern.matches(line) and not any(rival.matches(line) for rival in self._rivals)

    def read(self, text: str, start: int) -> StepLine | None:
        spelling = self.spelling
        own = (_BAR.match(text) or [text])[0] if spelling.kind == TrackKind.BAR else text
        if any(word in own for word in spelling.unless) or not (values := self._values(text)):
            return None
        if spelling.needs and values.keys().isdisjoint(spelling.needs):
            return None
        values |= {name: FIELDS[name].convert(value) for name, value in spelling.says}
        if _shows(text, self._reinforced):
            values[_REINFORCED] = True
        if "epochs" in values:
            _count_through_epochs(values)
        loss, grad_norm, broken = values.get("loss"), values.get("grad_norm"), Broken.NOTHING
        if grad_norm is not None and not math.isfinite(grad_norm):
            grad_norm, broken = None, Broken.GRADIENT
        if self._has_overflowed(text, values):
            broken = Broken.GRADIENT
        # Megatron leaves the loss out of a line whose steps were all NaN.
        if values.get("nans") if loss is None else not math.isfinite(loss):
            loss, broken = None, Broken.LOSS
        kind = TrackKind(spelling.kind)
        stream = self._stream(kind, text, values)
        return StepLine(
            start, text, kind, stream, values, values.get("step"), _seconds(values), loss, grad_norm, broken
        )

    def _has_overflowed(self, text: str, values: dict[str, Any]) -> bool:
        """A line that counts skipped updates may stand for many steps, and has no loss only if it skipped them all."""
        if "skipped" in values:
            return bool(values["skipped"]) and "loss" not in values and "loss:" not in text
        return _shows(text, self._skips)

    def _values(self, text: str) -> dict[str, Any]:
        if not self._fields:
            fields = self.spelling.fields
            self._fields = [(name, field_pattern(name, form).search, FIELDS[name].convert) for name, form in fields]
        values: dict[str, Any] = {}
        for name, search, convert in self._fields:
            if name not in values and (found := search(text)):
                values[name] = convert(found[1])
        return values

    def _stream(self, kind: TrackKind, text: str, values: dict[str, Any]) -> str:
        """A script may print several losses, and draw several bars. The words before each tell them apart."""
        if kind == TrackKind.SERVE:
            return engine_stream(text)
        word = self.spelling.match[0]
        if kind == TrackKind.TRAIN:
            return f"{kind} {word}"
        if kind == TrackKind.BAR:
            return f"{kind} {values.get('total')}"
        before = text[: text.find(word)]
        return f"{kind} {_NO_LETTERS.sub('', before[-80:])[-_NAME_LENGTH:]}"


def engine_stream(text: str) -> str:
    """The stream of a server's report: each of its engines has one."""
    engine = _ENGINE.search(text)
    return f"{TrackKind.SERVE} {engine[0] if engine else ''}"


def _shows(text: str, signs: Sequence[Spelling]) -> bool:
    return any(sign.match[0] in text and read_mark(sign, text) for sign in signs)


def _count_through_epochs(values: dict[str, Any]) -> None:
    """`Epoch:[2/3], step:[10/500]` is step 510 of 1500."""
    step, total, epoch, epochs = (values.get(name) for name in ("step", "total", "epoch", "epochs"))
    if step is not None and total and epoch and epochs and 0 < epoch <= epochs:
        values.update(step=(int(epoch) - 1) * total + step, total=epochs * total)
        del values["epoch"]


def _seconds(values: dict[str, Any]) -> float | None:
    if rate := values.get("steps_per_second"):
        seconds: float = 1 / rate
    else:
        seconds = values.get("step_seconds") or values.get("step_milliseconds", 0) / 1000
    return seconds if _SHORTEST_STEP < seconds < _LONGEST_STEP else None


class LineFormats:
    """All the formats of one kind of log: of steps, and of the lines that start, pause and end them."""

    def __init__(self, catalogue: Catalogue, source: str) -> None:
        names = catalogue.sources.aliases(source)
        own = [s for s in catalogue.spellings if s.topic in (Topic.PROGRESS, *_LIFE) and names & set(s.sources)]
        signs = [spelling for spelling in own if spelling.kind in (_REINFORCED, SKIP)]
        self.all: list[LineFormat] = []
        for spelling in (spelling for spelling in own if spelling.kind != _REINFORCED):
            rivals = [other for other in self.all if other.is_series and other.spelling.kind == spelling.kind]
            patterns = patterns_for("", *spelling.match)
            self.all += [LineFormat(spelling, pattern, rivals, signs) for pattern in patterns]
        self._anchors = Literals([form.anchor for form in self.all])
        self._monotony = Monotony(step_words(own))

    def __deepcopy__(self, _memo: object) -> "LineFormats":
        return self

    def present(self, window: bytes) -> list[LineFormat]:
        varied = b"".join(window[start:stop] for start, stop in self._monotony.varied_parts(window))
        return [self.all[index] for index in sorted(self._anchors.present(varied))]


@lru_cache(maxsize=8)
def formats_for(catalogue: Catalogue, source: str) -> LineFormats:
    return LineFormats(catalogue, source)
