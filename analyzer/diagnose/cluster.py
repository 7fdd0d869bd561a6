"""All nodes' facts → one diagnosis: build the runs, choose one, and judge it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from analyzer.diagnose.advice import Adviser, decision_for, filled, next_line
from analyzer.diagnose.culprit.job import Job
from analyzer.diagnose.culprit.verdict import decide, first_ruling
from analyzer.diagnose.faults.ranking import Ranking, rank_faults
from analyzer.diagnose.notes import notes_on, on_an_empty_window
from analyzer.diagnose.progress.run import with_progress
from analyzer.diagnose.scheduled.bounds import scene_of
from analyzer.diagnose.scheduled.joining import with_account
from analyzer.diagnose.timeline.build import build
from analyzer.diagnose.timeline.choice import Choice, choose
from analyzer.diagnose.timeline.owners import UNPLACED
from analyzer.diagnose.timeline.scene import Scene
from analyzer.evidence.account import joined
from analyzer.knowledge import limits
from analyzer.knowledge.catalogue import TRACEBACK, Catalogue
from analyzer.model.diagnosis import (
    CardState,
    Code,
    Diagnosis,
    Evidence,
    Finding,
    NodeView,
    Particulars,
    Place,
    RunSummary,
    State,
    Verdict,
)
from analyzer.model.facts import FACTS_VERSION, Instance, NodeFacts
from analyzer.model.fault import Role
from analyzer.model.source import Source

_WITHOUT_RANKS = (Code.NO_PLOG, Code.RANKS_UNKNOWN, Code.FAILED_ALONE)


def diagnose(nodes: Sequence[NodeFacts], catalogue: Catalogue, choice: Choice) -> Diagnosis:
    if not any(node.readings for node in nodes):
        return _with_instances(nodes, catalogue, choice)
    from analyzer.diagnose.links.findings import ClusterLinks

    links = ClusterLinks(nodes, catalogue)
    return links.added_to(_with_instances(links.nodes, catalogue, choice))


def _with_instances(nodes: Sequence[NodeFacts], catalogue: Catalogue, choice: Choice) -> Diagnosis:
    instances = {instance.name: instance for node in nodes for instance in node.instances}
    reports = []
    for name, instance in sorted(instances.items()):
        if own := [part for node in nodes if (part := _part_in(node, instance, catalogue))]:
            reports.append((name, _diagnose(own, catalogue, replace(choice, job=None), nodes)))
    return replace(_diagnose(nodes, catalogue, choice, nodes), instances=tuple(reports))


def _part_in(node: NodeFacts, instance: Instance, catalogue: Catalogue) -> NodeFacts | None:
    """A node without the processes of its other instances, and of those that this one replaced."""
    own = [worker for worker in node.workers if worker.container in instance.containers]
    if not own and not any(worker.container for worker in node.workers):
        own = [worker for worker in node.workers if worker.address in instance.addresses]
    if not own:
        return None
    foreign = {worker.pid for worker in node.workers} - {worker.pid for worker in own}
    events = (event for event in node.events if event.pid not in foreign or not catalogue.sources.is_job(event.source))
    processes = (process for process in node.processes if process.pid not in foreign)
    return replace(node, workers=tuple(own), processes=tuple(processes), events=tuple(events))


def _diagnose(
    nodes: Sequence[NodeFacts], catalogue: Catalogue, choice: Choice, cluster: Sequence[NodeFacts]
) -> Diagnosis:
    timeline = build(nodes, catalogue)
    # An instance of a service is a part of the job, whose end says nothing of it.
    if account := joined(node.account for node in nodes) if nodes is cluster else None:
        scene = scene_of(timeline, choice, catalogue, account)
        diagnosis = with_account(_judge(Job(scene, cluster)), account, scene)
    else:
        scene = Scene(timeline, choose(timeline, choice), catalogue, choice.since)
        diagnosis = _judge(Job(scene, cluster))
    diagnosis = with_progress(diagnosis, scene, choice)
    if choice.since and choice.job is None and (note := on_an_empty_window(scene, choice.since)):
        return replace(diagnosis, notes=(note, *diagnosis.notes), empty_window=note)
    return diagnosis


def _judge(job: Job) -> Diagnosis:
    scene, adviser = job.scene, Adviser(job)
    rule, ruling = first_ruling(job)
    verdict = decide(job, rule, ruling)
    state = State.FAILED if verdict.culprits and scene.state == State.NO_FAILURE else scene.state
    age = _age(scene)
    ranking = rank_faults(scene, job.events, verdict, is_history=age is not None)
    faults = [adviser.with_particulars(finding) for finding in _with_library_advice(ranking, scene.catalogue)]
    if verdict.next_step:
        known = adviser.particulars(verdict.culprits[0]) if len(verdict.culprits) == 1 else Particulars()
        verdict = replace(verdict, next_step=filled(verdict.next_step, known))
    why = faults[0] if faults and (ranking.leads or not _says_more(verdict, state, faults[0])) else None
    if why and why.fault.is_hardware and not verdict.culprits:
        numbers = {adviser.particulars(place).rank for place in why.places}
        verdict = replace(verdict, ranks=tuple(sorted(number for number in numbers if number is not None)))
    drain = tuple(sorted(ranking.broken - {UNPLACED}))
    versions = {version for node in scene.nodes.values() for version in node.versions.items()}
    sources = {source for node in scene.nodes.values() for source in node.sources}
    if not any(node.positions for node in scene.nodes.values()):
        # Dumps that were all refused show nothing of the job.
        sources.discard(Source.POSITIONS)
    decision = decision_for(state, why, drain)
    step = next(iter(why.fault.do), None) if why else verdict.next_step if state != State.NO_FAILURE else None
    return Diagnosis(
        state=state,
        verdict=verdict,
        faults=tuple(faults),
        apart=tuple(ranking.apart),
        has_console=any(map(scene.catalogue.sources.is_console, sources)),
        runs=tuple(_summaries(scene)),
        nodes=tuple(_views(job, verdict)),
        notes=tuple(notes_on(job, rule, verdict)),
        versions=tuple(sorted(versions)),
        drain=drain,
        has_job_logs=bool(scene.ranks) or any(map(scene.catalogue.sources.is_job, sources)),
        why=why,
        decision=decision,
        next_step=next_line(decision, state, drain, step),
        age=age,
        stacks=scene.standstill.groups if scene.standstill else (),
    )


def _says_more(verdict: Verdict, state: State, top: Finding) -> bool:
    """Than a fault that is not about the culprit: it names one, or it has weighed the waits of several ranks."""
    has_weighed = len(verdict.first_errors) > 1 and verdict.code not in _WITHOUT_RANKS
    tells_of_a_hang = state == State.HUNG and top.fault.role != Role.SYMPTOM
    return state != State.NO_FAILURE and (bool(verdict.culprits) or has_weighed or tells_of_a_hang)


def _with_library_advice(ranking: Ranking, catalogue: Catalogue) -> list[Finding]:
    """The library that raised an exception says most where no entry knows it, and adds to a vague entry."""
    step = catalogue.library_advice(ranking.raised_in)
    if not (step and ranking.faults):
        return ranking.faults
    first, *others = ranking.faults
    fault = first.fault
    if fault.code.startswith(TRACEBACK):
        fault = replace(fault, do=(step, *fault.do))
    elif fault.vague:
        fault = replace(fault, do=(*fault.do, step))
    return [replace(first, fault=fault), *others]


def _age(scene: Scene) -> timedelta | None:
    """A job that still runs or hangs has not ended, however old its last line is."""
    collected = max(filter(None, (node.collected for node in scene.nodes.values())), default=None)
    if not (collected and scene.run and scene.run.end) or (scene.hang and scene.hang.live):
        return None
    age = scene.timeline.clocks.on_the_jobs_clock(collected) - scene.run.end
    return age if age > limits.OLD and scene.state != State.NO_FAILURE else None


def _summaries(scene: Scene) -> Iterator[RunSummary]:
    for number, run in enumerate(scene.timeline.runs, 1):
        state = scene.timeline.state_of(run)
        errors = [Evidence(rank.place, error.line) for rank in run.ranks for error in rank.process.errors[:1]]
        errors = errors or [Evidence(rank.place, event.line) for rank in run.ranks for event in rank.events[:1]]
        first = min(errors, key=lambda error: error.line.time or datetime.max, default=None)
        yield RunSummary(
            number=number,
            state=state,
            start=run.start,
            end=run.end,
            nodes=tuple(dict.fromkeys(rank.node for rank in run.ranks)),
            ranks=sum(rank.card is not None or rank.number is not None for rank in run.ranks),
            chosen=run is scene.run,
            first_error=first if state == State.FAILED else None,
            id=run.id,
            marks=run.marks if run is scene.run else (),
        )


def _by_stacks(scene: Scene) -> Iterator[tuple[Place, CardState]]:
    if scene.standstill and scene.state == State.NO_FAILURE:
        yield from ((place, CardState.HEALTHY) for group in scene.standstill.groups for place in group.places)
    elif scene.standstill:
        yield from ((place, CardState.VICTIM) for place in scene.standstill.waiting)


def _views(job: Job, verdict: Verdict) -> Iterator[NodeView]:
    scene = job.scene
    cards: dict[str, dict[int, CardState]] = defaultdict(dict)
    for name, node in scene.nodes.items():
        cards[name] = {card.number: CardState.NOT_SEEN if scene.ranks else CardState.HEALTHY for card in node.cards}
    for member in job.members:
        rank = member.rank
        if rank.card is not None:
            suffers = member.first_symptom or rank.stopped or rank.process.still_waiting
            state = CardState.VICTIM if suffers and scene.state != State.NO_FAILURE else CardState.HEALTHY
            cards[rank.node][rank.card] = CardState.NOT_SEEN if member.is_unheard else state
    for place, state in _by_stacks(scene):
        if place.card is not None:
            cards[place.node][place.card] = state
    for place in verdict.culprits:
        if place.card is not None:
            cards[place.node][place.card] = CardState.CULPRIT
    for name, states in cards.items():
        facts = scene.nodes.get(name) or NodeFacts(FACTS_VERSION, name)
        yield NodeView(
            name=name,
            cards=dict(sorted(states.items())),
            failure=facts.failure,
            gaps=facts.gaps,
            unread=facts.unread,
            clock_shift=scene.clocks.of(name).job.total_seconds(),
            has_logs=bool(facts.sources),
            sources=facts.sources,
            serials=_serials(facts),
            collected=facts.collected,
        )


def _serials(node: NodeFacts) -> dict[int, str]:
    """A card that has left the bus had a serial number before."""
    stages = filter(None, (node.readings.before, node.readings.after) if node.readings else ())
    return {card.number: card.serial for checks in stages for card in checks.cards if card.serial}
