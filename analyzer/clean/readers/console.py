"""A job's console: its errors, its signs of life, and what the launcher said of each process.

[rank1]: KeyError: 'labels'
E0406 01:40:50.871000 201703 api.py:869] failed (exitcode: -11) local_rank: 0 (pid: 201768) of binary: python3
"""

import re
from collections import deque
from functools import partial

from msgspec.structs import replace

from analyzer.base.prefixes import Prefixed, disentangle
from analyzer.base.search import count_lines
from analyzer.base.text import decode
from analyzer.clean.matcher import Match, Matcher
from analyzer.clean.progress.formats import formats_for
from analyzer.clean.progress.keeping import Sibling
from analyzer.clean.progress.reader import ASKED_TO_STOP, StepReader
from analyzer.clean.readers import levels, mindie, tracebacks
from analyzer.clean.readers.levels import Level
from analyzer.clean.readers.reading import EventLog, Findings, Reader, context
from analyzer.clean.readers.signs import SignLog
from analyzer.clean.readers.waits import wait_of
from analyzer.clean.scanner import MOST_AHEAD, Hit, ScannedBlock
from analyzer.find.logs import LogFile
from analyzer.knowledge.catalogue import TRACEBACK, UNRECOGNISED
from analyzer.knowledge.families import Sighting
from analyzer.knowledge.signals import Mark
from analyzer.knowledge.sources import number_in_path
from analyzer.model.facts import Event, Exit, ExitKind, Form, Line, Sign, SignKind
from analyzer.model.fault import Role
from analyzer.model.signal import Topic

_MOST_EXITS, _MOST_PENDING, _LONGEST_TRACEBACK, _LONGEST_MESSAGE = 8192, 1000, 600, 30
_PASSED_OVER, _IN_A_THREAD = "heading", "thread"
_SIGNS = {Topic.LAUNCH: SignKind.LAUNCH, Topic.STOP: SignKind.STOP}


