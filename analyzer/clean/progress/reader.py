"""Blocks of a console → its tracks. Cleaning and `watch` both read step lines through here."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from analyzer.base.search import count_lines
from analyzer.base.text import encoding_of
from analyzer.base.times import Stamp
from analyzer.clean.progress.formats import SKIP, LineFormat, LineFormats, StepLine, engine_stream
from analyzer.clean.progress.keeping import Sibling
from analyzer.clean.progress.sampling import (
    WHOLE_BLOCKS,
    Effort,
    LinePicker,
    Span,
    has_risen,
    spans_after,
    spans_before,
)
from analyzer.clean.progress.tracks import StepsEnd, TrackLog
from analyzer.clean.scanner import ScannedBlock
from analyzer.knowledge.signals import Mark, read_mark
from analyzer.model.facts import FINISHES, ExitKind
from analyzer.model.signal import Topic
from analyzer.model.track import Point, TrackKind

_PAUSE, _RESUME = "pause", "resume"
_MOST_MARKS, _END = 8, 1 << 12
# The Trainer clears its bar with spaces before it prints the loss.
_BAR_REACH = 1000
# At one report in ten seconds, these cover more than the time that a stall takes.
_LAST_REPORTS = 30
# A launcher ends its processes with SIGTERM and a user with SIGINT; a shell adds 128.
ASKED_TO_STOP = (-15, -2, 143, 130)


class Interruption(NamedTuple):
    """A line that starts, pauses or ends the steps, or says that one was skipped."""

    start: int
    text: str
    mark: Mark


def _numbers(block: ScannedBlock, starts: list[int]) -> list[int]:
    """Of the lines at these places, each counted from the block's nearer end."""
    middle = (block.begin + block.stop) // 2 if block.next_number else block.stop
    early = [block.begin, *(max(start, block.begin) for start in starts if start <= middle)]
    late = [block.stop, *(start for start in reversed(starts) if start > middle)]
    forward = accumulate((count_lines(block.window, *pair) for pair in pairwise(early)), initial=block.number)
    back = accumulate((-count_lines(block.window, b, a) for a, b in pairwise(late)), initial=block.next_number or 0)
    return [*list(forward)[1:], *list(back)[:0:-1]]


