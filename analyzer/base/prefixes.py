"""What launchers, container engines and grep put before a program's own line, in any order and number.

>>> split_prefixes("2026-03-04T10:00:00.5Z  1: [default3]:[rank11]: KeyError: 'labels'")
Prefixed(body="KeyError: 'labels'", label='1', rank=11, local_rank=3, pid=None, time='2026-03-04T10:00:00.5Z')
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from analyzer.base.expressions import lazily

_PREFIX = lazily(
    r"""
      \ {0,5}(?P<task>\d{1,6}):(?:\ |$)                                    # srun --label
    | \[rank(?P<rank>\d{1,7})\]:\ ?                                        # torch.distributed
    | \[[a-z_]{1,30}(?P<local_rank>\d{1,3})\]:                             # torchrun --tee
    | \[\d{1,6},(?P<mpi>\d{1,6})\]<std(?:out|err)>:                        # mpirun --tag-output
    | \((?:[^()]|\([^()]{0,40}\)){0,100}?pid=(?P<pid>\d{1,10})             # Ray and vLLM
        (?:,\ ip=(?P<address>[\w.:]{3,45}))?[^()]{0,60}\)\ ?
    | (?P<time>\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d))            # kubectl --timestamps, Docker and CRI
        (?:\ std(?:out|err)\ [FP])?(?:\ |$)
    | \[pod/(?P<pod>[\w.-]{1,253})/[\w.-]{1,63}\]\ ?                       # kubectl --prefix
    | [\w./@+-]{0,300}(?:\.log|\.out|\.err|\.txt)[\w.]{0,12}               # grep -r, with or without -n
        (?::\d{1,10}:|-\d{1,10}-|:(?!\d))
    | (?P<host>[a-z0-9][\w.-]{0,62}):(?:\ |$)                              # pdsh
    """,
    re.VERBOSE,
)
# Programs put their own names before their lines too, so a name counts as a host's only if it is shaped like one.
_HOST_NAME = lazily(r"(?!python|c10|slurmstepd)(?:[a-z][a-z_.-]*\d[a-z\d_.-]*|[a-z]+-[a-z-]+|\d+(?:\.\d+){3})")
_ANY_NAME = lazily(r"""([^\s:\[\](){}"']{1,63}):(?: |$)""")
_INNER_RANK = lazily(r"(?<=.)(?=\[rank\d{1,7}\]:)")


class Prefixed(NamedTuple):
    """`label` is the address that Ray gives, else the task's number or the host's name, whichever comes first."""

    body: str
    label: str = ""
    rank: int | None = None
    local_rank: int | None = None
    pid: int | None = None
    time: str | None = None

    @property
    def speaker(self) -> tuple[str, int | None, int | None, int | None]:
        return self.label, self.rank, self.local_rank, self.pid


def split_prefixes(line: str, hosts: Collection[str] = ()) -> Prefixed:
    """`hosts` are names that are known to be hosts' in this file, whatever their shape."""
    found: dict[str, str] = {}
    position = 0
    while True:
        named = _ANY_NAME.match(line, position) if hosts else None
        if named and named[1] in hosts and "label" not in found:
            found["label"], position = named[1], named.end()
            continue
        prefix = _PREFIX.match(line, position)
        if not prefix or not _may_follow(prefix, found):
            break
        position = prefix.end()
        for name, value in prefix.groupdict().items():
            if value:
                found.setdefault("label" if name in ("task", "mpi", "pod", "host") else name, value)
    if not position:
        return Prefixed(line)
    rank, local_rank, pid = (int(found[name]) if name in found else None for name in ("rank", "local_rank", "pid"))
    label = found.get("address") or found.get("label", "")
    return Prefixed(line[position:], label, rank, local_rank, pid, found.get("time"))


def _may_follow(prefix: re.Match[str], found: dict[str, str]) -> bool:
    """A host or a task is named outside what the process itself prints."""
    if prefix["host"] and not _HOST_NAME.fullmatch(prefix["host"]):
        return False
    return not (prefix["host"] or prefix["task"]) or found.keys().isdisjoint(("rank", "local_rank", "pid"))


def hosts_in(lines: Collection[str]) -> frozenset[str]:
    """The names before a file's first lines, if every one of them has a name.

    >>> hosts_in(["alpha: starting", "alpha: ready"]), hosts_in(['{"loss": 2.1}', '{"eval_loss": 2.3}'])
    (frozenset({'alpha'}), frozenset())
    """
    names = [_ANY_NAME.match(line) for line in lines]
    # srun numbers its tasks' lines, and puts its own name before the rest.
    if not all(name and not re.fullmatch(r"\d+|srun|slurmstepd.*", name[1]) for name in names):
        return frozenset()
    return frozenset(name[1] for name in names if name and not re.search(r"Error|Exception|^[A-Z\d]+$", name[1]))


def disentangle(line: str, hosts: Collection[str] = ()) -> list[Prefixed]:
    """Ranks that share a console break into each other's lines. Give each rank's part."""
    first = split_prefixes(line, hosts)
    own, *others = _INNER_RANK.split(first.body)
    parts = (split_prefixes(other)._replace(label=first.label, time=first.time) for other in others)
    return [first._replace(body=own), *parts]