class ConsoleReader(Reader):
    def __init__(self, file: LogFile, matcher: Matcher) -> None:
        super().__init__(file, matcher)
        self._events = EventLog()
        self._exits: deque[Exit] = deque(maxlen=_MOST_EXITS)
        self._signs = SignLog(self)
        self._steps = StepReader(formats_for(matcher.catalogue, file.source), self.stamp)
        self._workers = mindie.WorkerLines()
        self._versions: dict[str, str] = {}
        self._marks_in = partial(matcher.marks_in, file.source)
        # The lines ahead that a traceback has accounted for.
        self._told: set[tuple[int, int | None]] = set()
        # For each speaker, the first lines of its present chain of tracebacks, and how the last one was printed.
        self._chains: dict[object, list[int]] = {}
        self._forms: dict[int, Form | None] = {}
        self._has_ranks = False
        self._block: ScannedBlock | None = None

    def among(self, seen: set[object]) -> Reader:
        self._steps.siblings = Sibling(seen, self.file.modified)
        return self

    def pass_over(self, end: bytes, next_number: int) -> bool:
        return not self._signs.is_watching and self._steps.take_by_end(end, next_number)

    def take_block(self, block: ScannedBlock) -> None:
        if block.number == 1:
            self._signs.read_opening(decode(self.head).split("\n")[:-1])
        position, number = block.begin, block.number
        self._block = block
        for hit in block.hits:
            self._read_gap(block.window, position, hit.start, number)
            self.take(hit)
            position, number = max(hit.end, position), hit.number
        self._read_gap(block.window, position, block.stop, number)
        self._steps.take(block)

    def _read_gap(self, window: bytes, begin: int, stop: int, number: int) -> None:
        if self._signs.is_watching and (last_step := self._signs.read_gap(window, begin, stop, number)):
            self._events.interrupt(last_step + 1)

    def take(self, hit: Hit) -> None:
        parts = disentangle(hit.text, self._signs.hosts)
        for said in parts:
            text = tracebacks.untangled(said.body)
            tags = hit.tags if len(parts) == 1 and text == said.body else self._tags(text)
            self._take_part(hit, said._replace(body=text), tags)

    def _tags(self, text: str) -> tuple[str, ...]:
        return self.matcher.scanner(self.file.source).tags(text.encode(errors="replace"))

    def _take_part(self, hit: Hit, said: Prefixed, tags: tuple[str, ...]) -> None:
        if levels.is_source_code(said.body) and self._is_under_a_frame(hit, said):
            return
        quiet = levels.is_quiet(said.body)
        is_warned = not quiet and self._is_under_a_warning(hit, said)
        marks, sightings = self.matcher.match(tags, said.body, quiet)
        if Topic.CAUGHT in marks and not quiet and not tracebacks.bare_exception(levels.without_head(said.body)):
            quiet = True
            marks, sightings = self.matcher.match(tags, said.body, quiet)
        self._note_life(hit, said, marks, quiet or is_warned)
        if (hit.number, said.rank) in self._told:
            self._told.discard((hit.number, said.rank))
        elif Topic.TRACEBACK in marks and marks[Topic.TRACEBACK].kind == "start":
            self._note_traceback(hit, said, quiet or is_warned)
        elif is_warned:
            self._note_warned(hit, said, Match(marks, sightings))
        else:
            self._note_error(hit, said, Match(marks, sightings), quiet)

    def _above(self, hit: Hit, said: Prefixed, count: int) -> list[str]:
        parts = (part for text in hit.before(count) for part in disentangle(text, self._signs.hosts))
        return [part.body for part in parts if part.speaker == said.speaker]

    def _below(self, hit: Hit, said: Prefixed, count: int) -> list[tuple[int, str]]:
        """Ranks that share a console interleave their lines."""
        return [
            (offset, part.body)
            for offset, text in enumerate(hit.after(count), 1)
            for part in disentangle(text, self._signs.hosts)
            if part.speaker == said.speaker
        ]

    def _is_under_a_frame(self, hit: Hit, said: Prefixed) -> bool:
        above = self._above(hit, said, 2)
        return bool(above) and levels.without_head(above[-1]).startswith('  File "')

    def _is_under_a_warning(self, hit: Hit, said: Prefixed) -> bool:
        if not levels.is_continuation(said.body):
            return False
        return levels.is_under_a_warning(said.body, self._above(hit, said, _LONGEST_MESSAGE))

    def _note_life(self, hit: Hit, said: Prefixed, marks: dict[Topic, Mark], quiet: bool) -> None:
        for topic, mark in marks.items():
            if topic == Topic.MINDIE:
                self._workers.take(self, hit._replace(text=said.body), mark)
            elif topic == Topic.VERSION:
                self._versions[mark.kind] = mark.values["version"]
            elif topic == Topic.EXIT and not (quiet and mark.kind == ExitKind.RAISED):
                self._note_exit(hit, said, mark)
            elif topic in _SIGNS or topic == Topic.DONE:
                self._signs.add(_SIGNS.get(topic) or SignKind(mark.kind), self.line(hit), said)
                self._events.interrupt(hit.number)
            elif topic in (Topic.ORPHAN, Topic.WAITING) and not self._signs.is_watching:
                self._read_last_step(hit.window, hit.start, hit.number)

    def _read_last_step(self, window: bytes, stop: int, number: int) -> None:
        begin = max(stop - MOST_AHEAD, 0)
        self._signs.read_last_step(window, begin, stop, number - count_lines(window, begin, stop))

    def _note_exit(self, hit: Hit, said: Prefixed, mark: Mark) -> None:
        values, kind = dict(mark.values), ExitKind(mark.kind)
        if kind == ExitKind.SUMMARY:
            for text in self._above(hit, said, 8)[-2:]:
                values |= next((m.values for m in self._marks_in(text) if m.kind == ExitKind.SUMMARY), {})
        exit = Exit(
            line=self.line(hit),
            pid=values.get("pid", 0),
            rank=values.get("rank", said.rank),
            logic_card=values.get("logic_card"),
            status=values.get("status"),
            stopped=kind == ExitKind.STOPPED or values.get("status") in ASKED_TO_STOP,
            kind=kind,
            label=said.label,
            host=values.get("host"),
            launcher=values.get("launcher"),
        )
        self._exits += [replace(exit, label=str(task)) for task in values.get("tasks", ())] or [exit]
        if kind == ExitKind.STATUS:
            self._events.interrupt(hit.number)

    def _note_traceback(self, hit: Hit, said: Prefixed, quiet: bool) -> None:
        """An exception that an entry knows is that entry's event; any other is an event of its own."""
        raised = tracebacks.read_traceback(said.body, self._below(hit, said, _LONGEST_TRACEBACK), self._marks_in)
        if raised is None:
            return
        if len(self._told) > _MOST_PENDING:
            self._told.clear()
        if (hit.number + raised.offset, said.rank) in self._told:
            return
        self._told.add((hit.number + raised.offset, said.rank))
        form = self._form_of(hit, said, raised, quiet)
        if form is None:
            return
        matches = [self.matcher.match_line(self.file.source, line) for line in raised.message]
        match = next((match for match in matches if match.sightings), matches[0])
        roles = {self.matcher.catalogue.get(sighting.code).role for sighting in match.sightings}
        implied = raised.own_link if Role.SYMPTOM in roles else None
        if (implied := implied or raised.within) and Role.CAUSE not in roles:
            match = Match({}, [Sighting(implied, implied)])
        sightings = match.sightings or [Sighting("", TRACEBACK + raised.name)]
        event = self._event(hit, said, match.marks, raised.text, Form.EXIT if Topic.EXIT in match.marks else form)
        if raised.host and any(self.matcher.catalogue.get(found.code).is_hardware for found in sightings):
            event = replace(event, label=raised.host)
        for sighting in sightings:
            kind_of_message = re.sub(r"\d+", "", raised.message[0][:80])
            self._add(replace(event, code=sighting.code, raised_in=raised.raised_in), kind_of_message)

    def _form_of(self, hit: Hit, said: Prefixed, raised: tracebacks.Raised, quiet: bool) -> Form | None:
        """None for an exception that Python itself passes over. A chain has the form of its last traceback."""
        above = self._above(hit, said, 8)
        chain = self._chains.get(said.speaker, []) if tracebacks.is_chained(above, self._marks_in) else []
        heading = above[-1] if above else ""
        catchers = {mark.kind for mark in self._marks_in(heading) if mark.topic == Topic.CAUGHT}
        follows_a_warning = bool(chain) and self._forms.get(chain[-1]) == Form.WARNED
        form: Form | None = Form.HANDLED
        if _PASSED_OVER in catchers or raised.is_a_helpers or (chain and self._forms.get(chain[-1]) is None):
            form = None
        elif quiet or raised.has_a_fallback or (follows_a_warning and not raised.is_outermost):
            form = Form.WARNED
        elif raised.is_outermost:
            form = Form.UNCAUGHT
        elif levels.level_of(heading) == Level.WARNING or _IN_A_THREAD in catchers:
            form = Form.WARNED
        if len(self._forms) > 100 * _MOST_PENDING:
            self._forms, self._chains, chain = {}, {}, []
        self._chains[said.speaker] = chain = [*chain[-8:], hit.number]
        self._forms |= dict.fromkeys(chain, form)
        return form

    def _note_error(self, hit: Hit, said: Prefixed, match: Match, quiet: bool) -> None:
        marks, sightings = match
        is_an_error = Topic.ERROR in marks and Topic.EXIT not in marks and not levels.is_only_a_head(said.body)
        if is_an_error and not sightings and not quiet:
            name = tracebacks.bare_exception(levels.without_head(said.body))
            sightings = [Sighting("", TRACEBACK + name if name else UNRECOGNISED)]
        if not sightings:
            return
        event = self._event(hit, said, marks, self._with_continuation(hit, said), _form_of_line(marks))
        for sighting in sightings:
            count = event.count + hit.unseen.get(sighting.tag, 0)
            self._add(
                replace(event, code=sighting.code, count=count), event.wait and (event.wait.peer, event.wait.kind)
            )

    def _note_warned(self, hit: Hit, said: Prefixed, match: Match) -> None:
        """A specific error or a time-out that a warning quotes. It counts only if the process prints nothing more."""
        event = self._event(hit, said, match.marks, self._with_continuation(hit, said), Form.WARNED)
        for sighting in match.sightings:
            fault = self.matcher.catalogue.get(sighting.code)
            if fault.role == Role.SYMPTOM or not fault.vague:
                self._add(replace(event, code=sighting.code), None)

    def _with_continuation(self, hit: Hit, said: Prefixed) -> str:
        """CANN indents the lines that explain a message."""
        lines = [said.body.strip()]
        for _, text in self._below(hit, said, 4):
            if not levels.without_head(text).startswith("    "):
                break
            lines.append(levels.without_head(text)[:600])
        return "\n".join(lines)

    def _event(self, hit: Hit, said: Prefixed, marks: dict[Topic, Mark], text: str, form: Form) -> Event:
        """What the line says of its own speaker counts where no prefix does."""
        told = {
            name: v
            for topic in (Topic.SPEAKER, Topic.EXIT)
            if topic in marks
            for name, v in marks[topic].values.items()
        }
        line = self.line(hit, text)
        self._has_ranks |= said.rank is not None or said.local_rank is not None
        return Event(
            code=UNRECOGNISED,
            source=self.file.source,
            line=line,
            card=said.local_rank,
            pid=told.get("pid") if said.pid is None else said.pid,
            rank=told.get("rank", said.rank) if said.rank is None or Topic.EXIT not in marks else said.rank,
            count=1 + told.get("count", 0),
            context=context(hit),
            label=str(next(iter(told.get("tasks", ())), said.label)),
            relayed=Topic.SPEAKER in marks and marks[Topic.SPEAKER].values.get("rank", said.rank) != said.rank,
            form=form,
            wait=wait_of(marks[Topic.WAIT], line) if Topic.WAIT in marks else None,
        )

    def _add(self, event: Event, distinct: object) -> None:
        self._events.add(event, (distinct, event.form))
        self._signs.watch()

    def finish(self) -> Findings:
        if block := self._block:
            last_number = block.number + count_lines(block.window, block.begin, block.stop)
            self._read_last_step(block.window, block.stop, last_number)
        events = [self._with_chains_form(event) for event in self._events.events()]
        span = self.span()
        times = {"last_logged": span and span.last.time, "written": self.file.modified}
        return Findings(
            self.file,
            events=self._named_by_file(events),
            entries=self._workers.entries,
            exits=list(self._exits),
            signs=sorted([*self._own_rank(events), *self._signs.signs], key=lambda sign: sign.line.number),
            instances=self._workers.instances,
            versions=self._versions,
            tracks=[replace(track, **times) for track in self._steps.log.tracks(self.file.name)],
            span=span,
        )

    def _with_chains_form(self, event: Event) -> Event:
        form = self._forms.get((event.last or event.line).number)
        return replace(event, form=form) if form and event.form in (Form.HANDLED, Form.WARNED) else event

    def _own_rank(self, events: list[Event]) -> list[Sign]:
        """A rank's own console shows that the rank was heard, also if it says nothing."""
        rank = number_in_path(self.kind.rank, self.file.name)
        speakers = {event.rank for event in events if not event.relayed} | {sign.rank for sign in self._signs.signs}
        if rank is None or not speakers <= {rank, None} or len({exit.pid for exit in self._exits}) > 1:
            return []
        return [Sign(SignKind.OUTPUT, Line(self.file.name, 1, ""), 0, rank=rank)]

    def _named_by_file(self, events: list[Event]) -> list[Event]:
        """A launcher's console is often named after its first rank, yet holds them all."""
        if self._has_ranks or len({exit.pid for exit in self._exits}) > 1:
            return events
        rank = number_in_path(self.kind.rank, self.file.name)
        card = number_in_path(self.kind.card, self.file.name)
        return [replace(event, rank=rank if event.rank is None else event.rank, card=card) for event in events]


def _form_of_line(marks: dict[Topic, Mark]) -> Form:
    if orphan := marks.get(Topic.ORPHAN):
        return Form.BEREFT if orphan.kind else Form.ORPHAN
    if Topic.WAITING in marks:
        return Form.STALL
    return Form.EXIT if Topic.EXIT in marks else Form.LINE
