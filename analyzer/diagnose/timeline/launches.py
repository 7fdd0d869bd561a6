"""A console that was appended to holds several launches. Part them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import zip_longest

from msgspec import Struct, field

from analyzer.knowledge import limits
from analyzer.model.facts import FINISHES, Event, Exit, ExitKind, Form, Sign, SignKind, Span

Item = Event | Exit | Sign
STEPS = (SignKind.TRAIN, SignKind.SERVE)
# Peers may each print one more step after a rank has died.
ENOUGH_STEPS = 3
# The lines of a summary that follow its last exit status, and the last words of the launcher itself.
_AFTER_SUMMARY = 5


class Launch(Struct, eq=False):
    """One start of a program, from one file. `number` counts them."""

    file: str
    number: int = 0
    events: list[Event] = field(default_factory=list)
    exits: list[Exit] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    start: datetime | None = None
    end: datetime | None = None

    @property
    def last_step(self) -> datetime | None:
        return max((sign.line.time for sign in self.signs if sign.kind in STEPS and sign.line.time), default=None)


def is_failure(exit: Exit) -> bool:
    return exit.kind == ExitKind.ENDED or (bool(exit.status) and not exit.stopped)


def split(file: str, items: Sequence[Item], span: Span | None, restarts: Sequence[datetime] = ()) -> list[Launch]:
    """`restarts` are the moments at which the node's plogs show the job starting anew."""
    items = sorted(items, key=lambda item: item.line.number)
    happenings = [item for item in items if not _only_names_a_speaker(item)]
    for_all = [*_announced(happenings), *_by_plogs(happenings, restarts)]
    by_label: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        by_label[item.label].append(item)
    parts: dict[int, list[Item]] = defaultdict(list)
    for own in by_label.values():
        bounds = _distinct([*for_all, *_after_exits(own), *_after_summaries(own)], own, for_all)
        for item in own:
            parts[bisect_left(bounds, item.line.number + 1)].append(item)
    launches = [_launch(file, number, parts[index]) for number, index in enumerate(sorted(parts))] or [Launch(file)]
    _date(launches, span)
    return launches


def _only_names_a_speaker(item: Item) -> bool:
    return isinstance(item, Sign) and item.kind == SignKind.OUTPUT and not item.count


def _distinct(bounds: list[int], own: list[Item], for_all: list[int]) -> list[int]:
    """A launcher's end and the next one's start are one boundary."""
    numbers = [item.line.number for item in own if not (isinstance(item, Sign) and item.kind not in STEPS)]
    ordered = sorted(set(bounds))
    return [
        bound
        for bound, following in zip_longest(ordered, ordered[1:])
        if bound in for_all or following is None or bisect_left(numbers, bound) < bisect_left(numbers, following)
    ]


def _launch(file: str, number: int, items: list[Item]) -> Launch:
    items = sorted(items, key=lambda item: item.line.number)
    times = [item.line.time for item in items if item.line.time]
    times += [item.last.time for item in items if isinstance(item, Event) and item.last and item.last.time]
    return Launch(
        file,
        number,
        events=[item for item in items if isinstance(item, Event)],
        exits=[item for item in items if isinstance(item, Exit)],
        signs=[item for item in items if isinstance(item, Sign)],
        start=min(times, default=None),
        end=max(times, default=None),
    )


def _date(launches: list[Launch], span: Span | None) -> None:
    """Later in the file is later in time, so a launch with no time of its own has that of the one before."""
    if span:
        launches[0].start = min(filter(None, (launches[0].start, span.first.time)), default=None)
        launches[-1].end = max(filter(None, (launches[-1].end, span.last.time)), default=None)
    moment = None
    for launch in launches:
        launch.start = max(filter(None, (launch.start, moment)), default=launch.end)
        moment = launch.end = max(filter(None, (launch.end, launch.start)), default=None)


def _has_died(item: Item) -> bool:
    if isinstance(item, Exit):
        return is_failure(item) or item.kind == ExitKind.RAISED
    return isinstance(item, Event) and item.form == Form.UNCAUGHT


