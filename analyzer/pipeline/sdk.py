"""The vendor's five SDK functions. Each returns `(results, errors)`, and bad input comes back in `errors`."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from analyzer.base.times import read_stamp
from analyzer.clean.matcher import Matcher, matcher_for
from analyzer.clean.node import merge, read_log
from analyzer.clean.readers.reading import Findings
from analyzer.diagnose.cluster import diagnose
from analyzer.diagnose.timeline.choice import Choice
from analyzer.errors import InvalidInput, TriageError
from analyzer.evidence.npu_smi import integer
from analyzer.find.logs import LogFile
from analyzer.knowledge.catalogue import load_catalogue
from analyzer.model.diagnosis import Code
from analyzer.model.facts import FACTS_VERSION, NodeFacts, Process, Seat, Worker
from analyzer.model.settings import Settings
from analyzer.model.source import Source
from analyzer.vendor import diag_report, entities, kg_parser, mindie_record, quoted, rc_parser, stored, vocabulary

Record = dict[str, Any]
T = TypeVar("T")
_OURS, _MINDIE = "triage", "mindie"
_MALFORMED = (
    TriageError,
    ValueError,
    TypeError,
    AttributeError,
    LookupError,
    OverflowError,
    OSError,
    msgspec.MsgspecError,
)


def _each(items: object, name: str, errors: list[str], read: Callable[[Any], T]) -> list[T]:
    if not isinstance(items, list):
        errors.append(f"{name} must be a list, not {type(items).__name__}.")
        return []
    results = []
    for index, item in enumerate(items):
        try:
            if not isinstance(item, dict):
                raise InvalidInput(f"expected a dictionary, not {type(item).__name__}.")
            results.append(read(item))
        except _MALFORMED as error:
            errors.append(f"{name}[{index}]: {error if isinstance(error, TriageError) else f'malformed ({error!r}).'}")
    return results


def _settings(custom_entity: object, errors: list[str]) -> tuple[Settings, Record]:
    """The stored settings with the caller's entities, and those of the entities that are valid."""
    try:
        settings = stored.load_settings()
    except TriageError as error:
        errors.append(str(error))
        settings = Settings()
    if not isinstance(custom_entity or {}, dict):
        errors.append("custom_entity must be a dictionary from code to entity.")
    valid = {}
    for code, flat in custom_entity.items() if isinstance(custom_entity, dict) else ():
        try:
            if load_catalogue().entries.get(str(code)):
                raise InvalidInput(f"custom_entity, entity {code}: this code is built in. Choose another.")
            valid[str(code)] = entities.nest(str(code), flat, "custom_entity")
        except InvalidInput as error:
            errors.append(str(error))
    return replace(settings, faults=(*settings.faults, *entities.to_faults(valid, "custom_entity", custom=True))), valid


def _server(entry: Record) -> str:
    domain = entry.get("log_domain")
    if not isinstance(domain, dict) or not isinstance(server := domain.get("server"), str) or not server:
        raise InvalidInput("log_domain.server must be the server's address, as text.")
    return server


def _source_of(item: Record) -> str:
    """The root cause's two kinds may be written in any case."""
    kind = str(item.get("item_type"))
    return kind.lower() if kind.lower() in (Source.PLOG, _MINDIE) else vocabulary.source_named(kind)


def _read_item(item: Record, settings: Settings) -> Findings:
    lines, kind = item.get("log_lines"), item.get("item_type")
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise InvalidInput("log_lines must be a list of strings.")
    name = str(item.get("path") or kind).encode(errors="replace").decode()
    source = Source.CHECKS if "npu_info" in name else _source_of(item)
    if not (
        source in load_catalogue(settings).sources.kinds or any(source in fault.sources for fault in settings.faults)
    ):
        raise InvalidInput(f"item_type {kind!r} is unknown. Use one of {', '.join(vocabulary.source_names())}.")
    if source == Source.PLOG and (pid := integer(str(item.get("pid")))) is not None:
        name = f"plog-{abs(pid)}_lines.log"
    stamp = read_stamp(str(item.get("modification_time")))
    content = "".join(line.rstrip("\r\n") + "\n" for line in lines).encode(errors="replace")
    file = LogFile(name, source, size=len(content), modified=stamp and stamp.time.timestamp(), content=content)
    found = read_log(file, matcher_for(settings))
    if (card := integer(str(item.get("device_id")))) is not None:
        found.events = [replace(event, card=card) for event in found.events]
    return found


