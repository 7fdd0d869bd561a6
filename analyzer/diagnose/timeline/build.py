"""The first step: all nodes' facts → every run that they hold, and how each one stands."""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import filterfalse
from typing import TYPE_CHECKING

from msgspec.structs import replace

from analyzer.diagnose.timeline import clocks
from analyzer.diagnose.timeline.clocks import Clocks
from analyzer.diagnose.timeline.excuses import SURVIVED
from analyzer.diagnose.timeline.hang import Hang, find_hang
from analyzer.diagnose.timeline.living import Share, shares
from analyzer.diagnose.timeline.owners import with_owners
from analyzer.diagnose.timeline.rank import Rank
from analyzer.diagnose.timeline.ranks import NodeRanks, forget_errors
from analyzer.diagnose.timeline.runs import Run, separate
from analyzer.knowledge import limits
from analyzer.knowledge.catalogue import UNRECOGNISED, Catalogue
from analyzer.model.diagnosis import State
from analyzer.model.facts import FINISHES, Form, NodeFacts, Wait, WaitKind
from analyzer.model.fault import HARMLESS_ROLES
from analyzer.model.words import Value

if TYPE_CHECKING:
    from analyzer.diagnose.standstill.judging import Standstill


class Timeline(Value, frozen=True):
    nodes: dict[str, NodeFacts]
    parts: list[NodeRanks]
    clocks: Clocks
    runs: list[Run]
    hangs: dict[Run, Hang]
    failed: set[Run]
    standstills: dict[Run, "Standstill"]

    def state_of(self, run: Run | None) -> State:
        if run in self.failed:
            return State.FAILED
        return State.HUNG if run in self.hangs else State.NO_FAILURE


def build(nodes: Sequence[NodeFacts], catalogue: Catalogue) -> Timeline:
    nodes = with_owners(nodes, catalogue.sources)
    near = _latest_date(nodes)
    parts = [NodeRanks(node, catalogue, near) for node in nodes]
    measured = clocks.measured(nodes)
    runs = separate([rank for part in parts for rank in part.ranks], measured)
    _excuse_what_steps_outlived(runs, catalogue)
    for run in runs:
        _excuse_what_peers_outlived(run, catalogue)
    hangs, standstills = _find_hangs(runs, nodes, catalogue)
    failed = {run for run in runs if any(_has_failed(rank, run in hangs, catalogue) for rank in run.ranks)}
    return Timeline({node.name: node for node in nodes}, parts, measured, runs, hangs, failed, standstills)


def _excuse_what_steps_outlived(runs: list[Run], catalogue: Catalogue) -> None:
    """A job that still steps has outlived its plogs' errors, unless the console may be a neighbouring job's."""
    for run in runs:
        steps = [(node, step) for (node, _), launch in run.launches.items() if (step := launch.last_step)]
        others = (other for other in runs if other is not run and other.seats)
        if not steps or any(not (other.end and run.start and other.end < run.start) for other in others):
            continue
        _forget_notices(run, _before(max(step for _, step in steps)))
        if any(rank.process.waits for rank in run.ranks):
            continue
        for node, step in steps:
            for rank in run.ranks:
                if rank.node == node and rank.process.errors:
                    forget_errors(rank, catalogue, _before(step))


def _forget_notices(run: Run, was_outlived: Callable[[datetime], bool]) -> None:
    """The heartbeat calls a rank stuck that only saves a checkpoint."""

    def has_passed(wait: Wait) -> bool:
        return wait.kind == WaitKind.HEARTBEAT_NOTICE and bool(wait.line.time and was_outlived(wait.line.time))

    for rank in run.ranks:
        if any(map(has_passed, rank.process.waits)):
            rank.process = replace(rank.process, waits=tuple(filterfalse(has_passed, rank.process.waits)))


def _excuse_what_peers_outlived(run: Run, catalogue: Catalogue) -> None:
    """Often one rank alone prints the steps. If the job finished and no launcher complains, every rank lived."""
    launches = run.launches.items()
    finished_on = {node for (node, _), launch in launches if any(sign.kind in FINISHES for sign in launch.signs)}
    if not finished_on or any(rank.exits or rank.process.waits for rank in run.ranks):
        return
    for rank in run.ranks:
        # Beside the console that finished, a nameless speaker may be any other program.
        if not (rank.is_anonymous and rank.node in finished_on):
            caught = [event for event in rank.events if event.form in (Form.HANDLED, Form.WARNED)]
            rank.excuse([event for event in caught if not catalogue.get(event.code).is_hardware], SURVIVED)


def _before(step: datetime) -> Callable[[datetime], bool]:
    return lambda time: time + limits.OUTLIVED < step


def _has_failed(rank: Rank, hangs: bool, catalogue: Catalogue) -> bool:
    process = rank.process
    if rank.kills or rank.failed_exits:
        return True
    # The heartbeat also loses a rank that ended cleanly, and finds one stuck in a job that only hangs.
    notices_tell = not (process.finished or hangs)
    if any(wait.kind != WaitKind.HEARTBEAT_NOTICE or notices_tell for wait in process.waits):
        return True
    known = [code for error in process.errors for code in error.codes]
    errors = (event for event in rank.events if event.form != Form.STALL)
    known += [event.code for event in errors if event.code != UNRECOGNISED or event.form]
    faults = map(catalogue.get, known)
    # A check that finds a card's results wrong only warns, and the job goes on.
    fatal = (fault for fault in faults if not (fault.is_hardware and fault.any_level and not rank.process.errors))
    return any(fault.role not in HARMLESS_ROLES for fault in fatal) or bool(telling_errors(rank))


def telling_errors(rank: Rank) -> list[datetime | None]:
    """The times of errors that no entry knows and that the process did not visibly outlive."""
    process = rank.process
    if process.finished or not process.errors:
        return []
    joined = max(filter(None, (seat.joined for seat in process.members)), default=None)
    times = (error.line.time for error in process.errors if not error.codes)
    return [time for time in times if not (time and joined and time < joined)]


def _find_hangs(
    runs: list[Run], nodes: Sequence[NodeFacts], catalogue: Catalogue
) -> tuple[dict[Run, Hang], dict[Run, "Standstill"]]:
    found = shares(runs, nodes)
    looked_at = [(run, share) for run, share in found.items() if share.stacks or share.positions]
    looked_at += [(run, Share()) for run in runs if run not in dict(looked_at) and _has_entry_logs(run)]
    standstills = {}
    if looked_at:
        from analyzer.diagnose.standstill.judging import judge

        judged = ((run, judge(share.of(nodes), run.ranks, catalogue)) for run, share in looked_at)
        standstills = {run: standstill for run, standstill in judged if standstill}
    hangs = (
        (run, find_hang(run.ranks, found.get(run, Share()).holders, standstills.get(run), catalogue)) for run in runs
    )
    return {run: hang for run, hang in hangs if hang}, standstills


def _has_entry_logs(run: Run) -> bool:
    return any(rank.process.calls for rank in run.ranks)


def _latest_date(nodes: Sequence[NodeFacts]) -> datetime | None:
    """A date with a year in it, near which to put the dates that lack one."""
    starts = [process.start for node in nodes for process in node.processes if process.start]
    lines = [span.last for node in nodes for span in node.spans]
    if not starts:
        lines += [exit.line for node in nodes for exit in node.exits]
        lines += [event.line for node in nodes for event in node.events]
    return max([*starts, *(line.time for line in lines if line.time and not line.yearless)], default=None)
