"""Separate the jobs, and the attempts of one job, that share nodes and log folders."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from msgspec import Struct, field

from analyzer.diagnose.timeline.clocks import Clocks
from analyzer.diagnose.timeline.launches import Launch
from analyzer.diagnose.timeline.rank import Rank
from analyzer.knowledge import limits

# A part is joined to one of the latest runs that share a name with it.
_RECENT = 64


class Run(Struct, eq=False):
    ranks: list[Rank] = field(default_factory=list)
    seats: set[tuple[str, int]] = field(default_factory=set)
    cards: set[tuple[str, str | None, int]] = field(default_factory=set)
    sizes: dict[str, int] = field(default_factory=dict)
    roots: dict[str, str] = field(default_factory=dict)
    launches: dict[tuple[str, str], Launch] = field(default_factory=dict)
    node_starts: dict[str, datetime] = field(default_factory=dict)
    start: datetime | None = None
    end: datetime | None = None

    def add(self, rank: Rank, clocks: Clocks) -> None:
        self.ranks.append(rank)
        for seat in rank.process.members:
            self.seats.add((seat.communicator, seat.rank))
            if seat.size:
                self.sizes[seat.communicator] = seat.size
            if seat.created_as:
                self.roots[seat.communicator] = seat.created_as
        for launch in rank.launches:
            self.launches[rank.node, launch.file] = launch
        if rank.card is not None:
            self.cards.add((rank.node, rank.process.server, rank.card))
        start, end = _span(rank, clocks)
        if start:
            self.node_starts[rank.node] = min(start, self.node_starts.get(rank.node, start))
            self.start = min(start, self.start or start)
        if end:
            self.end = max(end, self.end or end)

    @property
    def id(self) -> str:
        """It stays the same when other runs come and go, and mostly when more of its nodes are collected."""
        roots = (name for rank in self.ranks if rank.widest and (name := rank.widest.root_name))
        processes = (f"{rank.node} {rank.process.pid} {rank.start}" for rank in self.ranks if rank.logged)
        launches = (f"{node} {file} {launch.number} {launch.start}" for (node, file), launch in self.launches.items())
        mark = min(roots, default="") or min(processes, default="") or min(launches, default="")
        return f"r{hashlib.sha256(mark.encode(errors='replace')).hexdigest()[:7]}"

    @property
    def marks(self) -> tuple[str, ...]:
        """Its first communicator's name, and each node's first process or launch, with times as they were written."""
        roots = [name for rank in self.ranks if rank.widest and (name := rank.widest.root_name)]
        starts = [(rank.start, rank.node, str(rank.process.pid)) for rank in self.ranks if rank.logged and rank.start]
        starts += [(launch.start, node, file) for (node, file), launch in self.launches.items() if launch.start]
        firsts = {(node, who.isdecimal()): f"{node} {who} {start}" for start, node, who in sorted(starts, reverse=True)}
        return (*sorted(roots)[:1], *sorted(firsts.values()))

    def clashes(self, other: "Run") -> bool:
        resized = any(self.sizes.get(name, size) != size for name, size in other.sizes.items())
        remade = any(self.roots.get(name, root) != root for name, root in other.roots.items())
        return resized or remade or not self.seats.isdisjoint(other.seats) or not self.cards.isdisjoint(other.cards)

    def holds(self, rank: Rank) -> bool:
        """Has it a process on this one's card?"""
        return any((node, card) == (rank.node, rank.card) for node, _, card in self.cards)

    def has_another_launch(self, rank: Rank) -> bool:
        return any(self.launches.get((rank.node, launch.file), launch) is not launch for launch in rank.launches)

    @property
    def is_complete(self) -> bool:
        taken = Counter(name for name, _ in self.seats)
        return bool(self.sizes) and all(taken[name] >= size for name, size in self.sizes.items())


def _span(rank: Rank, clocks: Clocks) -> tuple[datetime | None, datetime | None]:
    shift = clocks.of(rank.node).job
    start, end = rank.entered or rank.start, rank.end
    return start and start + shift, end and end + shift


