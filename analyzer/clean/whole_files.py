"""Read the files that are parsed whole, and add what they hold to a node's facts."""

from collections.abc import Iterator
from functools import partial

import msgspec
from msgspec.structs import replace

from analyzer.base import streams
from analyzer.base.text import decode
from analyzer.clean.matcher import matcher_for
from analyzer.clean.readers import account, checks, inventory
from analyzer.clean.readers.positions import read_positions
from analyzer.clean.readers.stacks import read_stacks
from analyzer.evidence.census import sampled_cards
from analyzer.evidence.holders import Holders
from analyzer.find.logs import LogFile
from analyzer.model.facts import NodeFacts
from analyzer.model.settings import Settings
from analyzer.model.source import Source

_LARGEST = 64 << 20


def added_to(facts: NodeFacts, files: list[LogFile], settings: Settings, is_collected: bool) -> NodeFacts:
    """`files` are all of the node's."""
    problems: list[str] = []
    before, after = checks.check_files(_texts(files, Source.CHECKS, problems))
    # The vendor's scripts start a file for each of eight cards, so only our own samples show that a card was there.
    sampled = sampled_cards(file.name for file in files) if is_collected else ()
    readings = checks.read(before, after, sampled)
    serials = [inventory.read_serials(text) for _, text in _texts(files, Source.INVENTORY, problems)]
    versions = {name: version for file in (before, after) if file for name, version in file.versions()}
    facts = replace(
        facts,
        readings=readings,
        cards=tuple(checks.read_cards(readings)),
        versions=facts.versions | versions,
        serial=next((serial for serial, _ in serials if serial), ""),
        board_serial=next((board for _, board in serials if board), ""),
        holders=_read_holders(_texts(files, Source.HOLDERS, problems), problems),
        stacks=read_stacks(_texts(files, Source.STACKS, problems), problems),
        positions=read_positions(_contents(files, Source.POSITIONS, problems), problems),
        account=account.read(_texts(files, Source.ACCOUNT, problems), partial(matcher_for, settings), problems),
    )
    return replace(facts, unread=(*facts.unread, *problems))


def _texts(files: list[LogFile], source: Source, problems: list[str]) -> list[tuple[str, str]]:
    return [(file.name, decode(data)) for file, data in _contents(files, source, problems)]


def _contents(files: list[LogFile], source: Source, problems: list[str]) -> Iterator[tuple[LogFile, bytes]]:
    for file in (file for file in files if file.source == source):
        data = bytearray()
        try:
            with file.open() as raw:
                for piece in streams.chunks(raw):
                    data += piece
                    if len(data) > _LARGEST:
                        raise OSError(f"only its first {_LARGEST >> 20} MB were read")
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
