"""The cluster's cabling: each card with its switch port, and what is wrong with it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct, field

from analyzer.diagnose.cards import Trouble, known
from analyzer.model.collected import Clock
from analyzer.model.links import Cabled, LinkEnd
from analyzer.model.readings import CardReadings, CheckReadings, Condition, Neighbour, Optics, Readings


class Station(Struct, frozen=True):
    """A node. Its readings are `stale` if this collection did not reach it."""

    name: str
    readings: Readings
    troubles: Sequence[Trouble]
    clock: Clock | None = None
    stale: bool = False


class Plug(Struct, eq=False):
    """A card's port as the latest check has it. One that is not `fresh` may have changed since."""

    end: LinkEnd
    now: CardReadings
    check: CheckReadings
    clock: Clock | None
    fresh: bool
    troubles: list[Trouble] = field(default_factory=list)

    @property
    def up(self) -> bool | None:
        states = [known(port.up) for port in self.now.ports]
        return False if False in states else True if True in states else None

    @property
    def address(self) -> str:
        return known(self.now.address) or ""

    @property
    def optics(self) -> Optics | None:
        return known(self.now.optics)

    @property
    def is_unwired(self) -> bool:
        """It never had a link, and lacks the module or the address for one."""
        histories = [known(port.history) for port in self.now.ports]
        never_up = self.up is False and all(history and not history.was_ever_up for history in histories)
        has_no_module = known(self.now.has_module) is False and not (self.now.copper or self.end.module_serial)
        return never_up and not self.end.switch and (has_no_module or known(self.now.address) == "")

    def having(self, *conditions: Condition) -> list[Trouble]:
        return [trouble for trouble in self.troubles if trouble.condition in conditions]

    @property
    def cabled(self) -> Cabled:
        pod = known(self.now.super_pod)
        return Cabled(self.end, self.up, known(self.now.speed), pod.id if pod else None)


def plugs_of(stations: Sequence[Station]) -> list[Plug]:
    any_is_later = any(station.readings.after for station in stations)
    plugs: list[Plug] = []
    for station in stations:
        check = station.readings.after or station.readings.before
        if check is None:
            continue
        fresh = not station.stale and (station.readings.after is not None or not any_is_later)
        own = {card.number: Plug(_end(station, card), card, check, station.clock, fresh) for card in check.cards}
        for trouble in station.troubles:
            if trouble.card is not None and trouble.card in own:
                own[trouble.card].troubles.append(trouble)
        plugs += own.values()
    return plugs


def _end(station: Station, card: CardReadings) -> LinkEnd:
    """A module that was pulled out is known by what the earlier check read of it."""
    seen, neighbour = station.readings.of_card(card.number), station.readings.neighbour(card.number) or Neighbour("")
    modules = (known(reading.optics) for reading in seen)
    return LinkEnd(
        station.name,
        card.number,
        switch=neighbour.switch,
        port=neighbour.port,
        chassis=neighbour.chassis,
        module_serial=next((module.serial for module in modules if module and module.serial), ""),
        card_serial=next((reading.serial for reading in seen if reading.serial), ""),
    )


def spare_ports(plugs: Sequence[Plug]) -> list[Plug]:
    """Ports that are unwired on every node are the site's choice."""
    alike = defaultdict(list)
    for plug in plugs:
        alike[plug.end.card].append(plug)
    return [plug for rail in alike.values() if rail[1:] and all(each.is_unwired for each in rail) for plug in rail]


def by_switch(plugs: Iterable[Plug]) -> dict[tuple[str, str], list[Plug]]:
    behind = defaultdict(list)
    for plug in plugs:
        if plug.end.switch:
            behind[plug.end.switch_id].append(plug)
    return behind
