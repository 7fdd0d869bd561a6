"""One node's logs → its facts. Reading a batch of files is a pure function; `merge` joins the batches."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from analyzer.clean import collection
from analyzer.clean.matcher import Matcher, matcher_for
from analyzer.clean.progress.keeping import worth_keeping
from analyzer.clean.readers import mindie, processes
from analyzer.clean.readers.console import ConsoleReader
from analyzer.clean.readers.lines import LinesReader
from analyzer.clean.readers.plog import PlogReader
from analyzer.clean.readers.reading import Findings, Reader
from analyzer.clean.scouting import NO_SCOUTS, Scouts
from analyzer.evidence.manifest import Manifest
from analyzer.find.logs import LogFile, Unread
from analyzer.knowledge.catalogue import load_catalogue
from analyzer.model.facts import FACTS_VERSION, Event, NodeFacts
from analyzer.model.settings import NO_SETTINGS, Settings
from analyzer.model.source import Layout

READERS: dict[Layout, type[Reader]] = {
    Layout.PLOG: PlogReader,
    Layout.CONSOLE: ConsoleReader,
    Layout.LINES: LinesReader,
}


def read_log(file: LogFile, matcher: Matcher, seen: set[object] | None = None, scouts: Scouts = NO_SCOUTS) -> Findings:
    """A file that is read whole waits for `merge`."""
    reader = READERS.get(matcher.sources[file.source].layout)
    return reader(file, matcher).among(set() if seen is None else seen).read_all(scouts) if reader else Findings(file)


def read_batch(batch: Iterable[LogFile], settings: Settings) -> list[Findings]:
    matcher, seen = matcher_for(settings), set[object]()
    return [read_log(file, matcher, seen) for file in batch]


def merge(
    name: str,
    findings: list[Findings],
    settings: Settings = NO_SETTINGS,
    unread: Sequence[Unread] = (),
    manifest: Manifest | None = None,
) -> NodeFacts:
    sources = load_catalogue(settings).sources
    findings = sorted(findings, key=lambda found: found.file.name)
    if manifest:
        findings = collection.with_dates(findings, manifest, sources)
        unread = [*unread, *collection.missing_plogs(findings, manifest, sources)]
    problems = [f"{found.file.name}: {found.problem}" for found in findings if found.problem]
    plogs = [found for found in findings if sources.is_plog(found.file.source)]
    others = [found for found in findings if not sources.is_plog(found.file.source)]
    facts = NodeFacts(
        FACTS_VERSION,
        name,
        processes=collection.with_losses(processes.assemble(plogs), plogs, unread, manifest, sources),
        events=tuple(_with_clearances(event for found in findings for event in found.events)),
        exits=tuple(exit for found in findings for exit in found.exits),
        signs=tuple(sign for found in findings for sign in found.signs),
        tracks=worth_keeping(found.tracks for found in findings),
        spans=tuple(found.span for found in others if found.span),
        workers=tuple(mindie.assemble(others)),
        instances=tuple(dict.fromkeys(instance for found in findings for instance in found.instances)),
        versions={name: version for found in findings for name, version in found.versions.items()},
        sources=tuple(sorted({found.file.source for found in findings})),
        unread=tuple(problems),
    )
    if any(sources[source].layout == Layout.WHOLE for source in facts.sources):
        from analyzer.clean import whole_files

        facts = whole_files.added_to(facts, [found.file for found in findings], settings, manifest is not None)
    facts = replace(facts, unread=(*facts.unread, *map(str, unread)))
    return collection.with_manifest(facts, manifest, plogs) if manifest else facts


def _with_clearances(events: Iterable[Event]) -> list[Event]:
    """Give each alarm the time of the line that cleared it, and drop those lines. A later line raises it again."""
    listed = list(events)
    moments = [
        (line.time or datetime.min, line.number, index)
        for index, event in enumerate(listed)
        for line in (event.line, event.last)
        if line
    ]
    kept: dict[int, Event] = {}
    raised: dict[object, set[int]] = {}
    for time, _, index in sorted(moments):
        event = listed[index]
        alarm = (event.subject, event.card)
        if event.clears:
            for earlier in raised.pop(alarm, ()):
                kept[earlier] = replace(listed[earlier], cleared=time)
            continue
        kept[index] = event
        if event.subject:
            raised.setdefault(alarm, set()).add(index)
    return list(kept.values())
