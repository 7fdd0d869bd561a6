import csv
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.simcluster import profiles


def verdict(analyzer, folder):
    found = analyzer("profile", "-d", folder, "--json").report["Profile"]
    slow = [(rank["rank"], rank["cause"]) for rank in found["slow_ranks"]] + [
        (link["source"], link["target"]) for link in found["slow_links"]
    ]
    return found["bottleneck"], slow, " ".join(found["problems"])


@pytest.mark.parametrize("form", ["db", "text"])
@pytest.mark.parametrize("ranks", [2, 5])
@pytest.mark.parametrize("fault", ["none", "host-bound", "slow-host", "slow-compute", "slow-link"])
def test_each_fault_gets_its_verdict(analyzer, tmp_path, fault, ranks, form):
    slow = {"slow-host": [(1, "host")], "slow-compute": [(1, "computing")], "slow-link": [(1, 2 % ranks)]}.get(
        fault, []
    )
    bottleneck = {"none": "computing", "host-bound": "delivery"}.get(fault, "communication")
    assert verdict(analyzer, profiles.write(tmp_path, fault, 1, ranks, form)) == (bottleneck, slow, "")


def test_a_host_that_trails_other_late_hosts_is_no_slow_rank(analyzer, tmp_path):
    assert verdict(analyzer, profiles.write(tmp_path, "host-bound-unevenly", 1, 3)) == ("delivery", [], "")


def test_a_missing_rank_and_a_truncated_trace_are_named(analyzer, tmp_path):
    folders = sorted(profiles.write(tmp_path, "slow-compute", 4, 6).iterdir())
    shutil.rmtree(folders[1])
    trace = next(folders[2].rglob("trace_view.json"))
    trace.write_bytes(trace.read_bytes()[:9000])
    _, slow, problems = verdict(analyzer, tmp_path)
    assert slow == [(4, "computing")] and "rank 1" in problems and str(trace) in problems


def test_too_low_a_level_is_named(analyzer, tmp_path):
    for path in list(profiles.write(tmp_path, form="db").rglob("*.db")):
        with closing(sqlite3.connect(path)) as database:
            database.executescript("DROP TABLE IF EXISTS COMMUNICATION_OP; DROP TABLE IF EXISTS CommAnalyzerMatrix")
    assert "Level1" in verdict(analyzer, tmp_path)[2]


def test_the_two_modes_write_the_vendors_tables(analyzer, tmp_path):
    output = profiles.write(tmp_path, "slow-host", 2) / "cluster_analysis_output"
    assert analyzer("profile", "-d", tmp_path, "-m", "slow_rank").code == 0
    assert analyzer("profile", "-d", tmp_path, "-m", "free_analysis", "--top_num", 3, "--export_type", "text").code == 0
    with closing(sqlite3.connect(output / "cluster_analysis.db")) as database:
        assert database.execute("SELECT rankId, slowAffectCount FROM SlowRank").fetchall() == [(2, profiles.LAYERS)]
    rows = list(csv.reader((output / "FreeAnalysis/free_analysis.csv").read_text().splitlines()))
    assert len(rows) == 1 + 4 * 3 and rows[7][-1].startswith("Idle Pytorch layer")


def test_fetched_profiles_join_the_report(cluster):
    for folder, node in zip(
        sorted(profiles.write(cluster.folder / "p", "slow-compute", 1, 2).iterdir()), cluster.nodes, strict=True
    ):
        shutil.move(folder, node.home / "prof" / folder.name)
    assert cluster.collect("-s", "after", "--profile", "prof").stdout.startswith("SLOW  rank 1")
    assert cluster.report()["Profile"]["steps"][1]["node"] == "worker-1"
