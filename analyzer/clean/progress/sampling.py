"""Choose which of a block's step lines to read.

A few hundred are all read. Of more, the first and the last are, some between them, and all those around a change,
which is found by halving the distance between two lines that differ.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from statistics import median_low

from analyzer.base import search
from analyzer.clean.progress.figures import read_figures
from analyzer.clean.progress.formats import OWN_TIMES, LineFormat, StepLine
from analyzer.clean.scanner import ScannedBlock
from analyzer.knowledge.fields import field_pattern
from analyzer.model.track import Point

Span = tuple[int, int]
Measure = Callable[[StepLine | Point], float | None]
# verl prints a hundred figures on a line.
_LONGEST_LINE = 1 << 14
_ALL_UP_TO, _ALL_IF_CHANGED, _ALL_LATER = 320, 2000, 16
# So many neighbours decide whether the level is high at a place.
_VOTERS = 7
_PROBES, _HEAD, _TAIL, _AROUND = 32, 12, 30, 10
_MOST_CREDIT, _CREDIT_A_BLOCK = 4.0, 0.1
# In a file's first blocks, and its last, every loss is looked at and every skipped step.
WHOLE_BLOCKS = 8
_MOST_RISES, _LOOKS_BACK = 8, 12
# Looser than the rules that judge, so that they find all they need.
_TIME_DIFFERS, _LOSS_DIFFERS, _LOSS_MARGIN = 1.08, 1.1, 0.35
_TIME = "time"
_GOLDEN = 0.618034
_SPIKE, _SPIKE_MARGIN = "spike", 0.5
_MEASURES: dict[str, tuple[Measure, float, float]] = {
    "broken": (lambda line: float(bool(line.broken) or line.loss == 0), 1, 0),
    "loss": (lambda line: line.loss, _LOSS_DIFFERS, _LOSS_MARGIN),
    _TIME: (lambda line: line.seconds, _TIME_DIFFERS, 0),
}
# Whole seconds say nothing of a step between two lines that are closer than this.
CLOCK_SPAN = 10


@dataclass
class Effort:
    """What one format has cost in one file. `credit` is how many changes of each kind may still be looked into."""

    blocks: int = 0
    credit: dict[str, float] = field(default_factory=lambda: dict.fromkeys((*_MEASURES, _SPIKE), _MOST_CREDIT))

    def begin_a_block(self) -> None:
        self.blocks += 1
        self.credit = {name: min(left + _CREDIT_A_BLOCK, _MOST_CREDIT) for name, left in self.credit.items()}


def has_risen(points: list[Point], line: StepLine) -> bool:
    """Against the last few points, since any one may be a checkpoint's step."""
    return any(
        (measure(line) or 0) > _typical([measure(point) for point in points[-3:]]) * ratio + margin
        for measure, ratio, margin in _MEASURES.values()
    )


def line_around(window: bytes, position: int) -> Span:
    """A progress bar's carriage return ends a line too."""
    low, high = max(position - _LONGEST_LINE, 0), min(position + _LONGEST_LINE, len(window))
    start = window.rfind(b"\n", low, position) + 1 or low
    end = window.find(b"\n", position, high)
    end = high if end < 0 else end
    carriage = window.find(b"\r", position, end)
    return window.rfind(b"\r", start, position) + 1 or start, end if carriage < 0 else carriage


def spans_after(window: bytes, anchor: bytes, position: int, stop: int) -> Iterator[Span]:
    while (position := search.find(window, anchor, position, stop)) >= 0:
        span = line_around(window, position)
        yield span
        position = max(span[1], position + 1)


def spans_before(window: bytes, anchor: bytes, begin: int, position: int) -> Iterator[Span]:
    while (position := search.rfind(window, anchor, begin, position)) >= 0:
        span = line_around(window, position)
        yield span
        position = span[0]


