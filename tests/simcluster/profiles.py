"""Profiler output of a job whose hosts launch kernels, whose cards run them, and whose collectives end together."""

import json
import random
import sqlite3
from contextlib import closing

LAYERS, KERNELS, TRANSFER = 60, 5, 100


def timelines(ranks, fault, culprit):
    """For each rank, (name, launched, start, end) in microseconds."""
    noise = random.Random(0)
    host, card, tasks = [0] * ranks, [0] * ranks, [[] for _ in range(ranks)]
    for layer in range(LAYERS):
        for rank in range(ranks):
            for _ in range(KERNELS):
                host[rank] += 900 if fault.startswith("host-bound") or (fault, rank) == ("slow-host", culprit) else 40
                host[rank] += 4 * ((fault, rank) == ("host-bound-unevenly", culprit))
                start = max(card[rank] + 2, host[rank] + 5)
                card[rank] = start + (750 if (fault, rank) == ("slow-compute", culprit) else 500) + noise.randrange(3)
                tasks[rank].append(("MatMul", host[rank], start, card[rank]))
        end = max(card) + TRANSFER * (8 if fault == "slow-link" else 1)
        for rank in range(ranks):
            tasks[rank].append((f"hcom_allReduce__513_{layer}_1", host[rank] + 9, card[rank] + 2, end))
        card = [end] * ranks
    return tasks


def write(root, fault="none", culprit=0, ranks=4, form="text"):
    for rank, tasks in enumerate(timelines(ranks, fault, culprit)):
        folder = root / f"host_{100 + rank}_20251103080000_ascend_pt/ASCEND_PROFILER_OUTPUT"
        folder.mkdir(parents=True)
        (folder.parent / f"profiler_info_{rank}.json").write_text(json.dumps({"rank_id": rank}))
        link = (rank, (rank + 1) % ranks, 120.0, 48.0 if (fault, rank) == ("slow-link", culprit) else 6.0)
        (_write_text if form == "text" else _write_database)(folder, rank, tasks, link)
    return root


def trace_events(tasks):
    for pid, name in enumerate(("Python", "CANN", "Ascend Hardware", "Communication")):
        yield {"ph": "M", "name": "process_name", "pid": pid, "args": {"name": name}}
    yield {"ph": "M", "name": "thread_name", "pid": 3, "tid": 0, "args": {"name": "Group world Communication"}}
    for number, (name, launched, start, end) in enumerate(tasks):
        pid = 3 if name.startswith("hcom") else 2
        yield {
            "ph": "X",
            "name": name,
            "pid": pid,
            "tid": 0,
            "ts": str(start),
            "dur": end - start,
            "args": {"Task Type": "AI_CORE"},
        }
        for host, flow, call in ((0, "async_npu", "aten::mm"), (1, "HostToDevice", "Node@launch")):
            begun = str(launched - 8 + 5 * host)
            yield {"ph": "X", "name": call, "pid": host, "tid": 0, "ts": begun, "dur": 3}
            yield {"ph": "s", "cat": flow, "id": number, "pid": host, "tid": 0, "ts": begun}
            yield {"ph": "f", "cat": flow, "id": number, "pid": pid, "tid": 0, "ts": str(start)}


def _write_text(folder, rank, tasks, link):
    (folder / "trace_view.json").write_text(json.dumps(list(trace_events(tasks))))
    source, target, size, time = link
    measured = {f"{source}-{target}": {"Transport Type": "HCCS", "Transit Size(MB)": size, "Transit Time(ms)": time}}
    (folder / "communication_matrix.json").write_text(
        json.dumps({"step1": {"collective": {"allreduce-total@world": measured}}})
    )


def _write_database(folder, rank, tasks, link):
    names = {name: key for key, name in enumerate(dict.fromkeys(["world", *(task[0] for task in tasks)]))}
    rows = [
        (key, names[name], launched * 1000, start * 1000, end * 1000)
        for key, (name, launched, start, end) in enumerate(tasks)
    ]
    kernels = [row for row in rows if row[1] == names["MatMul"]]
    _tables(
        folder / f"ascend_pytorch_profiler_{rank}.db",
        {
            "STRING_IDS(value, id)": list(names.items()),
            "TASK(globalTaskId, connectionId, taskType, startNs, endNs)": [
                (key, key, name, start, end) for key, name, _, start, end in kernels
            ],
            "COMPUTE_TASK_INFO(globalTaskId, opType)": [row[:2] for row in kernels],
            "COMMUNICATION_OP(connectionId, opName, groupName, startNs, endNs)": [
                (key, name, 0, start, end) for key, name, _, start, end in rows if name != names["MatMul"]
            ],
            "CANN_API(connectionId, startNs, endNs)": [(row[0], row[2] - 3000, row[2]) for row in rows],
            "PYTORCH_API(connectionId, endNs)": [(row[0], row[2] - 5000) for row in rows],
            "CONNECTION_IDS(id, connectionId)": [(row[0], row[0]) for row in rows],
        },
    )
    columns = "hccl_op_name, group_name, transport_type, src_rank, dst_rank, transit_size, transit_time"
    _tables(folder / "analysis.db", {f"CommAnalyzerMatrix({columns})": [("allreduce-total", "world", "HCCS", *link)]})


def _tables(path, tables):
    with closing(sqlite3.connect(path)) as database, database:
        for table, rows in tables.items():
            database.execute(f"CREATE TABLE {table}")
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
