"""Print a result, and give the exit code that goes with it."""

import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from analyzer.model.diagnosis import Diagnosis
    from analyzer.model.links import Ping

PARTLY_DONE, FAULT_FOUND = 3, 4


class Display(NamedTuple):
    language: str
    verbose: bool = False
    as_json: bool = False
    fail_on_fault: bool = False


def warn(message: str) -> None:
    from analyzer.base.text import printable

    print(printable(f"Warning: {message}"), file=sys.stderr)


def show(diagnosis: "Diagnosis", output: Path, display: Display) -> int:
    from analyzer.evidence.manifest import RESULTS
    from analyzer.pipeline.commands import PAGE, REPORT

    if display.as_json:
        sys.stdout.flush()
        sys.stdout.buffer.write((output / RESULTS / REPORT).read_bytes())
    else:
        from analyzer.report.terminal import Terminal

        Terminal(display.language).diagnosis(diagnosis, display.verbose, str(output / RESULTS / PAGE))
    if display.fail_on_fault and diagnosis.found_fault:
        return FAULT_FOUND
    return PARTLY_DONE if any(node.failure for node in diagnosis.nodes) else 0


class Judging(NamedTuple):
    """How the collector's tree is to be diagnosed."""

    display: Display
    catalogues: Sequence[Path] = ()
    since: datetime | None = None
    history: Path | None = None
    stall: float | None = None

    def check(self) -> None:
        """A wrong catalogue is refused before any node is reached."""
        if self.catalogues:
            from analyzer.vendor.stored import load_settings

            load_settings(self.catalogues, warn)


def diagnose_collected(
    tree: Path, nodes: Sequence[str], judging: Judging, follow_up: "Callable[[Sequence[Ping]], bool] | None" = None
) -> int:
    """Only the named nodes, so that a folder which an earlier job left in the tree is not mixed in."""
    from analyzer.pipeline import commands
    from analyzer.pipeline.cleaning import Options
    from analyzer.vendor.stored import load_settings

    question = commands.Question(
        since=judging.since,
        language=judging.display.language,
        only=frozenset(nodes),
        history=judging.history,
        stall=judging.stall,
        follow_up=follow_up,
    )
    options = Options(load_settings(judging.catalogues), performance=True)
    return show(commands.run([tree], tree, options, question), tree, judging.display)


def probes_for(tree: Path, nodes: Sequence[str]) -> "Sequence[Ping]":
    from analyzer.pipeline import gate

    return gate.probes(tree, nodes)


def assess_readiness(tree: Path, nodes: Sequence[str], display: Display, history: Path | None = None) -> int:
    from analyzer.pipeline import gate
    from analyzer.report.terminal import Terminal

    results, as_json = gate.judge(tree, nodes, history, display.language)
    if display.as_json:
        sys.stdout.buffer.write(as_json)
    else:
        Terminal(display.language).readiness(results)
    return FAULT_FOUND if display.fail_on_fault and not all(result.passed for result in results) else 0
