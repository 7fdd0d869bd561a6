"""Clean nodes into folders: share the work out, and skip the nodes that have not changed."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from analyzer.base import files
from analyzer.base.text import decode
from analyzer.base.workers import Lost, Workers
from analyzer.clean.node import merge
from analyzer.clean.readers.reading import Findings
from analyzer.clean.resuming.bookmarks import Bookmarks
from analyzer.clean.resuming.reading_on import read_on
from analyzer.clean.scouting import Errand, Scouts
from analyzer.evidence import manifest
from analyzer.find.logs import Listing, LogFile, NodeInput, list_logs, walk
from analyzer.knowledge.builtin import builtin_digest
from analyzer.knowledge.catalogue import load_catalogue
from analyzer.model.diagnosis import Diagnosis
from analyzer.model.facts import FACTS_VERSION, NodeFacts
from analyzer.model.settings import Settings
from analyzer.model.source import Source
from analyzer.model.words import Value
from analyzer.vendor import cleaned
from analyzer.version import VERSION

_FINGERPRINT, _SCRATCH = "triage-fingerprint", ".unpacked"
_BATCHES_A_WORKER = 8
_DAMAGED_MANIFEST = f"{manifest.NAME} is damaged, so its clock and what its collection lacks are not known"


class Options(Value, frozen=True):
    settings: Settings
    performance: bool = False
    jobs: int | None = None
    scheduler: str | None = None


class Examined(NamedTuple):
    """A diagnosis with what it was made from."""

    diagnosis: Diagnosis
    facts: Sequence[NodeFacts]
    inputs: Sequence[NodeInput] = ()


class Task(Value, frozen=True):
    node: NodeInput
    folder: Path
    size: int
    fingerprint: str


def clean_nodes(
    nodes: Sequence[tuple[NodeInput, Path]], options: Options, meanwhile: Errand | None = None
) -> list[str]:
    """Give the names of the nodes that were cleaned anew. A node that fails gets a folder that says why.

    `meanwhile` is done while scouts get ahead in a large file, if there are any.
    """
    known = msgspec.json.encode([VERSION, builtin_digest(), options.settings, options.performance])
    tasks = [task for node, folder in nodes if (task := _plan(node, folder, known))]
    total = sum(task.size for task in tasks)
    with Workers.for_size(total, options.jobs, options.scheduler) as workers:
        # A node that is much of the work is shared out file by file; the others go whole.
        few = workers.count > 1 and len(tasks) < 4 * workers.count
        large = [t for t in tasks if few and t.size * workers.count > total / 2 and len(tasks) % workers.count]
        whole = sorted((task for task in tasks if task not in large), key=lambda task: -task.size)
        clean = partial(_clean_node, options=options, scouts=Scouts.for_work(total, workers.count, meanwhile))
        outcomes = list(workers.map(clean, whole))
        outcomes += Workers().map(partial(clean, workers=workers), large)
    for task, outcome in outcomes:
        if outcome:
            cleaned.clear(task.folder)
            failed = NodeFacts(FACTS_VERSION, task.node.name, failure=f"could not be cleaned: {outcome.reason}")
            cleaned.write(task.folder, failed, load_catalogue(options.settings))
    return [task.node.name for task in tasks]


def _plan(node: NodeInput, folder: Path, known: bytes) -> Task | None:
    digest, size = hashlib.sha256(known), 0
    for flag, root in node.paths:
        for _, name, status in walk(root, [], skip=folder):
            digest.update(f"{flag} {name} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}\n".encode())
            size += status.st_size
    return None if _is_fresh(folder, digest.hexdigest()) else Task(node, folder, size, digest.hexdigest())


def _is_fresh(folder: Path, fingerprint: str) -> bool:
    """The mark holds the digests of the logs and of the facts, so that damaged facts are made again."""
    mark = folder / _FINGERPRINT
    of_logs, _, of_facts = (decode(mark.read_bytes()) if mark.is_file() else "").partition(" ")
    return of_logs == fingerprint and cleaned.is_whole(folder, of_facts)


def _clean_node(task: Task, options: Options, scouts: Scouts, workers: Workers | None = None) -> None:
    node, folder, settings = task.node, task.folder, options.settings
    catalogue = load_catalogue(settings)
    roots = [root for _, root in node.paths if root.is_dir()]
    record = next(filter(None, map(manifest.load, roots)), None)
    cleaned.clear(folder)
    try:
        listing = list_logs(node, catalogue.sources, settings.logs, folder / _SCRATCH)
        bookmarks = Bookmarks.open(folder, listing.logs, record, settings)
        read = partial(read_on, settings=settings, bookmarks=bookmarks, scouts=scouts)
        findings, complete = _read(listing, read, workers)
        facts = merge(node.name, findings, settings, listing.unread, record)
        if record is None and any(map(manifest.is_damaged, roots)):
            facts = replace(facts, gaps=(*facts.gaps, _DAMAGED_MANIFEST))
        if options.performance and (samples := [log for log in listing.logs if log.source == Source.SERIES]):
            from analyzer.vendor.samples import clean_samples

            offset = record.samples_ahead if record else 0.0
            facts = replace(facts, unread=(*clean_samples(samples, folder, offset), *facts.unread))
    finally:
        shutil.rmtree(folder / _SCRATCH, ignore_errors=True)
    cleaned.write(folder, facts, catalogue)
    if complete:
        files.write(folder / _FINGERPRINT, f"{task.fingerprint} {cleaned.digest_of(folder)}")


def _read(
    listing: Listing, read: Callable[[list[LogFile]], list[Findings]], workers: Workers | None
) -> tuple[list[Findings], bool]:
    if workers is None:
        return read(listing.logs), True
    batches: list[list[LogFile]] = [[] for _ in range(_BATCHES_A_WORKER * workers.count)]
    sizes = [0] * len(batches)
    for log in sorted(listing.logs, key=lambda log: -log.size):
        lightest = sizes.index(min(sizes))
        batches[lightest].append(log)
        sizes[lightest] += log.size + 1
    findings, complete = [], True
    for batch, result in workers.map(read, [b for b in batches if b]):
        complete &= not isinstance(result, Lost)
        findings += [Findings(log, problem=result.reason) for log in batch] if isinstance(result, Lost) else result
    return findings, complete
