"""Is a run stuck, and which of its ranks differs from the rest?"""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from analyzer.diagnose.timeline.living import Held
from analyzer.diagnose.timeline.rank import Rank
from analyzer.evidence.holders import NAME, Holder
from analyzer.knowledge import limits
from analyzer.knowledge.catalogue import Catalogue
from analyzer.model.diagnosis import Evidence, Meaning, Place
from analyzer.model.facts import Form, Line
from analyzer.model.words import Value

if TYPE_CHECKING:
    from analyzer.diagnose.standstill.judging import Standstill

# Heartbeats keep a few packets moving on a card that does no work, and a sleeping process uses a few ticks.
_IDLE_PACKETS, _IDLE_TICKS = 500, 10
_STEADY_LOAD, _BUSY_LOAD = 2, 50
_STOPPED_STATES = ("D", "T", "t", "Z")


def _growth(pair: Sequence[float]) -> float | None:
    return pair[1] - pair[0] if len(pair) == 2 else None


def _uses_the_cpu(holder: Holder) -> bool:
    return (_growth(holder.cpu_ticks) or 0) > _IDLE_TICKS


_TRAITS: tuple[Callable[[Holder], object], ...] = (
    _uses_the_cpu,
    lambda holder: max(holder.aicore, default=0) > _BUSY_LOAD,
    lambda holder: holder.wchan,
)


class Hang(Value, frozen=True):
    """`live` means that the processes were seen standing still; `clear` that the odd ones stand out beyond doubt."""

    live: bool
    odd: tuple[Place, ...]
    evidence: tuple[Evidence, ...]
    clear: bool
    meaning: Meaning | None = None


def find_hang(
    ranks: Sequence[Rank], holders: Sequence[Held], standstill: "Standstill | None", catalogue: Catalogue
) -> Hang | None:
    """Stacks and positions say more than the cards' use and the logs, where they say anything."""
    hang = _without_stacks(ranks, holders, catalogue)
    if standstill is None or standstill.is_hung is False:
        return None if standstill else hang
    cards_work = any(_card_works(holder) for _, holder in holders)
    if not (hang or (standstill.is_hung and (standstill.is_proven or not cards_work))):
        return None
    is_live = standstill.is_live or bool(hang and hang.live)
    # What sets a process apart in /proc says little beside its stack.
    says_more = hang and hang.odd and (hang.clear or not standstill.groups) and not standstill.culprits
    if hang and (says_more or not standstill.meaning):
        return hang
    return Hang(
        is_live, standstill.culprits, standstill.evidence, standstill.is_clear and not cards_work, standstill.meaning
    )


def _without_stacks(ranks: Sequence[Rank], holders: Sequence[Held], catalogue: Catalogue) -> Hang | None:
    if any(_progresses(holder) for _, holder in holders):
        return None
    # A server with no requests stands as still as a hung job.
    serves = any(catalogue.is_server(holder.name) for _, holder in holders)
    reported, seen = _by_reports(ranks) or _by_consoles(ranks), _by_samples(holders, serves)
    if reported and seen:
        best = reported if reported.odd else seen
        return Hang(True, best.odd, best.evidence, best.clear)
    return reported or seen


def _by_reports(ranks: Sequence[Rank]) -> Hang | None:
    """A rank's runtime says every three minutes that it still waits for the card."""
    members = [rank for rank in ranks if rank.logged and rank.card is not None]
    last = {rank: rank.process.still_waiting[-1] for rank in members if len(rank.process.still_waiting) > 1}
    if 2 * len(last) < len(members) or not last or any(rank.process.finished for rank in members):
        return None
    if all(_is_long_after(rank.process.end, line.time) for rank, line in last.items()):
        return None
    # Each node's clock is compared with itself alone.
    by_time = sorted(last.items(), key=lambda item: item[1].time or datetime.min)
    latest = {rank.node: line.time for rank, line in by_time}
    odd = [rank for rank in members if rank not in last or _is_long_after(latest[rank.node], last[rank].time)]
    witness = next(iter(last))
    is_clear = len(odd) == 1 and not odd[0].process.partial
    return Hang(False, tuple(rank.place for rank in odd), (Evidence(witness.place, last[witness]),), is_clear)


def _by_consoles(ranks: Sequence[Rank]) -> Hang | None:
    stalls = [Evidence(rank.place, event.line) for rank in ranks for event in rank.events if event.form == Form.STALL]
    return Hang(False, (), tuple(stalls[:1]), False) if stalls else None


def _is_long_after(time: datetime | None, report: datetime | None) -> bool:
    return bool(time and report and time - report > limits.STOPPED_REPORTING)


def _progresses(holder: Holder) -> bool:
    """A process that spins may be waiting in a collective, but only the card's network can show that."""
    return _card_works(holder) or (_growth(holder.packets) is None and _uses_the_cpu(holder))


def _card_works(holder: Holder) -> bool:
    packets, load = _growth(holder.packets), abs(_growth(holder.aicore) or 0)
    return load > 0 if packets is None else packets > _IDLE_PACKETS or load > _STEADY_LOAD


def _by_samples(holders: Sequence[Held], serves: bool) -> Hang | None:
    if not any(len(holder.packets) == 2 or len(holder.aicore) == 2 for _, holder in holders):
        return None
    stopped = [held for held in holders if held[1].state in _STOPPED_STATES]
    if 0 < len(stopped) < len(holders):
        return _hang_on(stopped, is_clear=True)
    if serves:
        return None
    for trait in _TRAITS:
        usual, count = Counter(trait(holder) for _, holder in holders).most_common(1)[0]
        if len(holders) > count and 4 * count >= 3 * len(holders):
            return _hang_on([held for held in holders if trait(held[1]) != usual], is_clear=False)
    return Hang(True, (), (_evidence(*holders[0]),), False)


def _hang_on(odd: Sequence[Held], is_clear: bool) -> Hang:
    places = tuple(dict.fromkeys(Place(node, holder.card) for node, holder in odd))
    return Hang(True, places, tuple(_evidence(*held) for held in odd[:3]), is_clear and len(places) == 1)


def _evidence(node: str, holder: Holder) -> Evidence:
    text = (
        f"pid {holder.host_pid} ({holder.name}) state={holder.state} wchan={holder.wchan} "
        f"cpu_ticks={list(holder.cpu_ticks)} aicore={list(holder.aicore)} packets={list(holder.packets)}"
    )
    return Evidence(Place(node, holder.card), Line(f"environment_check/{NAME}", 0, text))
