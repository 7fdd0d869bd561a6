"""Links that were lost together, and the part that they share."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from msgspec import Struct

from analyzer.diagnose.cards import Trouble, known
from analyzer.diagnose.links import single
from analyzer.diagnose.links.stations import Plug
from analyzer.knowledge.limits import BURST
from analyzer.model.links import Part, PartKind
from analyzer.model.readings import Condition

# So many of a switch's ports, and all that are known, do not fail one by one.
_MANY_PORTS = 4


class Loss(Struct, frozen=True, eq=False):
    plug: Plug
    trouble: Trouble

    @property
    def time(self) -> datetime | None:
        time, clock = self.trouble.line.time, self.plug.clock
        return time - timedelta(seconds=clock.offset + clock.zone) if time and clock else time

    @property
    def time_by_the_check(self) -> datetime | None:
        """Where no clock was measured, the checks are taken to have been made at one moment."""
        histories = (known(port.history) for port in self.plug.now.ports)
        read = next((history.read for history in histories if history), None)
        time = self.trouble.line.time
        return datetime(2000, 1, 1) - (read - time) if read and time and not self.plug.clock else None


Explained = tuple[Part, list[Loss]]
Behind = Mapping[tuple[str, str], list[Plug]]


def wide_outages(losses: Sequence[Loss], switches: Behind) -> Iterator[Explained]:
    """A switch's ports come back one by one, so that one outage may be brief for some cards and long for others."""
    dated = (loss for loss in losses if loss.time and not single.has_a_bad_module(loss.plug))
    for group in _grouped(dated, _switch_of):
        for moment in _moments(group):
            brief = sum(loss.trouble.condition == Condition.BRIEF_OUTAGE for loss in moment)
            if 0 < brief < len(moment) and not any(loss.trouble.standing for loss in moment):
                yield from _switches(moment, switches)


def _switch_of(loss: Loss) -> Hashable:
    return loss.plug.end.switch and loss.plug.end.switch_id


def shared_parts(losses: Sequence[Loss], switches: Behind, nodes: int) -> Iterator[Explained]:
    """The widest part is tried first. A loss that none explains is its card's own. `nodes` counts the cluster's."""
    left = [loss for loss in losses if not loss.plug.having(Condition.NO_MODULE)]
    steps: list[tuple[Callable[[Loss], Hashable], Callable[[list[Loss], Behind], Iterator[Explained]]]] = [
        (_switch_of, _switches),
        (lambda loss: loss.plug.end.node, _nodes),
        (lambda loss: loss.plug.end.port and (loss.plug.end.switch_id, loss.plug.end.socket), _split_ports),
    ]
    with_a_switch: list[Loss] = []
    for key, explain in steps:
        explained: set[Loss] = set()
        for group in _grouped(left, key):
            for part, own in explain(group, switches):
                explained.update(own)
                with_a_switch += own if part.kind == PartKind.SWITCH else ()
                yield part, own
        left = [loss for loss in left if loss not in explained and not single.has_a_bad_module(loss.plug)]
    yield from _unnamed_switches([loss for loss in left if not loss.plug.end.switch], with_a_switch, nodes)


def _grouped(losses: Iterable[Loss], key: Callable[[Loss], Hashable]) -> list[list[Loss]]:
    groups = defaultdict(list)
    for loss in losses:
        groups[key(loss)].append(loss)
    return [group for name, group in groups.items() if name and len(group) > 1]


def _moments(losses: list[Loss]) -> list[list[Loss]]:
    """The losses that have a time, in groups that came together. The largest is first."""
    group_of = {loss: [loss] for loss in losses if loss.time}
    by_the_clocks = {loss: time for loss in losses if (time := loss.time)}
    by_the_checks = {loss: time for loss in losses if (time := loss.time_by_the_check)}
    for times in (by_the_clocks, by_the_checks):
        for earlier, later in pairwise(sorted(times, key=times.__getitem__)):
            group, other = group_of[earlier], group_of[later]
            if group is not other and times[later] - times[earlier] <= BURST:
                group += other
                group_of.update(dict.fromkeys(other, group))
    return sorted({id(group): group for group in group_of.values()}.values(), key=len, reverse=True)


def _with_the_undated(losses: list[Loss], spared: bool) -> list[list[Loss]]:
    """A link that is down since no known time belongs to the loss that stands, if that spared no card."""
    moments = _moments(losses)
    undated = [] if spared else [loss for loss in losses if not loss.time]
    standing = next((moment for moment in moments if any(loss.trouble.standing for loss in moment)), None)
    if standing:
        standing += undated
    return moments if standing or not undated else [*moments, undated]


