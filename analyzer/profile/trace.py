"""trace_view.json, read as a stream into arrays, since it can be larger than memory."""

import re
from array import array
from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Any

import ijson
import numpy as np

from analyzer.profile.data import UNKNOWN, Collective, Integers, RankData, Tasks, Work
from analyzer.profile.database import look_up

_NOT_COMPUTING = re.compile(
    r"(?i)memcpy|^event_|^notify|[sr]dma|profiling_|place_holder|^model_|write_value|communication"
)
_GROUP = re.compile(r"Group (.*?) ?Communication")
_FLOWS = ("async_npu", "HostToDevice")


def _nanoseconds(microseconds: Any) -> int:
    return round(Decimal(microseconds) * 1000)


class _Trace:
    """Which process is which may be said last, so every process's spans are kept until the end."""

    def __init__(self) -> None:
        self.processes: dict[Any, str] = {}
        self.threads: dict[tuple[Any, Any], str] = {}
        self.names: dict[tuple[str, str], int] = {}
        self.spans: dict[tuple[Any, Any], array[int]] = defaultdict(lambda: array("q"))
        self.flows: dict[tuple[str, str], array[int]] = defaultdict(lambda: array("q"))

    def add(self, event: dict[str, Any]) -> None:
        phase, category = event.get("ph"), event.get("cat")
        if phase == "X" and category not in ("python_function", "enqueue", "dequeue"):
            start, kind = _nanoseconds(event["ts"]), (event.get("args") or {}).get("Task Type", "")
            name = self.names.setdefault((str(event["name"]), str(kind)), len(self.names))
            row = array("q", (start, start + _nanoseconds(event.get("dur", 0)), name))
            self.spans[event["pid"], event.get("tid")].extend(row)
        elif phase in ("s", "f") and category in _FLOWS:
            self.flows[category, phase].extend(array("q", (hash(str(event["id"])), _nanoseconds(event["ts"]))))
        elif phase == "M" and event.get("name") == "process_name":
            self.processes[event["pid"]] = str(event["args"]["name"])
        elif phase == "M" and event.get("name") == "thread_name":
            self.threads[event["pid"], event["tid"]] = str(event["args"]["name"])

    def take(self, *processes: str) -> dict[tuple[Any, Any], Integers]:
        keys = [key for key in self.spans if self.processes.get(key[0]) in processes]
        return {key: _table(self.spans.pop(key), 3) for key in keys}

    def behind(self, flow: str, starts: Integers, *processes: str) -> tuple[Integers, Integers]:
        """The start and end of the host's call that a flow joins to each task."""
        arrivals, departures = (_table(self.flows.pop((flow, phase), array("q")), 2) for phase in "fs")
        times = look_up(departures, look_up(arrivals[:, ::-1], starts, 1), 1)
        calls = _stack(list(self.take(*processes).values()))
        if not len(calls):
            return np.full(len(starts), UNKNOWN), np.full(len(starts), UNKNOWN)
        order = np.lexsort((-calls[:, 1], calls[:, 0]))
        rows = order[(np.searchsorted(calls[order, 0], times, "right") - 1).clip(min=0)]
        start, end = calls[rows, 0], calls[rows, 1]
        inside = (start <= times) & (times <= end)
        return np.where(inside, start, times), np.where(inside, end, times)


def _table(values: "array[int]", width: int) -> Integers:
    return np.frombuffer(values, np.int64).reshape(-1, width)


def _stack(tables: list[Integers]) -> Integers:
    return tables[0] if len(tables) == 1 else np.concatenate([np.empty((0, 3), np.int64), *tables])


def read_trace(path: Path, data: RankData) -> None:
    trace, whole, skipped = _Trace(), True, 0
    with path.open("rb") as file:
        prefix = "traceEvents.item" if file.read(64).lstrip().startswith(b"{") else "item"
        file.seek(0)
        try:
            for event in ijson.items(file, prefix):
                try:
                    trace.add(event)
                except (KeyError, TypeError, AttributeError, ValueError, ArithmeticError):
                    skipped += 1
        except (ijson.JSONError, UnicodeError):
            whole = False
            data.problems.append(f"{path} is truncated or damaged; what comes before the damage was used.")
    if skipped:
        data.problems.append(f"{path}: {skipped} malformed events were passed over.")
    names = [name for name, _ in trace.names]
    is_other = np.array([bool(_NOT_COMPUTING.search(kind) or _NOT_COMPUTING.match(n)) for n, kind in trace.names], bool)
    labels = [kind if other and kind else name for (name, kind), other in zip(trace.names, is_other, strict=True)]
    kernels = _stack(list(trace.take("Ascend Hardware").values()))
    threads = trace.take("Communication", "HCCL")
    groups = {key: found[1] for key in threads if (found := _GROUP.match(trace.threads.get(key, "")))}
    if whole:
        data.collectives = [
            Collective(group, names[name], start, end - start)
            for key, group in groups.items()
            for start, end, name in threads[key].tolist()
        ]
    talks = _stack([threads[key] for key in groups])
    if len(kernels) or len(talks):
        work = np.r_[
            np.where(is_other[kernels[:, 2]], Work.OTHER, Work.COMPUTING), np.full(len(talks), Work.COLLECTIVE)
        ]
        start, end, name = np.concatenate([kernels, talks]).T
        call_end = trace.behind("async_npu", start, "Python", "MindSpore")[1]
        data.tasks = Tasks(labels, name, work, start, end, call_end, *trace.behind("HostToDevice", start, "CANN"))