def _clean(entry: Record, settings: Settings, errors: list[str]) -> NodeFacts:
    server = _server(entry)
    found = _each(entry.get("log_items"), f"{server}: log_items", errors, lambda item: _read_item(item, settings))
    return merge(server, found, settings)


def parse_fault_type(input_log_list: list[Record]) -> tuple[list[Record], list[str]]:
    """The faults in each server's lines, with the servers and cards that have each."""
    errors: list[str] = []
    settings = _settings(None, errors)[0]
    results: dict[str, Record] = {}

    def read(entry: Record) -> None:
        facts, cards = _clean(entry, settings, errors), entry["log_domain"].get("device", [])
        if not isinstance(cards, list):
            raise InvalidInput("log_domain.device must be a list of cards.")
        for finding in diagnose([facts], load_catalogue(settings), Choice()).faults:
            fault, described = finding.fault, vocabulary.attributes(finding.fault)
            attribute = {
                "key_info": finding.evidence[0].line.text,
                "component": described["component"],
                "module": described["module"],
            }
            for key in ("cause", "description", "suggestion"):
                attribute |= {key: described[f"{key}_zh"], f"{key}_en": described[f"{key}_en"]}
            new = {
                "error_type": fault.code,
                "fault_domain": described["class"],
                "attribute": attribute,
                "device_list": [],
            }
            results.setdefault(fault.code, new)["device_list"].append({"server": facts.name, "device": list(cards)})

    _each(input_log_list, "input_log_list", errors, read)
    return list(results.values()), errors


def parse_root_cluster(input_log_list: list[Record]) -> tuple[list[Record], list[str]]:
    """For each server, its processes' records by pid, as in ascend-rc-parser.json. Then MindIE's, if it gave lines."""
    errors: list[str] = []
    settings = _settings(None, errors)[0]

    def read(entry: Record) -> tuple[NodeFacts, str, dict[int | None, Record]]:
        facts = _clean(entry, settings, errors)
        plogs = (item for item in entry["log_items"] if isinstance(item, dict) and _source_of(item) == Source.PLOG)
        items = {integer(str(item.get("pid"))): item for item in plogs}
        return facts, str(entry["log_domain"].get("instance_id", "instance")), items

    servers = _each(input_log_list, "input_log_list", errors, read)
    sizes = Counter(instance for _, instance, items in servers for _ in items)
    results = []
    for facts, instance, items in servers:
        lives = [_as_told(p, items.get(p.pid, {}), facts.name, instance, sizes[instance]) for p in facts.processes]
        records = {str(process.pid): rc_parser.write_record(process) for process in lives}
        for pid, record in records.items():
            own = tuple(process for process in lives if str(process.pid) == pid)
            events = tuple(event for event in facts.events if str(event.pid) == pid)
            record["base"]["server_name"] = facts.name
            record[_OURS] = _plain(NodeFacts(FACTS_VERSION, facts.name, own, events))
        results.append(records)
    if any(_MINDIE in facts.sources for facts, _, _ in servers):
        results.append(mindie_record.write([facts for facts, _, _ in servers]))
    return results, errors