def _announced(items: list[Item]) -> Iterator[int]:
    """A start counts once its label has run or died, since each node announces the same launch for itself."""
    ran: dict[str, Item] = {}
    died: dict[str, Item] = {}
    has_launcher = any(isinstance(item, Exit) and item.kind == ExitKind.STATUS for item in items)
    has_ranks = any(item.rank is not None and item.pid is None and isinstance(item, Sign) for item in items)
    for item in items:
        kind = item.kind if isinstance(item, Sign) else None
        if kind in (SignKind.LAUNCH, SignKind.REPEAT):
            earlier = ran if kind == SignKind.LAUNCH else died
            before = earlier.get(item.label) or (None if item.label else next(iter(earlier.values()), None))
            # Under a launcher, a rank that starts late prints its first line after another has died.
            may_be_late = kind == SignKind.REPEAT and (has_launcher or has_ranks) and not isinstance(before, Exit)
            if before and not may_be_late and not _is_earlier(item, before):
                ran, died = {}, {}
                yield item.line.number
        elif _has_died(item):
            ran[item.label] = item
            if not has_launcher or not isinstance(item, Exit) or item.kind != ExitKind.RAISED:
                died[item.label] = item
        elif kind in (*STEPS, SignKind.STOP, *FINISHES):
            ran[item.label] = item


def _is_earlier(item: Item, other: Item) -> bool:
    return bool(item.line.time and other.line.time and item.line.time < other.line.time - limits.SAME_MOMENT)


def _by_plogs(items: list[Item], restarts: Sequence[datetime]) -> Iterator[int]:
    for restart in restarts:
        times = ((item, item.line.time) for item in items)
        first = next((item for item, time in times if time and time >= restart), None)
        if first and first is not items[0]:
            yield first.line.number


def _after_exits(items: list[Item]) -> Iterator[int]:
    """torchrun starts its ranks again without a word, and prints its summary only when it gives up."""
    failed = [
        index
        for index, item in enumerate(items)
        if isinstance(item, Exit) and item.kind == ExitKind.STATUS and is_failure(item) and item.logic_card is not None
    ]
    for index, following, beyond in zip_longest(failed, failed[1:], failed[2:]):
        between = items[index + 1 : following]
        summary = _summary(between)
        end = max((exit.line.number for exit in summary), default=items[index].line.number)
        steps = sum(item.count for item in between if isinstance(item, Sign) and item.kind in STEPS)
        starts_again = following is not None and _is_one_launcher(items[index], items[following]) and not summary
        later = _summary(items[following + 1 : beyond]) if following else []
        if starts_again or steps >= ENOUGH_STEPS or not _seats(summary).isdisjoint(_seats(later)):
            yield end + (_AFTER_SUMMARY if summary else 1)


def by_launch(exits: Sequence[Exit]) -> list[list[Exit]]:
    """A rank ends once in each launch, so a summary that tells of it again is of the next."""
    parts: list[list[Exit]] = [[]]
    ended: set[int] = set()
    for exit in exits:
        if exit.kind == ExitKind.SUMMARY and exit.rank is not None:
            if exit.rank in ended:
                parts.append([])
                ended = set()
            ended.add(exit.rank)
        parts[-1].append(exit)
    return parts


def _after_summaries(items: list[Item]) -> Iterator[int]:
    for part in by_launch(_summary(items))[:-1]:
        yield part[-1].line.number + _AFTER_SUMMARY


def _is_one_launcher(first: Item, second: Item) -> bool:
    return isinstance(first, Exit) and isinstance(second, Exit) and first.launcher == second.launcher


def _summary(items: list[Item]) -> list[Exit]:
    return [item for item in items if isinstance(item, Exit) and item.kind == ExitKind.SUMMARY]


def _seats(summary: list[Exit]) -> set[tuple[str | None, int]]:
    """A launcher is known by its host and its first rank."""
    return {(e.host, e.rank - e.logic_card) for e in summary if e.rank is not None and e.logic_card is not None}
