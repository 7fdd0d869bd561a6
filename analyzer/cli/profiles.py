"""The commands on profiler data: profile, and msprof-analyze's cluster."""

import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from analyzer.cli.options import AsJson, FailOnFault, Jobs, Lang, Verbose, language
from analyzer.cli.showing import Display, show
from analyzer.errors import InvalidInput

if TYPE_CHECKING:
    from analyzer.profile.digest import ProfileSelection

_EVERY_STEP = -1
_RANKS = re.compile(r"([0-9]{1,6})(?:-([0-9]{1,6}))?")


class Mode(StrEnum):
    ALL = "all"
    COMMUNICATION_TIME = "communication_time"
    COMMUNICATION_MATRIX = "communication_matrix"
    SLOW_RANK = "slow_rank"
    FREE_ANALYSIS = "free_analysis"


class Export(StrEnum):
    DB = "db"
    TEXT = "text"


Folder = Annotated[Path, typer.Option("-d", "--profiling_path", metavar="DIR", help="The ranks' profiler folders.")]
Output = Annotated[Path | None, typer.Option("-o", "--output_path", metavar="DIR", help="By default -d.")]
Top = Annotated[int, typer.Option("--top_num", min=1, help="Idle periods for each rank in free_analysis.")]
ExportType = Annotated[Export, typer.Option("--export_type", help="The form of -m's files.")]
RankList = Annotated[str, typer.Option("--rank_list", metavar="RANKS", help="Only these ranks, such as 0,1,4-7.")]
StepId = Annotated[int, typer.Option("--step_id", metavar="N", show_default=False, help="Only this step.")]
Force = Annotated[bool, typer.Option("--force", help="Changes nothing: no file is refused for its owner or size.")]


def profile(
    folder: Folder,
    output: Output = None,
    against: Annotated[
        Path | None, typer.Option(metavar="OTHER", help="Say what changed since this other profile.")
    ] = None,
    mode: Annotated[Mode | None, typer.Option("-m", "--mode", help="Write msprof-analyze's files instead.")] = None,
    top: Top = 10,
    export: ExportType = Export.DB,
    rank_list: RankList = "all",
    step: StepId = _EVERY_STEP,
    force: Force = False,
    jobs: Jobs = None,
    lang: Lang = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
    fail_on_fault: FailOnFault = False,
) -> None:
    """Say where a step's time goes, from profiler data."""
    if mode and against:
        raise InvalidInput("--against compares two profiles in the report, and -m writes no report. Leave out one.")
    if mode:
        cluster(folder, output, mode, top, export, rank_list, step, force, jobs, lang)
        return
    from analyzer.pipeline import commands, profiles

    folder, against = _folder(folder), against and _folder(against)
    output, selection = output or folder, _selection(rank_list, step, 10)
    commands.prepare(output)
    diagnosis = commands.report(profiles.diagnose(folder, selection, against, jobs), output, language(lang))
    raise typer.Exit(show(diagnosis, output, Display(language(lang), verbose, as_json, fail_on_fault)))


def cluster(
    folder: Folder,
    output: Output = None,
    mode: Annotated[Mode, typer.Option("-m", "--mode", help="The analysis; all is for MindStudio Insight.")] = Mode.ALL,
    top: Top = 10,
    export: ExportType = Export.DB,
    rank_list: RankList = "all",
    step: StepId = _EVERY_STEP,
    force: Force = False,
    jobs: Jobs = None,
    lang: Lang = None,
    parallel_mode: Annotated[str, typer.Option("--parallel_mode", hidden=True)] = "concurrent",
) -> None:
    """Write msprof-analyze's tables for a cluster's profiler data."""
    from analyzer.base.text import printable
    from analyzer.pipeline import commands, profiles
    from analyzer.profile.digest import read_cluster

    folder, selection = _folder(folder), _selection(rank_list, step, top)
    commands.prepare(output := output or folder)
    read = read_cluster(folder, selection, jobs)
    written = profiles.export(read, mode, selection.step, output, export == Export.TEXT)
    for problem in read.problems:
        print(printable(problem.pick(language(lang))), file=sys.stderr)
    print(printable("\n".join(f"Wrote {path}" for path in written)))


def _folder(path: Path) -> Path:
    from analyzer.pipeline import commands

    commands.must_exist(path := path.expanduser())
    if not path.is_dir():
        raise InvalidInput(f"{path} is a file. Give the folder that holds the profile, unpacked.")
    return path


def _selection(rank_list: str, step: int, top: int) -> "ProfileSelection":
    from analyzer.profile.digest import ProfileSelection

    return ProfileSelection(_ranks(rank_list), None if step == _EVERY_STEP else step, top)


def _ranks(text: str) -> set[int] | None:
    if text.strip().lower() == "all":
        return None
    parts = [_RANKS.fullmatch(part) for part in re.split(r"[,，\s]+", text) if part]
    spans = [range(int(part[1]), int(part[2] or part[1]) + 1) if part else range(0) for part in parts]
    if not spans or not all(spans):
        raise InvalidInput(f"--rank_list {text}: not a list of ranks. Write all, 3, or 0,1,4-7.")
    return {rank for span in spans for rank in span}


def with_command(arguments: list[str]) -> list[str]:
    """msprof-analyze lets its command `cluster` go unsaid."""
    flags = {argument.partition("=")[0] for argument in arguments}
    unsaid = arguments and arguments[0].startswith("-") and flags & {"-d", "--profiling_path", "-m", "--mode"}
    return ["cluster", *arguments] if unsaid else arguments
