"""The database form: ascend_pytorch_profiler_RANK.db and analysis.db."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from analyzer.profile.data import (
    UNKNOWN,
    Collective,
    Integers,
    Link,
    RankData,
    Tasks,
    Work,
    operator_of,
    without_samples,
)


class _Database:
    def __init__(self, path: Path) -> None:
        self.connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)

    def close(self) -> None:
        self.connection.close()

    def rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        """Which tables and columns exist depends on the profiler's level and release."""
        try:
            return self.connection.execute(query)
        except sqlite3.OperationalError as error:
            if "no such" not in str(error):
                raise
            return iter(())

    def table(self, source: str, *columns: str) -> Integers:
        cells = ", ".join(f"IFNULL(CAST({column} AS INTEGER), {UNKNOWN})" for column in columns)
        flat = np.fromiter(chain.from_iterable(self.rows(f"SELECT {cells} FROM {source}")), np.int64)
        return flat.reshape(-1, len(columns))


def look_up(table: Integers, keys: Integers, column: int) -> Integers:
    """For each key, `column` of the first row whose first column is that key."""
    if not len(table):
        return np.full(len(keys), UNKNOWN)
    order = np.argsort(table[:, 0], kind="stable")
    rows = order[np.searchsorted(table[order, 0], keys).clip(max=len(table) - 1)]
    return np.where((table[rows, 0] == keys) & (keys != UNKNOWN), table[rows, column], UNKNOWN)


def read_timeline(path: Path, data: RankData) -> None:
    with closing(_Database(path)) as database:
        strings = {int(key): str(value) for key, value in database.rows("SELECT id, value FROM STRING_IDS")}
        for rank, card in database.rows("SELECT rankId, deviceId FROM RANK_DEVICE_MAP LIMIT 1"):
            data.rank, data.card = rank if rank >= 0 else data.rank, card
        for (host,) in database.rows("SELECT hostName FROM HOST_INFO LIMIT 1"):
            data.node = data.node or str(host)
        tasks = database.table("TASK", "startNs", "endNs", "connectionId", "taskType", "globalTaskId")
        kernel = look_up(database.table("COMPUTE_TASK_INFO", "globalTaskId", "opType"), tasks[:, 4], 1)
        operators = database.table("COMMUNICATION_OP", "startNs", "endNs", "connectionId", "opName", "groupName")
        work = np.r_[np.where(kernel != UNKNOWN, Work.COMPUTING, Work.OTHER), np.full(len(operators), Work.COLLECTIVE)]
        tasks[:, 3] = np.where(kernel != UNKNOWN, kernel, tasks[:, 3])
        start, end, connection, name = np.concatenate([tasks, operators])[:, :4].T
        launches = database.table("CANN_API", "connectionId", "startNs", "endNs")
        calls = database.table(
            "PYTORCH_API p JOIN CONNECTION_IDS c ON p.connectionId = c.id", "c.connectionId", "p.endNs"
        )
    ids, name = np.unique(name, return_inverse=True)
    names = [strings.get(int(key), str(key)) for key in ids]
    if len(start):
        launch = (look_up(launches, connection, column) for column in (1, 2))
        data.tasks = Tasks(names, name, work, start, end, look_up(calls, connection, 1), *launch)
    data.collectives = [
        Collective(strings.get(group, str(group)), strings.get(operator, str(operator)), begin, stop - begin)
        for begin, stop, _, operator, group in operators.tolist()
    ]


def read_analysis(path: Path, data: RankData) -> None:
    with closing(_Database(path)) as database:
        steps = database.rows("SELECT computing, communication_not_overlapped, free FROM StepTraceTime")
        data.steps = [(float(work or 0), float(talk or 0), float(free or 0)) for work, talk, free in steps]
        matrix = database.rows(
            "SELECT hccl_op_name, group_name, transport_type, src_rank, dst_rank, transit_size, transit_time "
            "FROM CommAnalyzerMatrix"
        )
        data.links = without_samples(
            [
                (name, Link(str(group), operator_of(name), kind, int(source), int(target), float(size), float(time)))
                for name, group, kind, source, target, size, time in matrix
            ]
        )
