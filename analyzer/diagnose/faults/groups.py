"""One fault's sightings, and how near they are to the culprit."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from enum import IntEnum
from functools import cached_property

from msgspec import Struct

from analyzer.base.text import natural
from analyzer.diagnose.timeline.scene import Sighted
from analyzer.knowledge.catalogue import Catalogue
from analyzer.model.diagnosis import Place
from analyzer.model.fault import Fault, Role
from analyzer.model.words import Value

ROLES = list(Role)


class Nearness(IntEnum):
    """Where no culprit is named, every place counts as the culprit's."""

    ON_THE_CULPRIT = 0
    ON_ITS_NODE = 1
    ELSEWHERE = 2


class Blame(Value, frozen=True):
    """`nodes` are the culprits' own, with the BMCs and switches that serve them."""

    culprits: frozenset[Place] = frozenset()
    nodes: frozenset[str] = frozenset()

    def nearness(self, place: Place) -> Nearness:
        if not self.culprits or place in self.culprits:
            return Nearness.ON_THE_CULPRIT
        is_of_the_node = place.node in self.nodes and place.card is None and place.rank is None
        return Nearness.ON_ITS_NODE if is_of_the_node else Nearness.ELSEWHERE


class Group(Struct, frozen=True, dict=True):
    """The culprit's sightings come first."""

    fault: Fault
    role: Role
    sightings: list[Sighted]
    nearness: Nearness

    @property
    def code(self) -> str:
        return self.fault.code

    @property
    def time(self) -> datetime:
        return self.sightings[0].event.line.time or datetime.max

    @cached_property
    def places(self) -> set[Place]:
        return {sighted.place for sighted in self.sightings}

    def is_beside(self, other: "Group") -> bool:
        """On one card, or on one node where either names no card."""
        nodes = {place.node for place in self.places}
        loose = {place.node for place in self.places if place.card is None}
        return any(
            place in self.places or place.node in loose or (place.card is None and place.node in nodes)
            for place in other.places
        )


def grouped(sightings: Iterable[Sighted], blame: Blame, catalogue: Catalogue) -> list[Group]:
    def order(sighted: Sighted) -> tuple[object, ...]:
        time = sighted.event.line.time or datetime.max
        return blame.nearness(sighted.place), ROLES.index(sighted.role), time, natural(str(sighted.place))

    by_code: dict[str, list[Sighted]] = defaultdict(list)
    for sighted in sightings:
        by_code[sighted.event.code].append(sighted)
    groups = []
    for code, found in by_code.items():
        found.sort(key=order)
        role = min((sighted.role for sighted in found), key=ROLES.index)
        groups.append(Group(catalogue.get(code), role, found, blame.nearness(found[0].place)))
    return groups