class StepReader:
    def __init__(self, formats: LineFormats, stamp: Callable[[str], Stamp | None], log: TrackLog | None = None) -> None:
        self.log = log or TrackLog()
        self._formats, self._stamp = formats, stamp
        self._efforts: dict[bytes, Effort] = defaultdict(Effort)
        self._encoding: str | None = None
        self._blocks = 0
        # The number of a framework's format, if the last block that was taken whole had no other steps.
        self._only_series: int | None = None
        self.siblings: Sibling | None = None

    def take(self, block: ScannedBlock) -> None:
        present = self._present(block)
        if self._blocks == 1 and not block.next_number and self._is_a_copy(block, present):
            return
        others = [found for form in present if not form.is_series for found in self._marked(block, form)]
        skips = [found.start for found in others if found.mark.kind == SKIP]
        bars = [form for form in present if form.is_series and form.spelling.kind == TrackKind.BAR]
        lines: list[StepLine] = []
        for form in sorted((form for form in present if form.is_series), key=_is_a_scripts):
            has_loss = any(line.kind == TrackKind.TRAIN and (line.loss is not None or line.broken) for line in lines)
            if not (_is_a_scripts(form) and (has_loss or self.log.has_a_frameworks_loss)):
                lines += self._pick(block, form, bars, skips)
        for form in (form for form in present if form.is_series and form.spelling.kind == TrackKind.SERVE):
            lines += self._last_reports(block, form, lines)
        steps = {line.start: line for line in lines}
        found: list[StepLine | Interruption] = [*lines, *others]
        found.sort(key=lambda item: item.start)
        for item, number in zip(found, _numbers(block, [item.start for item in found]), strict=True):
            if isinstance(item, StepLine):
                self.log.add(item, number)
            elif item.mark.kind != SKIP:
                self._interrupt(item)
            elif "skipped" not in (steps[item.start].values if item.start in steps else ()):
                self.log.skip(1, Point(number, steps[item.start].step if item.start in steps else None))
        self._note_any_bar(block, bars)
        series = [form for form in present if form.is_series and not _is_a_scripts(form)]
        is_alone = [form.spelling.kind for form in series] == [TrackKind.TRAIN]
        self._only_series = self._formats.all.index(series[0]) if is_alone else None

    def take_by_end(self, end: bytes, next_number: int) -> bool:
        """Deep in a long console, a block whose last step is like those before it gives that step alone.

        Say whether it did. Only a framework's line with its own time shows that nothing has changed.
        """
        form = None if self._only_series is None else self._formats.all[self._only_series]
        if form is None or self._efforts[form.anchor].blocks < WHOLE_BLOCKS:
            return False
        line = self._last_whole_line(end, form)
        if not (line and line.seconds and line.step) or (track := self.log.open.get(line.stream)) is None:
            return False
        if track.is_restarted_by(line) or has_risen(track.points, line):
            return False
        self._blocks += 1
        self._efforts[form.anchor].begin_a_block()
        self.log.add(line, next_number - count_lines(end, line.start, len(end)))
        return True

    def _last_whole_line(self, end: bytes, form: LineFormat) -> StepLine | None:
        span = next(spans_before(end, form.anchor, len(end) - _END, len(end)), None)
        return self._read(end, form, [], span) if span and span[0] > 0 and span[1] < len(end) else None

    def _present(self, block: ScannedBlock) -> list[LineFormat]:
        """Deep in a long console, a block in which nothing else happened and that ends in steps is known by its end."""
        self._blocks += 1
        if self._blocks > WHOLE_BLOCKS and block.next_number and not block.hits:
            present = self._formats.present(block.window[max(block.stop - _END, 0) : block.stop])
            if series := [form for form in present if form.is_series]:
                return series
        return self._formats.present(block.window)

    def _is_a_copy(self, block: ScannedBlock, present: list[LineFormat]) -> bool:
        """Each rank may print the same steps to a file of its own."""
        if self.siblings is None:
            return False
        forms = [form for form in present if form.is_series]
        spans = (
            (form, span) for form in forms for span in islice(spans_before(block.window, form.anchor, 0, block.stop), 1)
        )
        lasts = [line for form, span in spans if (line := self._read(block.window, form, [], span))]
        return any(line.step is not None for line in lasts) and self.siblings.has_seen(lasts)

    def _pick(self, block: ScannedBlock, form: LineFormat, bars: list[LineFormat], wanted: list[int]) -> list[StepLine]:
        read = partial(self._read, block.window, form, bars)
        lines = LinePicker(block, form, form.anchor, read).choose(self._efforts[form.anchor], wanted)
        if form not in bars or len({line.stream for line in lines}) < 2:
            return lines
        # Evaluations draw far more lines than the training's bar, which is the one that has run longest.
        longest = max(lines, key=lambda line: line.values.get("elapsed", 0))
        anchor = f"/{longest.values.get('total')} [".encode()
        own = LinePicker(block, form, anchor, read).choose(self._efforts[b"/"], [])
        return list({line.start: line for line in (*lines, *own)}.values())

    def _last_reports(self, block: ScannedBlock, form: LineFormat, picked: list[StepLine]) -> list[StepLine]:
        """Each engine's reports that were not picked, back to the last in which it served or was idle.

        An engine that runs out of work falls silent while others go on, so a sample may end at its old queue.
        """
        engines = {stream for stream, track in self.log.open.items() if track.kind == TrackKind.SERVE}
        engines |= {line.stream for line in picked if line.kind == TrackKind.SERVE}
        left, known, reports = dict.fromkeys(engines, _LAST_REPORTS), {line.start for line in picked}, []
        for start, end in spans_before(block.window, form.anchor, block.begin, block.stop):
            if not left:
                break
            engine = engine_stream(self._text(block.window[start:end]))
            if engine in left and (report := self._read(block.window, form, [], (start, end))):
                reports.append(report)
                left[engine] -= 1
                if not (left[engine] and _is_unserved(report)):
                    del left[engine]
        return [report for report in reports if report.start not in known]

    def _text(self, line: bytes) -> str:
        """Guessing each line's encoding would cost more than all else that is done with it."""
        if self._encoding is None and not line.isascii():
            self._encoding = encoding_of(line)
        return line.decode(self._encoding or "ascii", "replace")

    def _read(self, window: bytes, form: LineFormat, bars: list[LineFormat], span: Span) -> StepLine | None:
        raw = window[span[0] : span[1]]
        line = form.read(self._text(raw), span[0]) if form.fits(raw) else None
        if line is None:
            return None
        stamp = self._stamp(line.text)
        line.time = stamp and stamp.time
        if line.kind == TrackKind.TRAIN and not form.has("step"):
            line.step = self._step_of_bar(window, form, bars, span)
        return line

    def _step_of_bar(self, window: bytes, form: LineFormat, bars: list[LineFormat], span: Span) -> int | None:
        """The Trainer prints no step with its loss. Losses that come in a burst were held in a buffer."""
        own = window.find(form.anchor, *span)
        reach = max(own - _BAR_REACH, 0)
        if window.find(form.anchor, span[1], span[1] + len(form.anchor) + 3) >= 0:
            return None
        for bar in bars:
            for start, end in islice(spans_before(window, bar.anchor, reach, own), 1):
                line = bar.read(self._text(window[start:end]), start)
                if line and window.find(form.anchor, start, own) < 0:
                    return line.step
        return None

    def _marked(self, block: ScannedBlock, form: LineFormat) -> Iterator[Interruption]:
        window, begin, stop = block.window, block.begin, block.stop
        spans = {
            *islice(spans_after(window, form.anchor, begin, stop), _MOST_MARKS),
            *islice(spans_before(window, form.anchor, begin, stop), 2),
        }
        for start, end in spans:
            text = self._text(window[start:end])
            if form.fits(window[start:end]) and (mark := read_mark(form.spelling, text)):
                yield Interruption(start, text.strip(), mark)

    def _interrupt(self, found: Interruption) -> None:
        topic, kind, status = found.mark.topic, found.mark.kind, found.mark.values.get("status")
        if topic == Topic.LAUNCH or kind == _RESUME:
            self.log.restart()
        elif kind == _PAUSE:
            self.log.paused = True
        elif topic == Topic.DONE and kind in FINISHES:
            self.log.end(StepsEnd.FINISHED, found.text)
        elif topic == Topic.STOP:
            self.log.end(StepsEnd.STOPPED, found.text)
        elif topic == Topic.EXIT and kind in (ExitKind.STATUS, ExitKind.SUMMARY) and status:
            self.log.end(StepsEnd.STOPPED if status in ASKED_TO_STOP else StepsEnd.FAILED, found.text)

    def _note_any_bar(self, block: ScannedBlock, bars: list[LineFormat]) -> None:
        """An evaluation's bar is no step, but while it moves the job has not stalled."""
        for bar in bars:
            for start, end in islice(spans_before(block.window, bar.anchor, block.begin, block.stop), 1):
                if not bar.read(self._text(block.window[start:end]), start):
                    self.log.advances += 1


def _is_a_scripts(form: LineFormat) -> bool:
    return form.spelling.kind == TrackKind.SCRIPT


def _is_unserved(report: StepLine) -> bool:
    has_served = report.values.get("throughput") or report.values.get("prompt_throughput")
    return not has_served and bool(report.values.get("running") or report.values.get("waiting"))