def _run_of(ranks: Iterable[Rank], clocks: Clocks) -> Run:
    run = Run()
    for rank in ranks:
        run.add(rank, clocks)
    return run


def separate(ranks: Sequence[Rank], clocks: Clocks) -> list[Run]:
    """The runs, oldest first."""
    ordered = sorted(ranks, key=lambda rank: _span(rank, clocks)[0] or datetime.max)
    ranked = _by_shared_names(_by_unique_names([rank for rank in ordered if rank.process.members], clocks), clocks)
    complete = {run for run in ranked if run.is_complete}
    homes = {launch: run for run in ranked for rank in run.ranks for launch in rank.launches}
    others: list[Run] = []
    for group in _by_launch([rank for rank in ordered if not rank.process.members]):
        home = next((homes[launch] for rank in group for launch in rank.launches if launch in homes), None)
        home = home or _beside_ranks(group, ranked, complete, clocks) or _beside_others(group, others, clocks)
        if home is None:
            others.append(home := Run())
        for rank in group:
            home.add(rank, clocks)
            homes |= dict.fromkeys(rank.launches, home)
    return sorted([*ranked, *others], key=lambda run: run.start or datetime.min)


def _by_launch(ranks: list[Rank]) -> Iterable[list[Rank]]:
    groups: dict[object, list[Rank]] = defaultdict(list)
    for rank in ranks:
        groups[rank.launches[0] if rank.launches else rank].append(rank)
    return groups.values()


def _by_unique_names(ranks: list[Rank], clocks: Clocks) -> list[Run]:
    """A resumed process keeps its communicator's name, so there its earlier lives make a run of their own."""
    lives: dict[object, list[Rank]] = defaultdict(list)
    for rank in ranks:
        for seat in rank.process.members:
            lives[seat.root_name or seat.communicator, seat.rank, rank.node, rank.process.pid].append(rank)
    resumed_at: dict[str | None, datetime] = {}
    for same in lives.values():
        if len(same) > 1 and (start := _span(same[-1], clocks)[0]):
            for seat in same[-1].process.members:
                resumed_at[seat.root_name] = min(start, resumed_at.get(seat.root_name, start))
    superseded = {rank for same in lives.values() for rank in same[:-1]}
    leader = {rank: rank for rank in ranks}

    def root(rank: Rank) -> Rank:
        while leader[rank] is not rank:
            leader[rank] = leader[leader[rank]]
            rank = leader[rank]
        return rank

    def was_left_behind(rank: Rank, name: str) -> bool:
        end = _span(rank, clocks)[1] if name in resumed_at and not rank.process.resumed else None
        return bool(end and end < resumed_at[name])

    first: dict[object, Rank] = {}
    for rank in ranks:
        for name in filter(None, (seat.root_name for seat in rank.process.members)):
            is_earlier = rank in superseded or was_left_behind(rank, name)
            leader[root(rank)] = root(first.setdefault((name, is_earlier), rank))
    groups: dict[Rank, list[Rank]] = defaultdict(list)
    for rank in ranks:
        groups[root(rank)].append(rank)
    return [_run_of(group, clocks) for group in groups.values()]


def _by_shared_names(parts: list[Run], clocks: Clocks) -> list[Run]:
    """Join on each node first, where one clock orders the attempts; then across nodes, whose clocks may differ."""
    by_node: dict[str, list[Run]] = defaultdict(list)
    for part in parts:
        by_node[part.ranks[0].node].append(part)
    local = [_join(own, limits.SAME_NODE_START, clocks) for own in by_node.values()]
    anywhere = limits.ANY_ZONE + limits.SAME_NODE_START
    # Where every node saw as many attempts, their order pairs them better than their clocks do.
    if len(local) > 1 and len({len(attempts) for attempts in local}) == 1:
        local = [_join(list(attempt), anywhere, clocks) for attempt in zip(*local, strict=True)]
    return _join([run for runs in local for run in runs], anywhere, clocks)


def _group_names(run: Run) -> set[str]:
    seats = (seat for rank in run.ranks for seat in rank.process.members)
    return {seat.communicator for seat in seats if seat.communicator != seat.root_name}


