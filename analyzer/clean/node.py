"""One node's logs → its facts. Reading a batch of files is a pure function; `merge` joins the batches."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache, partial

import msgspec
from msgspec.structs import replace

from analyzer.base import streams
from analyzer.base.text import decode
from analyzer.clean import collection
from analyzer.clean.matcher import Matcher
from analyzer.clean.progress.keeping import worth_keeping
from analyzer.clean.readers import account, checks, inventory, mindie, processes
from analyzer.clean.readers.console import ConsoleReader
from analyzer.clean.readers.lines import LinesReader
from analyzer.clean.readers.plog import PlogReader
from analyzer.clean.readers.positions import read_positions
from analyzer.clean.readers.reading import Findings, Reader
from analyzer.clean.readers.stacks import read_stacks
from analyzer.clean.scouting import NO_SCOUTS, Scouts
from analyzer.evidence.census import sampled_cards
from analyzer.evidence.holders import Holders
from analyzer.evidence.manifest import Manifest
from analyzer.find.logs import LogFile, Unread
from analyzer.knowledge.catalogue import load_catalogue
from analyzer.model.facts import FACTS_VERSION, Event, NodeFacts
from analyzer.model.settings import NO_SETTINGS, Settings
from analyzer.model.source import Layout, Source

MAX_WHOLE_FILE = 64 << 20
READERS: dict[Layout, type[Reader]] = {
    Layout.PLOG: PlogReader,
    Layout.CONSOLE: ConsoleReader,
    Layout.LINES: LinesReader,
}


@lru_cache(maxsize=2)
def matcher_for(settings: Settings) -> Matcher:
    return Matcher(load_catalogue(settings))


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
    before, after = checks.check_files(list(_whole_files(findings, Source.CHECKS, problems)))
    # The vendor's scripts start a file for each of eight cards, so only our own samples show that a card was there.
    sampled = sampled_cards(found.file.name for found in findings) if manifest else ()
    readings = checks.read(before, after, sampled)
    serials = [inventory.read_serials(text) for _, text in _whole_files(findings, Source.INVENTORY, problems)]
    holders = _read_holders(list(_whole_files(findings, Source.HOLDERS, problems)), problems)
    stacks = read_stacks(list(_whole_files(findings, Source.STACKS, problems)), problems)
    positions = read_positions(_contents(findings, Source.POSITIONS, problems), problems)
    plogs = [found for found in findings if sources.is_plog(found.file.source)]
    others = [found for found in findings if not sources.is_plog(found.file.source)]
    versions = {name: version for found in findings for name, version in found.versions.items()}
    versions |= {name: version for file in (before, after) if file for name, version in file.versions()}
    facts = NodeFacts(
        FACTS_VERSION,
        name,
        processes=collection.with_losses(processes.assemble(plogs), plogs, unread, manifest, sources),
        events=tuple(_with_clearances(event for found in findings for event in found.events)),
        exits=tuple(exit for found in findings for exit in found.exits),
        signs=tuple(sign for found in findings for sign in found.signs),
        tracks=worth_keeping(found.tracks for found in findings),
        spans=tuple(found.span for found in others if found.span),
        cards=tuple(checks.read_cards(readings)),
        workers=tuple(mindie.assemble(others)),
        instances=tuple(dict.fromkeys(instance for found in findings for instance in found.instances)),
        holders=holders,
        account=account.read(
            _whole_files(findings, Source.ACCOUNT, problems), partial(matcher_for, settings), problems
        ),
        stacks=stacks,
        positions=positions,
        versions=versions,
        sources=tuple(sorted({found.file.source for found in findings})),
        serial=next((serial for serial, _ in serials if serial), ""),
        board_serial=next((board for _, board in serials if board), ""),
        unread=(*problems, *map(str, unread)),
        readings=readings,
    )
    return collection.with_manifest(facts, manifest, plogs) if manifest else facts


def _whole_files(findings: list[Findings], source: Source, problems: list[str]) -> Iterator[tuple[str, str]]:
    return ((file.name, decode(data)) for file, data in _contents(findings, source, problems))


def _contents(findings: list[Findings], source: Source, problems: list[str]) -> Iterator[tuple[LogFile, bytes]]:
    for file in (found.file for found in findings if found.file.source == source):
        data = bytearray()
        try:
            with file.open() as raw:
                for piece in streams.chunks(raw):
                    data += piece
                    if len(data) > MAX_WHOLE_FILE:
                        raise OSError(f"only its first {MAX_WHOLE_FILE >> 20} MB were read")
        except streams.DAMAGE as error:
            problems.append(f"{file.name}: {getattr(error, 'strerror', None) or error}")
        yield file, bytes(data)


def _read_holders(texts: list[tuple[str, str]], problems: list[str]) -> Holders | None:
    for name, text in texts:
        try:
            return msgspec.json.decode(text, type=Holders)
        except msgspec.DecodeError as error:
            problems.append(f"{name}: {error}")
    return None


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
