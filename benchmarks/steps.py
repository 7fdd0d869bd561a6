"""The row that measures a console of a million step lines."""

import math
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import ANALYZER, Row, best, expect, grep, ratio
from tests.simcluster.steps import Training, learning, megatron, turning

# Both commands are so short that one try says little.
_TRIES = 9


def steps(folder: Path, scale: float) -> Iterator[Row]:
    """Both changes must be found to the step."""
    count = max(round(1_000_000 * scale), 1000)
    slowed, lost = count * 61 // 100 + 7, count * 83 // 100 + 3
    job = Training(count, turning(lambda _: 2.0, slowed, 1.2), turning(learning, lost, math.nan))
    console = folder / "logs/worker-0/worker-0.log"
    console.parent.mkdir(parents=True)
    with console.open("w") as file:
        file.writelines(map(megatron, job.steps()))
    run = best(
        [*ANALYZER, "run", folder / "logs", "-o", folder / "out"], lambda: shutil.rmtree(folder / "out", True), _TRIES
    )
    cost = expect(run, f"DIVERGED  from step {lost}\n", f"From step {slowed} on")
    yield ratio(f"run, {count:,} step lines", cost, "grep", grep(folder / "logs", _TRIES), 8)
    yield Row("memory for those lines", "peak", cost.megabytes, 250, "MB")
