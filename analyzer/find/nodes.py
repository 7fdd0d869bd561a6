"""Which nodes a folder holds: a collected cluster, a MindCluster job's logs, a super pod, or one node alone."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from analyzer.base import archives
from analyzer.base.expressions import lazily
from analyzer.base.text import natural, printable
from analyzer.errors import InvalidInput
from analyzer.evidence import account, manifest
from analyzer.find.logs import NodeInput, is_profile

POD_PARTS = {"host": "", "bmc": "bmc_log", "lcne": "lcne_log"}
_INSIDE_A_NODE = lazily(
    r"(process|device|dl|amct|ttp|bmc|lcne|bus|host|train|pymotor_vllm)_logs?|environment_check|plog|run|debug|security"
    r"|slog|hisi_logs|mindie|crash|ascend|dump_info|logfile|(device|rank|attempt)[-_]\d+"
)
_TOP_OF_A_NODE = lazily(r"(process|device|host|train)_logs?|environment_check")
_OF_A_RANK_OR_CARD = lazily(r"/(attempt_\d+/\d+|dev-os-\d+)$")
_ROTATED_LOG = lazily(r"^(plog|messages|syslog|dmesg)|\.(log|txt|out)\b")
_NOT_EVIDENCE = lazily(r".*\.(json|ya?ml|md|html)")


def _entries(folder: Path) -> list[Path]:
    kept = (e for e in folder.iterdir() if not (e.name.startswith(".") or e.name == manifest.RESULTS))
    return sorted((entry for entry in kept if not is_profile(entry.name)), key=lambda entry: natural(entry.name))


def is_super_pod(folder: Path) -> bool:
    return (folder / "host").is_dir() and any((folder / part).is_dir() for part in ("bmc", "lcne"))


def find_nodes(root: Path) -> list[NodeInput]:
    alone = [NodeInput(printable(archives.stem(root.resolve().name)) or "node", (("", root),))]
    if not root.is_dir() or manifest.load(root):
        return alone
    if is_super_pod(root):
        parts = [(part, flag) for part, flag in POD_PARTS.items() if (root / part).is_dir()]
        return [NodeInput(f"{part}/{_name(n)}", ((flag, n),)) for part, flag in parts for n in _entries(root / part)]
    if (root / "plogs").is_dir() and any(re.fullmatch(r"[\d.]+", e.name) for e in _entries(root / "plogs")):
        return _shared_storage(root)
    jobs = [entry for entry in _entries(root) if next(entry.glob(f"*/{account.NAME}"), None)]
    entries = [entry for entry in _entries(root) if entry not in jobs or len(jobs) == len(_entries(root)) == 1]
    if jobs and not entries:
        raise InvalidInput(f"{root} holds the folders of {len(jobs)} jobs. Name one, such as {jobs[-1]}.")
    nodes = [entry for entry in entries if entry.is_dir() or archives.is_archive(entry.name)]
    loose = [entry for entry in entries if entry not in nodes and not _NOT_EVIDENCE.fullmatch(entry.name)]
    collected = [entry for entry in nodes if (entry / manifest.NAME).is_file()]
    if collected:
        nodes = [entry for entry in nodes if entry.is_dir()]
    elif not nodes or any(_INSIDE_A_NODE.fullmatch(entry.name) for entry in nodes) or (loose and len(nodes) == 1):
        return alone
    elif len(nodes) == 1 and nodes[0].is_dir():
        return find_nodes(nodes[0])
    rest = [NodeInput(alone[0].name, tuple(("", entry) for entry in loose))] if loose and not collected else []
    return [NodeInput(_name(entry), (("", entry),)) for entry in nodes] + rest


def nodes_among(paths: Sequence[Path]) -> list[NodeInput]:
    """Several paths are one node's logs, unless the folders or archives of two nodes are among them."""
    given = [Path(os.path.abspath(path)) for path in paths]
    given = [path for path in given if path.name != manifest.RESULTS] or given
    given = list(dict.fromkeys(part for path in given for part in _collected_in(path) or [path]))
    parts: dict[Path, list[Path]] = defaultdict(list)
    for path in filter(_is_a_folder, given):
        parts[_home_of(path)].append(path)
    if not _are_several_nodes(parts):
        collected = [home for home in parts if (home / manifest.NAME).is_file()]
        return [_node(_name(collected[0]) if collected else "node", given)]
    loose: list[Path] = []
    for path in given:
        if not (_is_a_folder(path) or _NOT_EVIDENCE.fullmatch(path.name)):
            home = next((parent for parent in path.parents if parent in parts), None)
            (parts[home] if home else loose).append(path)
    if loose:
        parts[Path(os.path.commonpath([path.parent for path in loose]))] += loose
    return [_node(name, own) for name, own in zip(_distinct_names(list(parts)), parts.values(), strict=True)]


def _is_a_folder(path: Path) -> bool:
    return path.is_dir() or archives.is_archive(path.name)


def _node(name: str, paths: Sequence[Path]) -> NodeInput:
    return NodeInput(name, tuple(("", path.resolve()) for path in paths))


def _collected_in(tree: Path) -> list[Path]:
    is_a_tree = not (tree / manifest.NAME).is_file() and any(tree.glob(f"*/{manifest.NAME}"))
    return [entry for entry in _entries(tree) if entry.is_dir()] if is_a_tree else []


def _home_of(path: Path) -> Path:
    """`worker-0/process_log/run` is a part of `worker-0`."""
    while _INSIDE_A_NODE.fullmatch(_name(path)) or _OF_A_RANK_OR_CARD.search(path.as_posix()):
        if (path / manifest.NAME).is_file():
            break
        path = path.parent
    return path


def _are_several_nodes(parts: dict[Path, list[Path]]) -> bool:
    """The parts of one node differ from each other. Nodes are named alike, or hold the same kinds of thing."""
    traits = Counter[tuple[str, str]]()
    for home, paths in parts.items():
        held = {path.relative_to(home).as_posix() for path in paths if path != home}
        if home in paths and os.access(home, os.R_OK) and home.is_dir():
            held |= {entry.name for entry in _entries(home)}
        own = {("holds", _unnumbered(name)) for name in held}
        if home in paths and any(name == manifest.NAME or _TOP_OF_A_NODE.fullmatch(name) for name in held):
            own.add(("layout", ""))
        if not _ROTATED_LOG.search(_name(home)):
            own.add(("name", _unnumbered(_name(home))))
        traits.update(own)
    return max(traits.values(), default=0) > 1


def _unnumbered(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _distinct_names(homes: Sequence[Path]) -> list[str]:
    """`a/logs` and `b/logs` are `a-logs` and `b-logs`."""
    names = [_name(home) or "node" for home in homes]
    counts, common = Counter(names), os.path.commonpath([home.parent for home in homes])
    return [
        name if counts[name] == 1 else printable("-".join(home.relative_to(common).parts))
        for name, home in zip(names, homes, strict=True)
    ]


def _name(entry: Path) -> str:
    return printable(entry.name if entry.is_dir() else archives.stem(entry.name))


def _shared_storage(root: Path) -> list[NodeInput]:
    """MindCluster keeps `plogs/NODE_IP/` and `trainlogs/NODE_IP-RANK`."""
    paths: dict[str, list[tuple[str, Path]]] = defaultdict(list)
    for entry in _entries(root / "plogs"):
        paths[_name(entry)].append(("", entry))
    for entry in _entries(root / "trainlogs") if (root / "trainlogs").is_dir() else []:
        paths[_name(entry).rpartition("-")[0] or _name(entry)].append(("train_log", entry))
    return [NodeInput(name, tuple(found)) for name, found in paths.items()]
