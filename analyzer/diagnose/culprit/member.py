"""One rank as the rules see it: whom it complained of, and what went wrong in it."""

import re
from datetime import datetime

from msgspec import Struct, field

from analyzer.diagnose.timeline.rank import Rank
from analyzer.model.diagnosis import Evidence, Place
from analyzer.model.facts import Line, Wait, WaitKind
from analyzer.model.words import Value

TIMEOUTS = (WaitKind.INIT, WaitKind.SOCKET, WaitKind.NOTIFY, WaitKind.AICPU, WaitKind.COLLECTIVE)
BLOCKING = (*TIMEOUTS, WaitKind.TRANSPORT, WaitKind.BROKEN, WaitKind.COPY)
# A rank that prints one of these has given up because of another.
SUFFERED = (*BLOCKING, WaitKind.RETRIES, WaitKind.HEARTBEAT, WaitKind.MISMATCH)


def when(line: Line) -> datetime:
    return line.time or datetime.max


def shape(text: str) -> str:
    """A message without what differs between ranks."""
    return re.sub(r"0x[0-9a-fA-F]+|\d+", "", text)[:300]


class Complaint(Value, frozen=True):
    """A wait whose peer is resolved: to a rank of the job, to a card known only by name, or to nothing."""

    wait: Wait
    target: "Suspect | None"


class Failure(Value, frozen=True):
    """`known` is false for an error line that no entry explains, and `mute` marks an exit with no word of why.

    `caught` marks an exception that the process may have outlived.
    """

    line: Line
    code: str = ""
    known: bool = True
    in_plog: bool = False
    mute: bool = False
    caught: bool = False


class Member(Struct, eq=False):
    rank: Rank
    complaints: list[Complaint] = field(default_factory=list)
    first_symptom: Line | None = None
    first_error: Line | None = None
    failure: Failure | None = None

    @property
    def place(self) -> Place:
        return self.rank.place

    @property
    def takes_part(self) -> bool:
        """A process with neither a rank nor a card is a helper, unless its plog has something to say."""
        rank = self.rank
        return rank.number is not None or rank.card is not None or bool(rank.logged and self.first_error)

    @property
    def is_unheard(self) -> bool:
        """It seems silent, but its logs did not arrive whole."""
        return self.rank.process.partial and not (self.first_symptom or self.failure)

    def of(self, *kinds: WaitKind) -> list[Complaint]:
        return [complaint for complaint in self.complaints if complaint.wait.kind in kinds]

    @property
    def timeout(self) -> Wait | None:
        blocked = self.of(*TIMEOUTS) or self.of(*BLOCKING)
        return blocked[0].wait if blocked else None

    def says(self, line: Line) -> Evidence:
        return Evidence(self.place, line)


# A rank of the job, or a place whose rank was not seen.
Suspect = Member | Place


def place_of(suspect: Suspect) -> Place:
    return suspect if isinstance(suspect, Place) else suspect.place