def _as_told(process: Process, item: Record, server: str, instance: str, size: int) -> Process:
    """The caller knows a process's card and rank even where its lines do not say."""
    card, rank = integer(str(item.get("device_id"))), integer(str(item.get("rank_id")))
    told = (Seat(instance, rank, max(size, rank + 1)),) if rank is not None and not process.resumed else ()
    card = card if process.card is None else process.card
    return replace(process, card=card, members=process.members or told, server=process.server or server)


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def _ours(record: Record, matcher: Matcher) -> NodeFacts:
    if record[_OURS]["version"] > FACTS_VERSION:
        raise InvalidInput("it was parsed by a newer ascend-triage. Upgrade to read it.")
    return quoted.upgraded(msgspec.convert(record[_OURS], NodeFacts), matcher)


def diag_root_cluster(input_log_list: list[Record]) -> tuple[Record, list[str]]:
    """The report's Root_Cluster section, from what `parse_root_cluster` returned."""
    errors: list[str] = []
    matcher = matcher_for(_settings(None, errors)[0])

    workers: list[tuple[str, Worker]] = []

    def parts(server: Record) -> Iterator[NodeFacts]:
        if server.get(mindie_record.MARK) is True:
            workers.extend(mindie_record.read(server))
            return
        for pid, record in server.items():
            if _OURS in record:
                yield _ours(record, matcher)
            else:
                name = record["base"].get("server_name") or record["base"]["server_id"]
                yield NodeFacts(FACTS_VERSION, name, (rc_parser.read_record(pid, record, matcher),))

    nodes: dict[str, NodeFacts] = {}
    for server in _each(input_log_list, "input_log_list", errors, lambda server: list(parts(server))):
        for part in server:
            known = nodes.get(part.name) or NodeFacts(FACTS_VERSION, part.name)
            nodes[part.name] = replace(
                known, processes=known.processes + part.processes, events=known.events + part.events
            )
    diagnosis = diagnose(mindie_record.with_workers(nodes, workers), matcher.catalogue, Choice())
    section = _plain(diag_report.root_cluster(diagnosis, "zh"))
    # The vendor's "Unknown Device" counts as a card, so of a job of one it is all.
    if diagnosis.verdict.code == Code.NO_FAILURE and sum(len(node.processes) for node in nodes.values()) == 1:
        section["root_cause_device"] = [diag_report.ALL_DEVICES]
    return section | {"analyze_success": bool(nodes) or not errors}, errors


def parse_knowledge_graph(
    input_log_list: list[Record], custom_entity: Record | None = None
) -> tuple[list[Record], list[str]]:
    """For each server, its events as in ascend-kg-analyzer.json."""
    errors: list[str] = []
    settings, valid = _settings(custom_entity, errors)

    def read(entry: Record) -> Record:
        facts = _clean(entry, settings, errors)
        analyzed = kg_parser.write_events(facts, load_catalogue(settings))[1]
        record: Record = _plain({"server": facts.name, "fault": [analyzed], _OURS: facts, "custom_entity": valid})
        return record

    return _each(input_log_list, "input_log_list", errors, read), errors


def diag_knowledge_graph(input_log_list: list[Record]) -> tuple[list[Record], list[str]]:
    """For each server, the report's Knowledge_Graph section, from what `parse_knowledge_graph` returned."""
    errors: list[str] = []

    def read(record: Record) -> Record:
        settings = _settings(record.get("custom_entity"), errors)[0]
        matcher = matcher_for(settings)
        if _OURS in record:
            facts = _ours(record, matcher)
        else:
            events = tuple(event for part in record["fault"] for event in kg_parser.read_events({}, part, matcher))
            described = tuple(fault for part in record["fault"] for fault in kg_parser.read_descriptions(part))
            settings = settings.joined(Settings(faults=described))
            facts = NodeFacts(FACTS_VERSION, record["server"], events=events)
        diagnosis = diagnose([facts], load_catalogue(settings), Choice())
        section: Record = _plain(diag_report.knowledge_graph(diagnosis, "zh"))
        return section

    return _each(input_log_list, "input_log_list", errors, read), errors