def _join(parts: list[Run], within: timedelta, clocks: Clocks) -> list[Run]:
    """Join parts that name one communicator and claim none of its ranks twice, the nearest in time first."""
    runs: list[Run] = []
    named: dict[str, list[Run]] = defaultdict(list)
    for part in sorted(parts, key=lambda part: part.start or datetime.max):
        names = _group_names(part)
        near = dict.fromkeys(run for name in names for run in named[name][-_RECENT:])
        fitting = [run for run in near if _gap(run, part) <= within and not run.clashes(part)]
        fitting.sort(key=lambda run: _gap(run, part))
        home = fitting[0] if fitting else part
        if home is part:
            runs.append(part)
        else:
            _absorb(home, part, clocks)
        # A part can be the bridge between runs that so far shared no communicator.
        for other in fitting[1:]:
            if not home.clashes(other):
                _absorb(home, other, clocks)
                runs.remove(other)
                names |= _group_names(other)
                for name in names:
                    named[name] = [run for run in named[name] if run is not other]
        for name in names:
            if home not in named[name][-_RECENT:]:
                named[name].append(home)
    return runs


def _absorb(home: Run, other: Run, clocks: Clocks) -> None:
    for rank in other.ranks:
        home.add(rank, clocks)


def _gap(run: Run, other: Run) -> timedelta:
    return abs(run.start - other.start) if run.start and other.start else timedelta()


def _beside_ranks(group: list[Rank], runs: list[Run], complete: set[Run], clocks: Clocks) -> Run | None:
    """Processes without a rank may be ones that a run lacks, or its helpers; else they are another job's."""
    own = _run_of(group, clocks)
    first = group[0]
    only_a_log = all(rank.is_anonymous for rank in group)
    errors = [event.line.time for rank in group for event in rank.events if event.line.time] if only_a_log else []
    shift = clocks.of(first.node).job
    troubled = [rank for rank in group if _is_troubled(rank) and not rank.process.waits]
    fitting = []
    for run in runs:
        if any(run in complete or run.holds(rank) for rank in troubled):
            continue
        begun = run.node_starts.get(first.node, run.start)
        if not (own.start and own.end and begun and run.end):
            fitting.append(((True, datetime.max - (begun or datetime.min)), run))
            continue
        if only_a_log and run.has_another_launch(first) and own.start > run.end:
            continue
        # A quiet run's logs stop at its start, so a log that has only its errors' times may be its own much later.
        may_still_run = bool(errors) and first.start == min(errors) and not _has_ended(run)
        if own.end >= begun - limits.SAME_JOB and (own.start <= run.end + limits.SAME_JOB or may_still_run):
            moment = max(errors) + shift if errors else None
            fitting.append(((bool(moment and moment < begun), abs((moment or own.start) - begun)), run))
    return min(fitting, key=lambda found: found[0])[1] if fitting else None


def _is_troubled(rank: Rank) -> bool:
    return not rank.is_anonymous and bool(rank.process.errors or rank.events or rank.exits or rank.process.resumed)


def _has_ended(run: Run) -> bool:
    return any(rank.process.errors or rank.process.finished for rank in run.ranks)


def _beside_others(group: list[Rank], runs: list[Run], clocks: Clocks) -> Run | None:
    """Launches on several nodes are one run if they overlap. A file's attempts pair with another's in their order."""
    own = _run_of(group, clocks)
    numbers = {rank.number for rank in group if rank.number is not None and rank.exits}

    def fits(run: Run) -> bool:
        if any(run.has_another_launch(rank) or (rank.card is not None and run.holds(rank)) for rank in group):
            return False
        if any(rank.number in numbers and rank.exits for rank in run.ranks):
            return False
        return not (own.start and run.end and own.start > run.end + limits.SAME_JOB)

    def distance(run: Run) -> timedelta:
        return abs(run.end - own.end) if run.end and own.end else timedelta()

    is_a_launch = bool(group[0].launches)
    return min(filter(fits, runs[-_RECENT:] if is_a_launch else runs[-1:]), key=distance, default=None)
