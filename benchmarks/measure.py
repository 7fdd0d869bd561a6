"""Time a command, and describe a figure beside its baseline."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

Command = Sequence[str | Path]
ANALYZER = (sys.executable, "-m", "analyzer")
# A child starts with its parent's peak of memory, so it is started from a small process.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=open(sys.argv[1], "w"))
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True, order=True)
class Cost:
    """`megabytes` is the peak of the largest process."""

    seconds: float
    cpu: float
    megabytes: float
    output: str


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    figure: float
    limit: float
    unit: str
    at_least: bool = False
    seconds: float | None = None

    def compared_with(self, other: "Row") -> str:
        """Time against time, else memory against memory."""
        own, theirs = (self.seconds, other.seconds) if self.seconds and other.seconds else (self.figure, other.figure)
        return f"{'':6}{own / theirs:.2f} x the other release; there {other.figure:.2f} {other.unit}, {other.measured}"

    def __str__(self) -> str:
        met = self.figure >= self.limit if self.at_least else self.figure <= self.limit
        target = f"{'at least' if self.at_least else 'at most'} {self.limit:g}"
        return f"{'ok' if met else 'SHORT':6}{self.work}: {self.figure:.2f} {self.unit} ({target}); {self.measured}"


def ratio(work: str, ours: Cost, name: str, baseline: Cost, limit: float) -> Row:
    measured = f"{ours.seconds:.3f} s, {name} {baseline.seconds:.3f} s"
    return Row(work, measured, ours.seconds / baseline.seconds, limit, f"x {name}", seconds=ours.seconds)


def best(
    command: Command, reset: Callable[[], object] = time.time, tries: int = 3, env: Mapping[str, str] | None = None
) -> Cost:
    # The kernel would else be writing the fresh input to the disk on one of the cores.
    os.sync()
    costs = []
    for _ in range(tries):
        reset()
        with NamedTemporaryFile("r") as figures:
            launcher = [sys.executable, "-S", "-c", _LAUNCHER, figures.name, *command]
            ended = subprocess.run(launcher, capture_output=True, text=True, env=env)
            if ended.returncode and ended.stderr:
                sys.exit(f"{command} failed: {ended.stderr[-2000:]}")
            seconds, cpu, megabytes = map(float, figures.read().split())
        costs.append(Cost(seconds, cpu, megabytes, ended.stdout))
    return min(costs)


def grep(folder: Path, tries: int = 3) -> Cost:
    return best(["grep", "-r", "-c", "-F", "ERROR", folder], tries=tries, env={**os.environ, "LC_ALL": "C"})


def expect(cost: Cost, *words: str) -> Cost:
    if missing := [word for word in words if word not in cost.output]:
        sys.exit(f"The verdict is wrong: it lacks {missing}.\n{cost.output[:2000]}")
    return cost
