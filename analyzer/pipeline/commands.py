"""Clean, then diagnose, then write the reports."""

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from importlib import import_module
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from analyzer.base import archives, files
from analyzer.base.secrets import without_secrets
from analyzer.clean.matcher import matcher_for
from analyzer.errors import InvalidInput, TriageError
from analyzer.evidence.manifest import CLEANED, RESULTS
from analyzer.find.logs import NodeInput
from analyzer.find.nodes import POD_PARTS, find_nodes, nodes_among
from analyzer.knowledge.catalogue import load_catalogue
from analyzer.model.diagnosis import Diagnosis
from analyzer.model.links import Ping
from analyzer.model.settings import Settings
from analyzer.model.source import Source
from analyzer.model.words import Text
from analyzer.pipeline import profiles
from analyzer.pipeline.cleaning import Examined, Options, clean_nodes
from analyzer.vendor import cleaned, super_pod

REPORT, PAGE = "diag_report.json", "report.html"


class Question(Struct, frozen=True):
    """`performance` of None judges the samples if there are any. `run` records its answer in the file `history`."""

    job: int | str | None = None
    since: datetime | None = None
    until: datetime | None = None
    performance: bool | None = None
    super_pod: bool = False
    language: str = "en"
    only: frozenset[str] | None = None
    history: Path | None = None
    stall: float | None = None
    # Has the cards ping each other, and says whether the tree then holds more.
    follow_up: Callable[[Sequence[Ping]], bool] | None = None


def must_exist(*paths: Path) -> None:
    for path in paths:
        if not path.exists():
            raise InvalidInput(f"{path} does not exist. Check the path.")


def prepare(output: Path) -> Path:
    try:
        files.make_folder(output)
        tempfile.TemporaryFile(dir=output).close()
    except OSError as error:
        raise TriageError(f"{output} cannot be written ({error.strerror}). Choose another folder with -o.") from None
    return output.resolve()


def parse(node: NodeInput, output: Path, options: Options) -> Sequence[str]:
    """Clean one node into `output`, and give the files that were not read."""
    must_exist(*(path for _, path in node.paths))
    clean_nodes([(node, prepare(output))], options)
    facts = cleaned.read(node.name, output, matcher_for(options.settings))[0]
    if not facts.sources:
        reason = facts.failure or "; ".join(facts.unread[:3]) or "it is empty"
        raise TriageError(f"{node.paths[0][1]}: no log found ({reason}). Give the folder that holds one node's logs.")
    return facts.unread


def diag(root: Path, output: Path, options: Options, question: Question) -> Diagnosis:
    must_exist(root)
    if question.super_pod:
        parts = [part for part in POD_PARTS if (root / part).is_dir()]
        folders = {f"{part}/{name}": path for part in parts for name, path in cleaned.find(root / part).items()}
    else:
        folders = cleaned.find(root) if root.is_dir() else {}
    if not folders:
        expected = "host/, bmc/ and lcne/, each with cleaned folders" if question.super_pod else "what `parse` wrote"
        raise TriageError(
            f"{root}: no cleaned folder found. Give the folder that holds {expected}, or use `run` on raw logs."
        )
    results = prepare(output / RESULTS)
    return _publish(_diagnose(folders, results, options, question).diagnosis, results, question.language)


def run(paths: Sequence[Path], output: Path, options: Options, question: Question) -> Diagnosis:
    """One path may be a whole cluster, also in an archive; several paths are nodes' folders, or one node's files."""
    must_exist(*paths)
    results = prepare(output / RESULTS)
    with unpacked(paths, results) as (root, found, problem):
        nodes = [node for node in found if question.only is None or node.name in question.only]
        examined = examine(nodes, results, options, question)
        if question.follow_up and question.follow_up(examined.diagnosis.links.questions):
            examined = examine(nodes, results, options, question)
        diagnosis = profiles.joined(examined.diagnosis, root, options)
        diagnosis = _with_evidence(_noted(diagnosis, f"{paths[0]}: {problem}") if problem else diagnosis, paths[0])
        if question.history:
            from analyzer.pipeline.history.recording import remembered

            diagnosis = remembered(examined._replace(diagnosis=diagnosis), output, options, question.history)
    return _publish(diagnosis, results, question.language)


@contextmanager
def unpacked(paths: Sequence[Path], scratch: Path) -> Iterator[tuple[Path, list[NodeInput], str]]:
    """Give the folder that holds the nodes, the nodes, and why an archive came out only in part."""
    with ExitStack() as stack:
        root, problem = paths[0].resolve(), ""
        if len(paths) == 1 and root.is_file() and archives.is_archive(root.name):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".", dir=scratch)))
            archive, root = root, folder / archives.stem(root.name)
            try:
                archives.unpack(archive, root)
            except archives.UnpackError as error:
                problem = str(error)
        yield root, find_nodes(root) if len(paths) == 1 else nodes_among(paths), problem


