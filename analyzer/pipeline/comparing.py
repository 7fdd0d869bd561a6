"""Two trees, archives, folders of logs or recorded incidents → what differs between them."""

import tempfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from analyzer.base.secrets import without_secrets
from analyzer.diagnose.changes.runs import compare
from analyzer.diagnose.history.incidents import chosen_run, outcome_of
from analyzer.errors import InvalidInput, TriageError
from analyzer.model.changes import Compared, Comparison
from analyzer.model.diagnosis import Diagnosis, RunSummary, State
from analyzer.model.setup import RunSetup
from analyzer.model.words import Text
from analyzer.pipeline import commands
from analyzer.pipeline.cleaning import Options
from analyzer.pipeline.history.database import transaction
from analyzer.pipeline.history.ledger import KEPT_SETUPS
from analyzer.pipeline.history.questions import Past
from analyzer.pipeline.setups import setup_of

_WITH_ITSELF = Text(
    "{name} holds no other run that went well, so its run was compared with itself. Give the logs of a good run "
    "first, or its id from `ascend-triage history`.",
    "{name} 中没有其他正常的运行，因此比较的是同一次运行。"
    "请把正常运行的日志（或 `ascend-triage history` 中的编号）写在前面。",
)


def diff(good: str, bad: str, options: Options, history: Path) -> Comparison:
    """A name is a path if that exists, else an incident's id. Nothing is written beside either."""
    recorded = {name: _from_history(name, history) for name in (good, bad) if not (name and Path(name).exists())}
    is_one_tree = not recorded and Path(good).samefile(bad)
    earlier, then = recorded.get(good) or _from_logs(good, options, _earlier_good_run if is_one_tree else _good_run)
    later, now = recorded.get(bad) or _from_logs(bad, options, chosen_run)
    found = compare(earlier, later, then, now)
    if is_one_tree and earlier == replace(later, name=good):
        found = replace(found, notes=(_WITH_ITSELF.fill(name=good), *found.notes))
    return without_secrets(found)


def _good_run(diagnosis: Diagnosis) -> RunSummary | None:
    return chosen_run(diagnosis) if diagnosis.state == State.NO_FAILURE else _earlier_good_run(diagnosis)


def _earlier_good_run(diagnosis: Diagnosis) -> RunSummary | None:
    """The last that did not fail, other than the one that `run` would diagnose. A helper's is no run of the job."""
    well = (run for run in diagnosis.runs if run.state == State.NO_FAILURE and not run.chosen)
    return max(well, key=lambda run: (run.ranks > 0, run.number), default=None)


def _from_logs(
    name: str, options: Options, choose: Callable[[Diagnosis], RunSummary | None]
) -> tuple[Compared, RunSetup]:
    question = commands.Question(performance=False)
    with tempfile.TemporaryDirectory() as scratch, commands.unpacked([Path(name)], Path(scratch)) as (_, nodes, cut):
        examined = commands.examine(nodes, Path(scratch), options, question)
        if not any(node.has_logs for node in examined.diagnosis.nodes):
            reasons = (cut, *(reason for node in examined.facts for reason in (node.failure, *node.unread)))
            reason = next(filter(None, reasons), "it is empty")
            raise TriageError(f"{name}: no log found ({reason}). Give a tree, a folder or an archive of logs.")
        if (wanted := choose(examined.diagnosis)) and not wanted.chosen:
            examined = commands.examine(nodes, Path(scratch), options, replace(question, job=wanted.number))
        setup = setup_of(examined, options, unread=[cut] if cut else [])
    run = chosen_run(examined.diagnosis)
    return _compared(name, outcome_of(examined.diagnosis), run.end if run else None, setup), setup


def _from_history(name: str, history: Path) -> tuple[Compared, RunSetup]:
    with transaction(history, writes=False) as database:
        past = Past(database)
        if (number := past.number_of(name)) is None:
            raise InvalidInput(
                f"{name} does not exist, and is no incident in {history}. "
                "Check the path, or find the id with `ascend-triage history`."
            )
        incident, setup = past.incident(number), past.setup_of(number)
    if setup is None:
        raise TriageError(
            f"{name}: the history keeps the details only of the last {KEPT_SETUPS} runs, and has none of this "
            f"incident. Give its tree instead, which was {incident.tree}."
        )
    return _compared(name, incident.state, incident.time.astimezone().replace(tzinfo=None), setup), setup


def _compared(name: str, state: str, time: datetime | None, setup: RunSetup) -> Compared:
    return Compared(name, state, time, tuple(setup.nodes), setup.step_seconds, setup.recent_seconds)
