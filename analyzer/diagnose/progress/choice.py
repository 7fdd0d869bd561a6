"""Which consoles' steps are the diagnosed run's."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from msgspec import Struct

from analyzer.diagnose.timeline.runs import Run
from analyzer.diagnose.timeline.scene import Scene
from analyzer.model.track import Track

# The consoles of one job fall silent within this of each other, and of its other logs' start.
_TOGETHER = timedelta(minutes=5)
# Every rank may print the same steps.
_MOST_CONSOLES = 16


class Telling(Struct, frozen=True):
    """What one console tells of one start of the job. `shift` brings its times onto the common clock."""

    node: str
    tracks: tuple[Track, ...]
    shift: timedelta

    @property
    def period(self) -> tuple[datetime, datetime] | None:
        times = [point.time for track in self.tracks for point in (track.points[0], track.points[-1]) if point.time]
        return (min(times) + self.shift, max(times) + self.shift) if times else None

    @property
    def superseded(self) -> bool:
        return self.tracks[0].superseded

    @property
    def written(self) -> float:
        return self.tracks[0].written or 0

    @property
    def gist(self) -> object:
        lasts = (track.points[-1] for track in self.tracks)
        return tuple((last.step, last.broken, last.waiting, last.throughput == 0) for last in lasts)


def choose_tellings(scene: Scene, since: datetime | None) -> tuple[list[Telling], list[Telling]]:
    """Those of the run, and those of earlier starts in the same files."""
    since = since and scene.timeline.clocks.on_the_jobs_clock(since)
    every = [told for told in _tellings(scene) if not (since and told.period and told.period[1] < since)]
    run, current = scene.run, [told for told in every if not told.superseded]
    if run and run.start and run.end and _is_followed(scene):
        during = [t for t in every if t.period and t.period[0] <= run.end and t.period[1] >= run.start]
        return _distinct(_latest(during)), []
    chosen = _distinct(_latest([told for told in current if not (run and _is_before(told, run))]))
    files = {(told.node, told.tracks[0].file) for told in chosen or current[:1] or every[:1]}
    return chosen, [told for told in every if told.superseded and (told.node, told.tracks[0].file) in files]


def _is_before(told: Telling, run: Run) -> bool:
    """A console whose job is the run's only evidence is the run's, however its times read."""
    has_ended = bool(run.start and told.period and told.period[1] < run.start - _TOGETHER)
    return has_ended and (
        any(rank.logged for rank in run.ranks) or (told.node, told.tracks[0].file) not in run.launches
    )


def _is_followed(scene: Scene) -> bool:
    """Did another job start after the diagnosed one? A helper process that wrote a plog is none."""
    runs = scene.timeline.runs
    return any(run.seats or run.launches for run in runs[runs.index(scene.run) + 1 :]) if scene.run else False


def _tellings(scene: Scene) -> Iterator[Telling]:
    for name, node in scene.nodes.items():
        shift = scene.clocks.of(name).job
        files: dict[str, list[Track]] = {}
        for track in node.tracks:
            if track.superseded:
                yield Telling(name, (track,), shift)
            else:
                files.setdefault(track.file, []).append(track)
        yield from (Telling(name, tuple(tracks), shift) for tracks in files.values())


def _latest(tellings: list[Telling]) -> list[Telling]:
    """A folder may keep the consoles of earlier jobs. Those without times are dated by their last change."""
    began = max((told.period[0] for told in tellings if told.period), default=None)
    written = max((told.written for told in tellings), default=0) - _TOGETHER.total_seconds()
    dated = [told for told in tellings if told.period and began and told.period[1] + _TOGETHER / 5 >= began]
    undated = [told for told in tellings if not told.period and told.written >= written]
    return [*(told for told in dated if not undated or told.written >= written), *undated]


def _distinct(tellings: list[Telling]) -> list[Telling]:
    firsts = {told.gist: told for told in reversed(tellings)}
    in_order = [told for told in tellings if firsts[told.gist] is told]
    return sorted(in_order, key=lambda told: -max(track.points[-1].broken for track in told.tracks))[:_MOST_CONSOLES]