def _sockets(losses: Iterable[Loss]) -> int:
    ends = (loss.plug.end for loss in losses)
    return len({(end.switch_id, end.socket) if end.port else end for end in ends})


def _many_undated(losses: Iterable[Loss]) -> list[Loss]:
    """A few links that are down since no known time may have failed one by one."""
    undated = [loss for loss in losses if not loss.time]
    return undated if _sockets(undated) >= _MANY_PORTS else []


def _nodes_of(losses: Iterable[Loss]) -> set[str]:
    return {loss.plug.end.node for loss in losses}


def _spared(plugs: Iterable[Plug], losses: Iterable[Loss] = ()) -> list[Plug]:
    hit = {loss.plug for loss in losses}
    return [plug for plug in plugs if plug.fresh and plug.up and plug not in hit]


def _part(kind: PartKind, losses: list[Loss], rivals: tuple[PartKind, ...], spared: int) -> Explained:
    plugs = sorted({loss.plug for loss in losses}, key=lambda plug: (plug.end.node, plug.end.card))
    measures = single.light(plugs[0]) if plugs[0].up is False else ()
    return Part(kind, tuple(plug.end for plug in plugs), rivals, measures, spared=spared), losses


def _without_bad_modules(losses: list[Loss]) -> list[Loss]:
    """Unless there are so many that they must have gone dark with their links."""
    bad = [loss for loss in losses if single.has_a_bad_module(loss.plug)]
    is_common = _sockets(bad) >= _MANY_PORTS and len(_nodes_of(bad)) > 1 and 2 * len(bad) > len(losses)
    return losses if is_common else [loss for loss in losses if loss not in bad]


def _switches(losses: list[Loss], switches: Behind) -> Iterator[Explained]:
    def is_wide(group: list[Loss]) -> bool:
        return len(_nodes_of(group)) > 1 and _sockets(group) > 1

    behind = switches[losses[0].plug.end.switch_id]
    losses = _without_bad_modules(losses)
    any_is_up = bool(_spared(behind))
    moments = [moment for moment in _with_the_undated(losses, any_is_up) if is_wide(moment)]
    standing = [loss for loss in losses if loss.trouble.standing]
    explains_most = any(2 * len(set(moment) & set(standing)) > len(standing) for moment in moments)
    if not (any_is_up or explains_most) and is_wide(standing) and _sockets(standing) >= _MANY_PORTS:
        moments = [*(moment for moment in moments if set(moment).isdisjoint(standing)), standing]
    for moment in moments:
        spared = _spared(behind, moment)
        yield _part(PartKind.SWITCH, moment, (PartKind.FIBRE,) if spared else (), len(spared))


def _nodes(losses: list[Loss], switches: Behind) -> Iterator[Explained]:
    """Several ports of one node. That is their switch's doing only if no card behind it was spared."""
    losses = [loss for loss in losses if not single.has_a_bad_module(loss.plug)]
    for moment in filter(None, [*_moments(losses), _many_undated(losses)]):
        first, *others = {loss.plug.end.switch_id for loss in moment}
        if _sockets(moment) < 2 or not all(loss.plug.end.switch for loss in moment):
            continue
        if not (others or _spared(switches[first], moment)):
            yield _part(PartKind.SWITCH, moment, (PartKind.NODE_CABLES,), 0)
        else:
            yield _part(PartKind.NODE_CABLES, moment, (PartKind.SWITCH_PORT,), 0)


def _split_ports(losses: list[Loss], switches: Behind) -> Iterator[Explained]:
    behind = switches[losses[0].plug.end.switch_id]
    sharing = [plug for plug in behind if plug.end.socket == losses[0].plug.end.socket]
    for moment in _with_the_undated(losses, bool(_spared(sharing))):
        if len({loss.plug.end.port for loss in moment}) > 1 and not _spared(sharing, moment):
            spared = _spared(behind, moment)
            rivals = (PartKind.FIBRE,) if spared else (PartKind.FIBRE, PartKind.SWITCH)
            yield _part(PartKind.SPLIT_PORT, moment, rivals, len(spared))


def _unnamed_switches(losses: list[Loss], with_a_switch: list[Loss], nodes: int) -> Iterator[Explained]:
    """Ports whose neighbours were never seen. A cluster of two nodes may have no switch, but a larger one has."""
    both = [*losses, *with_a_switch]
    for moment in [*_moments(both), _many_undated(both)] if losses else ():
        own = [loss for loss in moment if not loss.plug.end.switch]
        if own and (len(own) < len(moment) or (nodes > 2 and len(_nodes_of(own)) > 1)):
            yield _part(PartKind.SWITCH, own, (PartKind.FIBRE,), 0)
