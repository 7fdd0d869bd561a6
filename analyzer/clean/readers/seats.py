"""The communicators that one process joins, from the several lines that each one's creation prints."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from analyzer.knowledge.signals import Mark
from analyzer.model.facts import WORLD, Seat, is_root_name

_ENTER, _DONE, _FAILED = "enter", "done", "failed"


class _Draft(Struct):
    entered: datetime | None
    group: str | None = None
    root: str | None = None
    rank: int | None = None
    size: int | None = None
    joined: datetime | None = None
    is_done: bool = False
    has_failed: bool = False

    def fits(self, other: "_Draft") -> bool:
        pairs = ((self.group, other.group), (self.root, other.root), (self.rank, other.rank), (self.size, other.size))
        return all(own is None or theirs is None or own == theirs for own, theirs in pairs)


def _told(values: dict[str, Any], time: datetime | None) -> _Draft:
    group, root = values.get("communicator"), values.get("root")
    if group and is_root_name(group):
        group, root = None, group
    return _Draft(time, group, root, values.get("rank"), values.get("size"))


class Seats:
    def __init__(self) -> None:
        self._drafts: list[_Draft] = []
        self._by_name: dict[str, _Draft] = {}
        self._last: dict[int | None, _Draft] = {}
        self._left = 0
        self._left_all = False

    def join(self, mark: Mark, time: datetime | None) -> None:
        told = _told(mark.values, time)
        if told == _Draft(time):
            return
        thread = mark.values.get("thread")
        draft = self._find(told, thread, mark.kind)
        if draft is None:
            self._drafts.append(draft := told)
        draft.group, draft.root = draft.group or told.group, draft.root or told.root
        draft.rank = told.rank if draft.rank is None else draft.rank
        draft.size = draft.size or told.size
        if mark.kind == _DONE and not draft.is_done:
            draft.is_done, draft.joined = True, time
        draft.has_failed |= mark.kind == _FAILED
        self._by_name |= {name: draft for name in (draft.group, draft.root) if name}
        self._last[thread] = self._last[None] = draft
        self._left_all = False

    def _find(self, told: _Draft, thread: int | None, kind: str) -> _Draft | None:
        named = self._by_name.get(told.root or told.group or "")
        if named and named.fits(told):
            return named
        last = self._last.get(thread) or self._last.get(None)
        if last is None or kind == _ENTER or not last.fits(told):
            return None
        is_nameless = not (told.group or told.root)
        return last if is_nameless or not last.is_done else None

    def leave(self, everything: bool) -> None:
        self._left += 1
        self._left_all |= everything

    def seats(self) -> tuple[Seat, ...]:
        """A rank in a communicator whose name was lost is a rank in the world, if there is no other; but no anchor."""
        named = {
            name: Seat(name, draft.rank, draft.size, draft.entered, draft.joined, draft.root if draft.group else None)
            for draft in self._drafts
            if (name := draft.group or draft.root) and draft.rank is not None
        }
        nameless = [Seat(WORLD, d.rank, d.size, d.entered) for d in self._drafts if d.rank is not None]
        return tuple(named.values()) or tuple(sorted(nameless, key=lambda seat: -(seat.size or 0))[:1])

    @property
    def being_created(self) -> str | None:
        """The last communicator whose creation did not end well."""
        unfinished = [draft for draft in self._drafts if draft.has_failed] or [d for d in self._drafts if not d.is_done]
        return next((name for draft in reversed(unfinished) if (name := draft.group or draft.root)), None)

    @property
    def all_left(self) -> bool:
        if any(draft.has_failed for draft in self._drafts):
            return False
        return self._left_all or self._left >= max(len(self.seats()), 1)
