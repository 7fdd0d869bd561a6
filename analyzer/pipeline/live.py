"""The diagnosis's own readers and rules, applied to one look at a job that still runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from analyzer.base.secrets import hide_secrets
from analyzer.clean.matcher import Matcher, matcher_for
from analyzer.clean.node import read_log
from analyzer.clean.readers import checks
from analyzer.clean.readers.reading import Findings
from analyzer.diagnose.cards import Trouble, judge, known
from analyzer.evidence.checks import AFTER, CheckFile
from analyzer.evidence.live import CardFault, CardReview, Milestone, MilestoneKind
from analyzer.find.logs import LogFile
from analyzer.knowledge.catalogue import load_catalogue
from analyzer.model.facts import FINISHES, ExitKind, Form, Line, SignKind
from analyzer.model.readings import Answer, CardReadings, CheckReadings, Condition
from analyzer.model.settings import Settings
from analyzer.model.source import Source
from analyzer.report.words import telling_line
from analyzer.vendor.stored import load_settings

_QUOTED = 200
_NEEDED: dict[Condition, Callable[[CardReadings], list[Answer[Any] | None]]] = {
    Condition.LINK_DOWN: lambda card: [port.up for port in card.ports],
    Condition.UNHEALTHY: lambda card: [card.health],
    Condition.UNCORRECTABLE: lambda card: [card.uncorrectable],
}
_OF_SIGNS = {
    SignKind.LAUNCH: MilestoneKind.LAUNCHED,
    SignKind.STOP: MilestoneKind.STOPPED,
    **dict.fromkeys((SignKind.TRAIN, SignKind.SERVE, SignKind.READY), MilestoneKind.WORKED),
    **dict.fromkeys(FINISHES, MilestoneKind.FINISHED),
}


class LiveJudge:
    """Judges a node's replies and a console's new lines, as a diagnosis would."""

    def __init__(self, catalogues: Iterable[str | PathLike[str]] = ()) -> None:
        self._catalogues = [Path(path) for path in catalogues]

    @cached_property
    def _settings(self) -> Settings:
        return load_settings(self._catalogues)

    @cached_property
    def _matcher(self) -> Matcher:
        return matcher_for(self._settings)

    def cards(self, check: str, expected: Iterable[int] = ()) -> CardReview:
        """`check` holds commands and replies as a check file does. The node should have the `expected` cards."""
        readings = checks.read(None, CheckFile(AFTER, check), expected)
        assert readings and readings.after
        faults = tuple(map(self._fault, judge(readings, {})))
        return CardReview(faults, _checked(readings.after), _unanswered(readings.after))

    def _fault(self, trouble: Trouble) -> CardFault:
        entry = load_catalogue(self._settings).find(trouble.alarm) if trouble.alarm else None
        return CardFault(
            trouble.condition, trouble.card, trouble.detail, entry.title if entry else None, trouble.cleared
        )

    @staticmethod
    def throttled(loads: Sequence[Mapping[str, float | None]]) -> bool:
        """Whether one card's loads in a row, with the keys of npu_smi_N_details.csv, show it running slowly."""
        import numpy as np

        from analyzer.diagnose.slowdown import rules
        from analyzer.diagnose.slowdown.series import Load

        names = ("aicore_rate", "rated_freq", "freq", "temp", "power")
        columns = (np.array([load.get(name) for load in loads], float) for name in names)
        return any(rules.throttled(Load(np.arange(len(loads), dtype=float), *columns), np.nan))

    def milestones(self, lines: bytes) -> list[Milestone]:
        """What some whole lines of a console say of the job's life, in their order. Steps alone say nothing."""
        if not self._matcher.scanner(Source.CONSOLE).hits(lines, 0, len(lines), 1, self._matcher.masked):
            return []
        found = read_log(LogFile("console", Source.CONSOLE, content=lines), self._matcher)
        in_order = sorted(_milestones(found), key=lambda pair: pair[1].number)
        return [Milestone(kind, hide_secrets(telling_line(line.text))[:_QUOTED]) for kind, line in in_order]


def _milestones(found: Findings) -> Iterator[tuple[MilestoneKind, Line]]:
    yield from ((_OF_SIGNS[sign.kind], sign.line) for sign in found.signs if sign.kind in _OF_SIGNS)
    yield from (
        (MilestoneKind.RAISED, event.last or event.line) for event in found.events if event.form == Form.UNCAUGHT
    )
    for exit in found.exits:
        if exit.kind == ExitKind.RAISED:
            yield MilestoneKind.RAISED, exit.line
        elif exit.kind == ExitKind.ENDED or (exit.kind == ExitKind.STATUS and exit.stopped):
            yield MilestoneKind.STOPPED, exit.line
        elif exit.status and not exit.stopped:
            yield MilestoneKind.FAILED, exit.line


def _present(check: CheckReadings) -> list[CardReadings]:
    listed = known(check.listed)
    return [card for card in check.cards if not listed or card.number in listed]


def _checked(check: CheckReadings) -> dict[Condition, frozenset[int | None]]:
    def having(answers_of: Callable[[CardReadings], list[Answer[Any] | None]]) -> frozenset[int | None]:
        answers = ((card.number, answers_of(card)) for card in _present(check))
        return frozenset(number for number, own in answers if own and None not in map(known, own))

    listed = known(check.listed)
    return {
        **{condition: having(answers_of) for condition, answers_of in _NEEDED.items()},
        Condition.BRIEF_OUTAGE: having(lambda card: [port.history for port in card.ports]),
        Condition.CARD_MISSING: frozenset([None, *listed] if listed else []),
        Condition.DRIVER_FAILS: frozenset([None] if known(check.driver_works) else []),
    }


def _unanswered(check: CheckReadings) -> tuple[str, ...]:
    answers = [check.listed, *(a for card in _present(check) for needed in _NEEDED.values() for a in needed(card))]
    quotes = dict.fromkeys(answer.quote for answer in answers if answer and answer.value is None)
    parts = (quote.partition("\n") for quote in quotes)
    return tuple(f"{command}: {' '.join(reply.split())[:_QUOTED] or 'no reply'}" for command, _, reply in parts)