def single_diag(node: NodeInput, output: Path, options: Options, question: Question) -> Diagnosis:
    must_exist(*(path for _, path in node.paths))
    results = prepare(output / RESULTS)
    diagnosis = examine([node], results, options, question).diagnosis
    return _publish(_with_evidence(diagnosis, node.paths[0][1]), results, question.language)


def report(diagnosis: Diagnosis, output: Path, language: str) -> Diagnosis:
    """Write the reports of a diagnosis that needed no cleaning."""
    return _publish(diagnosis, prepare(output / RESULTS), language)


def _noted(diagnosis: Diagnosis, note: str) -> Diagnosis:
    return replace(diagnosis, notes=(*diagnosis.notes, Text(note, note)))


def _with_evidence(diagnosis: Diagnosis, where: Path) -> Diagnosis:
    if diagnosis.profile or any(node.has_logs for node in diagnosis.nodes):
        return diagnosis
    reasons = [reason for node in diagnosis.nodes for reason in (node.failure, *node.unread) if reason]
    reasons += [note.en for note in diagnosis.notes]
    raise TriageError(
        f"{where}: no log found ({'; '.join(reasons[:3]) or 'it is empty'}). Give a folder or a file of logs."
    )


def examine(nodes: Sequence[NodeInput], results: Path, options: Options, question: Question) -> Examined:
    """Clean into `results`, and diagnose."""
    question = replace(question, super_pod=any("/" in node.name for node in nodes))
    folders = {node.name: results / CLEANED / node.name for node in nodes}
    clean_nodes([(node, folders[node.name]) for node in nodes], options, meanwhile=_import_the_later_stages)
    return _diagnose(folders, results, options, question)._replace(inputs=nodes)


def _import_the_later_stages() -> None:
    """They are a fifth of the time that starting takes, and cleaning needs none of them."""
    for name in ("diagnose.cluster", "report.markdown", "report.page", "vendor.diag_report"):
        import_module(f"analyzer.{name}")


def _diagnose(folders: Mapping[str, Path], results: Path, options: Options, question: Question) -> Examined:
    from analyzer.diagnose.changes.versions import on_the_culprits_node, since_the_before_stage
    from analyzer.diagnose.cluster import diagnose
    from analyzer.diagnose.timeline.choice import Choice

    matcher = matcher_for(options.settings)
    read = [cleaned.read(name, folder, matcher) for name, folder in folders.items()]
    nodes = [facts for facts, _ in read]
    described = {fault.code: fault for _, faults in read for fault in faults if not matcher.catalogue.find(fault.code)}
    if question.super_pod:
        nodes, topology = super_pod.join(nodes)
        files.write_json(results / super_pod.TOPOLOGY, topology)
    catalogue = load_catalogue(options.settings.joined(Settings(faults=tuple(described.values()))))
    diagnosis = diagnose(nodes, catalogue, Choice(question.job, question.since, question.stall))
    if question.performance or (question.performance is None and any(Source.SERIES in n.sources for n in nodes)):
        from analyzer.pipeline import sampled, slowed

        job = diagnosis.account
        start, end = (datetime.fromtimestamp(t) if t else None for t in ((job.start, job.end) if job else (0, 0)))
        slowdown, problems = sampled.judge(folders, question.since or start, question.until or end, options.jobs)
        progress = diagnosis.progress and slowed.with_samples(
            diagnosis.progress, slowdown.window, folders, options.jobs
        )
        diagnosis = replace(diagnosis, slowdown=slowed.with_plots(slowdown, progress, folders), progress=progress)
        for problem in problems:
            diagnosis = _noted(diagnosis, problem)
    changes = (*since_the_before_stage(nodes), *on_the_culprits_node(nodes, diagnosis.verdict))
    return Examined(replace(diagnosis, changes=changes), nodes)


def _publish(diagnosis: Diagnosis, results: Path, language: str) -> Diagnosis:
    from analyzer.report import markdown, page
    from analyzer.vendor import diag_report

    diagnosis = without_secrets(diagnosis)
    for stale in results.glob("diag_report_*.json"):
        stale.unlink()
    for name, instance in diagnosis.instances:
        safe = re.sub(r"[^\w.:-]", "_", name)[:100]
        files.write(results / f"diag_report_{safe}.json", diag_report.encode(instance, language))
    files.write(results / REPORT, diag_report.encode(diagnosis, language))
    files.write(results / PAGE, page.render(diagnosis, language))
    files.write(results / "summary.md", markdown.render(diagnosis, language))
    files.write(results / "drain.txt", "".join(f"{node}\n" for node in diagnosis.drain))
    return diagnosis
