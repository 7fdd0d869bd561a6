"""One process of a job, with all that the logs say about it."""

from datetime import datetime
from functools import cached_property

from msgspec import Struct, field

from analyzer.diagnose.timeline.launches import Launch, is_failure
from analyzer.model.diagnosis import Place
from analyzer.model.facts import Event, Exit, Process, Seat, Worker
from analyzer.model.words import Text


class Rank(Struct, eq=False, dict=True):
    """`logged` is false for a process that only a console tells of. Its times are still as they were written.

    One with neither a number nor a card holds what a log says of no process in particular.
    """

    node: str
    process: Process
    logged: bool = True
    console_rank: int | None = None
    events: list[Event] = field(default_factory=list)
    excused: list[tuple[Event, Text]] = field(default_factory=list)
    exits: list[Exit] = field(default_factory=list)
    kills: list[Event] = field(default_factory=list)
    worker: Worker | None = None
    # The launches whose console tells of it.
    launches: list[Launch] = field(default_factory=list)
    is_a_tool: bool = False

    @property
    def card(self) -> int | None:
        return self.process.logic_card if self.process.card is None else self.process.card

    @property
    def place(self) -> Place:
        card = self.card
        return Place(self.node, card, rank=self.number if card is None else None)

    @cached_property
    def widest(self) -> Seat | None:
        return max(self.process.members, key=lambda seat: seat.size or 0, default=None)

    @property
    def number(self) -> int | None:
        """The launcher's number is the job's own; the widest communicator's may be a group's."""
        if self.console_rank is not None or self.widest is None:
            return self.console_rank
        return self.widest.rank

    @property
    def is_anonymous(self) -> bool:
        return not self.logged and self.card is None and self.number is None and not self.worker

    @property
    def stopped(self) -> bool:
        return any(exit.stopped for exit in self.exits)

    @property
    def failed_exits(self) -> list[Exit]:
        return [exit for exit in self.exits if is_failure(exit)]

    @property
    def start(self) -> datetime | None:
        return self.process.start

    @cached_property
    def entered(self) -> datetime | None:
        """When it began to set up its first communicator."""
        return min((seat.entered for seat in self.process.members if seat.entered), default=None)

    @cached_property
    def end(self) -> datetime | None:
        lines = [*(event.last or event.line for event in self.events), *(exit.line for exit in self.exits)]
        return max(filter(None, (self.process.end, *(line.time for line in lines))), default=None)

    def excuse(self, events: list[Event], reason: Text) -> None:
        gone = set(map(id, events))
        self.excused += [(event, reason) for event in events]
        self.events = [event for event in self.events if id(event) not in gone]