class LinePicker:
    """One format's lines that hold `anchor`. `read` gives what a line holds, or None if it is another format's."""

    def __init__(
        self, block: ScannedBlock, form: LineFormat, anchor: bytes, read: Callable[[Span], StepLine | None]
    ) -> None:
        self._window, self._begin, self._stop = block.window, block.begin, block.stop
        self._is_last = block.next_number is None
        self._form, self._anchor, self._read = form, anchor, read
        self._lines: dict[int, StepLine | None] = {}

    def choose(self, effort: Effort, wanted: list[int]) -> list[StepLine]:
        """`wanted` are positions whose lines are read whatever else is."""
        effort.begin_a_block()
        count = self._count(effort)
        is_few = count <= (_ALL_UP_TO if self._is_last else max(_ALL_UP_TO // effort.blocks, _ALL_LATER))
        if is_few or (self._sample(effort) and count <= _ALL_IF_CHANGED // effort.blocks):
            self._after(self._begin, int(count))
        for position in wanted:
            self._after(position, 1)
        return sorted(filter(None, self._lines.values()), key=lambda line: line.start)

    def _count(self, effort: Effort) -> float:
        """Deep in a file, a block's start mostly shows that there are too many."""
        if effort.blocks > WHOLE_BLOCKS and not self._is_last:
            start = self._window[self._begin : self._begin + _LONGEST_LINE]
            if start.count(self._anchor) > _ALL_LATER:
                return math.inf
        return search.count(self._window, self._anchor, self._begin, self._stop)

    def _sample(self, effort: Effort) -> bool:
        """Say whether all the lines are needed: for the scatter of a time that changed, or for one rank's first NaN."""
        count, size = _PROBES if self._is_last else _PROBES // effort.blocks, self._stop - self._begin
        self._after(self._begin, _HEAD if effort.blocks == 1 else 0)
        # Even distances might meet every checkpoint.
        shares = ((index + index * _GOLDEN % 1 / 2) / count for index in range(1, count if count > 2 else 0))
        probes = self._after(self._begin, 2)
        probes += [line for share in shares for line in self._after(self._begin + int(size * share), 1)]
        probes += self._before(self._stop, _TAIL if self._is_last else 2)[1::-1]
        probes = sorted({probe.start: probe for probe in probes}.values(), key=lambda probe: probe.start)
        has_changed = any(line.broken for line in self._lines.values() if line)
        for name, (measure, ratio, margin) in _MEASURES.items():
            for early, late in _rising(probes, measure, ratio, margin):
                if effort.credit[name] >= 1 and self._look_for_change(early, late, measure, ratio, margin):
                    effort.credit[name] -= 1
                    has_changed |= name == _TIME
        if effort.blocks <= WHOLE_BLOCKS or self._is_last:
            self._look_for_spikes(probes, effort)
            self._look_for_longest(probes)
        return has_changed

    def _pattern(self, names: tuple[str, ...], probes: list[StepLine]) -> re.Pattern[bytes] | None:
        patterns = (field_pattern(name, template) for name, template in self._form.spelling.fields if name in names)
        found = next((pattern for pattern in patterns if probes and pattern.search(probes[0].text)), None)
        return re.compile(found.pattern.encode()) if found else None

    def _look_for_longest(self, probes: list[StepLine]) -> None:
        """The stall limit allows for the longest step, but for the first few."""
        pattern = self._pattern(OWN_TIMES, probes[2:])
        times = read_figures(self._window, pattern, probes[2].start, self._stop) if pattern else []
        if pattern and times and (longest := max(times)) > 2 * times[len(times) // 2]:
            matches = pattern.finditer(self._window, probes[2].start, self._stop)
            for found in islice((found for found in matches if float(found[1]) == longest), 1):
                self._after(line_around(self._window, found.start())[0], 1)

    def _look_for_change(self, early: StepLine, late: StepLine, measure: Measure, ratio: float, margin: float) -> bool:
        """Their neighbours show whether two lines differ by chance."""
        before = _typical([measure(line) for line in (*self._before(early.start, _VOTERS - 1), early)])
        after = _typical([measure(line) for line in self._after(late.start, _VOTERS)])
        if after <= before * ratio + margin:
            return False
        self._read_around(self._first_above(early.start, late.start, measure, (before + after) / 2))
        return True

    def _first_above(self, low: int, high: int, measure: Measure, level: float) -> int:
        while (lines := self._after((low + high) // 2, _VOTERS)) and low < lines[0].start <= lines[-1].start < high:
            if _typical([measure(line) for line in lines]) > level:
                high = lines[len(lines) // 2].start
            else:
                low = lines[len(lines) // 2].start
        return (low + high) // 2

    def _look_for_spikes(self, probes: list[StepLine], effort: Effort) -> None:
        probes = [probe for probe in probes if probe.loss is not None]
        if effort.credit[_SPIKE] < 1 or (pattern := self._pattern(("loss",), probes)) is None:
            return
        spikes, usual = [], _typical([probe.loss for probe in probes[-_VOTERS:]])
        for early, late in pairwise(probes):
            losses = read_figures(self._window, pattern, early.start, late.start)
            worst = max(losses, default=0.0) if math.isfinite(sum(losses)) else math.inf
            level = max(early.loss or 0, late.loss or 0, usual, 0) * _LOSS_DIFFERS + _SPIKE_MARGIN
            spikes += [(worst / level, worst, early.start, late.start)] if worst > level else []
        for _, worst, start, stop in sorted(spikes, reverse=True)[: int(effort.credit[_SPIKE])]:
            effort.credit[_SPIKE] -= 1
            matches = pattern.finditer(self._window, start, stop)
            self._read_around(next((found.start() for found in matches if not float(found[1]) < worst), start))

    def _read_around(self, position: int) -> None:
        self._after(position, _AROUND + 3)
        self._before(position, _AROUND + 3)

    def _after(self, position: int, count: int) -> list[StepLine]:
        return self._take(spans_after(self._window, self._anchor, position, self._stop), count)

    def _before(self, position: int, count: int) -> list[StepLine]:
        """The nearest comes first."""
        return self._take(spans_before(self._window, self._anchor, self._begin, position), count)

    def _take(self, spans: Iterator[Span], count: int) -> list[StepLine]:
        lines = (self._line(span) for span in islice(spans, count + 3))
        return list(islice(filter(None, lines), count))

    def _line(self, span: Span) -> StepLine | None:
        if span[0] not in self._lines:
            line = self._lines[span[0]] = self._read(span)
            if line and line.seconds is None and line.step is not None and (line.time or "elapsed" in line.values):
                self._time_by_neighbour(line)
        return self._lines[span[0]]

    def _time_by_neighbour(self, line: StepLine) -> None:
        """Several ranks may print the same step, and a clock may show whole seconds, so it looks ever further back."""
        position = line.start
        for _ in range(_LOOKS_BACK):
            span = next(spans_before(self._window, self._anchor, 0, max(position, 0)), None)
            earlier = span and (self._lines.get(span[0]) or self._read(span))
            if span is None or (earlier and (earlier.step or 0) > (line.step or 0)):
                return
            if earlier and earlier.stream == line.stream and (seconds := _seconds_between(earlier, line)):
                line.seconds = seconds
                return
            position = min(span[0], span[1] - (line.start - span[0]) * 3 // 4)


def _seconds_between(early: StepLine, late: StepLine) -> float | None:
    if early.time and late.time:
        span, is_fine = (late.time - early.time).total_seconds(), bool(early.time.microsecond or late.time.microsecond)
    else:
        span, is_fine = late.values.get("elapsed", 0) - early.values.get("elapsed", math.inf), False
    steps = (late.step or 0) - (early.step or 0)
    return span / steps if steps > 0 and span >= (1e-6 if is_fine else CLOCK_SPAN) else None


def _rising(probes: list[StepLine], measure: Measure, ratio: float, margin: float) -> list[tuple[StepLine, StepLine]]:
    """Pairs between which the level rose, the steepest first. Any one probe may be a checkpoint's step."""
    lines = [probe for probe in probes if measure(probe) is not None]
    values, rises = [measure(line) or 0.0 for line in lines], []
    for index in range(1, len(lines)):
        before, after = median_low(values[max(index - 3, 0) : index]), median_low(values[index : index + 3])
        if after > before * ratio + margin:
            is_edge = values[index - 1] < (before + after) / 2 < values[index]
            rises.append((is_edge, after / before if before > 0 else math.inf, index))
    places: list[int] = []
    for _, _, index in sorted(rises, reverse=True):
        places += [index] if all(abs(index - place) > 2 for place in places) else []
    pairs = ((lines[max(index - 2, 0)], lines[min(index + 1, len(lines) - 1)]) for index in places[:_MOST_RISES])
    return [(early, late) for early, late in pairs if early.stream == late.stream]


def _typical(values: list[float | None]) -> float:
    return median_low([value for value in values if value is not None] or [0.0])
