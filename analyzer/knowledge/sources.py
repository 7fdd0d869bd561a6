"""The kinds of log, by name, group and flag."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from analyzer.base.expressions import lazily
from analyzer.model.source import Layout, LogKind, Writer


class Sources:
    def __init__(self, kinds: Iterable[LogKind], flags: Mapping[str, tuple[str, ...]]) -> None:
        self.kinds = {kind.name: kind for kind in kinds}
        self._flags = flags

    @cached_property
    def _paths(self) -> list[tuple[re.Pattern[str], str]]:
        return [(lazily(kind.paths), kind.name) for kind in self.kinds.values() if kind.paths]

    def by_path(self, path: str) -> str | None:
        return next((name for pattern, name in self._paths if pattern.search(path)), None)

    def __getitem__(self, name: str) -> LogKind:
        """A kind that nothing describes, such as one of the vendor's settings, holds a node's lines."""
        return self.kinds.get(name) or LogKind(name)

    def aliases(self, name: str) -> set[str]:
        """The names by which an entry may ask for this kind."""
        return {name, *self[name].groups}

    def names(self) -> set[str]:
        return {name for kind in self.kinds.values() for name in (kind.name, *kind.groups)}

    def of_flag(self, flag: str) -> list[str]:
        """What a flag's folder may hold. The first kind is for the files that nothing else explains."""
        flagged = [kind.name for kind in self.kinds.values() if flag and kind.flag == flag]
        return [*self._flags.get(flag, ()), *flagged]

    def is_job(self, name: str) -> bool:
        return self[name].writer in (Writer.JOB, Writer.TOOL)

    def is_plog(self, name: str) -> bool:
        return self[name].layout == Layout.PLOG

    def is_console(self, name: str) -> bool:
        return self[name].layout == Layout.CONSOLE


def number_in_path(pattern: str, path: str) -> int | None:
    found = re.search(pattern, path) if pattern else None
    return int(found[1]) if found else None
