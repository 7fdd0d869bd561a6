import json
import os
import stat

import pytest

from tests.simcluster.cluster import Cluster
from tests.simcluster.hardware import MODELS
from tests.simcluster.server import PASSWORD


@pytest.mark.parametrize(("node", "card"), [(0, 0), (1, 3), (2, 1)])
def test_the_card_with_the_broken_link_is_named(tmp_path, node, card):
    with Cluster(tmp_path, nodes=3, cards=4) as cluster:
        cluster.play("link-down", node, card)
        result = cluster.collect("-s", "after")
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines()[0] == f"FAILED  worker-{node} device-{card}  (confirmed)"
    assert cluster.report()["Knowledge_Graph"]["fault"][0]["code"] == "Comp_Network_Custom_01"
    assert (cluster.output / "fault_diag_result/drain.txt").read_text() == f"worker-{node}\n"
    assert cluster.report()["Triage"]["clock_shifts"] == {}


@pytest.mark.parametrize("model", MODELS)
def test_each_model_of_card_is_healthy_through_all_stages(tmp_path, model):
    with Cluster(tmp_path, nodes=1, cards=4, model=model) as cluster:
        assert cluster.collect("-s", "before", "--fail-on-fault").stdout.startswith("GO")
        sampled = cluster.collect("-s", "during", "--once")
        cluster.play()
        result = cluster.collect("-s", "after", "--fail-on-fault")
    assert (sampled.returncode, sampled.stdout, sampled.stderr) == (0, "", "")
    assert (result.returncode, result.stdout[:14]) == (0, "NO FAULT FOUND")
    assert [fault["code"] for fault in cluster.report()["Knowledge_Graph"]["fault"]] == ["NORMAL_OR_UNSUPPORTED"]
    names = {path.name for path in (cluster.output / "worker-0/environment_check").iterdir()}
    assert {"npu_info_before.txt", "npu_info_after.txt", *(f"npu_smi_{n}_details.csv" for n in range(4))} <= names


def test_files_arrive_byte_for_byte_and_private(cluster):
    content = bytes(range(256)) * 5000
    places = {
        "home/rank-0.log": "rank-0.log",
        "home/ascend/log/debug/plog/a b'\"$(id)中文\n.log": "process_log/debug/plog/a b'\"$(id)中文\n.log",
        "home/ascend/log/-rf": "process_log/-rf",
        "home/mindie/log/debug/mindie-llm_1.log": "mindie/log/debug/mindie-llm_1.log",
        "home/amct_log/amct_onnx.log": "amct_log/amct_onnx.log",
        "var/log/sysmonitor.log": "sysmonitor.log",
        "var/log/mindx-dl/noded/noded.log": "dl_log/noded/noded.log",
    }
    for remote in places:
        cluster.nodes[0].write(remote, content + remote.encode())
    assert cluster.collect("-s", "after", "--no-diagnose").returncode == 0
    folder = cluster.output / "worker-0"
    assert all((folder / local).read_bytes() == content + remote.encode() for remote, local in places.items())
    assert list(folder.glob("device_log/slog/dev-os-0/run/device-os/*.log"))
    assert not (cluster.output / "fault_diag_result").exists()
    assert cluster.manifest(1)["steps"]["AMCT logs"]["status"] == "absent"
    assert not [
        path for path in [cluster.output, *cluster.output.rglob("*")] if stat.S_IMODE(os.stat(path).st_mode) & 0o77
    ]


def test_a_node_that_is_down_and_one_that_refuses_cost_no_other(tmp_path):
    with Cluster(tmp_path, nodes=4) as cluster:
        cluster.play("aicore", 1, 1)
        cluster.call(cluster.servers[2].stop())
        cluster.servers[3].password = "another"
        result = cluster.collect("-s", "after", "-v")
    assert result.returncode == 3
    assert result.stdout.startswith("FAILED  worker-1 device-1")
    missing = cluster.report()["Triage"]["not_collected"]
    assert "refused" in missing["worker-2"] and "password" in missing["worker-3"]
    assert cluster.servers[3].passwords_tried == 1
    written = b"".join(path.read_bytes() for path in cluster.output.rglob("*") if path.is_file())
    assert PASSWORD not in written.decode(errors="replace") + result.stdout + result.stderr + str(
        cluster.servers[0].commands
    )


def test_a_hung_job_names_the_rank_that_differs(tmp_path):
    with Cluster(tmp_path, cards=3) as cluster:
        cluster.play("hang", 1, 2)
        result = cluster.collect("-s", "after")
    assert result.stdout.startswith("HUNG  worker-1 device-2")
    held = json.loads(next((cluster.output / "worker-1").rglob("npu_processes_after.json")).read_text())["processes"]
    assert [(process["host_pid"], process["state"][0]) for process in held][2] == (
        cluster.nodes[1].cards[2].holder,
        "T",
    )


def test_the_before_stage_is_a_gate(tmp_path):
    with Cluster(tmp_path, nodes=3, cards=3) as cluster:
        cluster.play("link-down", 0, 1)
        first, second, third = cluster.nodes
        first.cards[0].uncorrectable, first.cards[2].health, first.cards[2].holder = 2, "80E01801", os.getpid()
        second.cards[0].address, second.cards[1].tls, second.cards[2].gone = first.cards[0].address, 1, True
        third.driver = "23.0.3"
        for node in cluster.nodes:
            node.refresh()
        third.program(
            "bin/df",
            "echo 'Filesystem 1024-blocks Used Available Capacity Mounted on'; echo '/dev/sda1 1000 990 10 99% /'",
        )
        result = cluster.collect("-s", "before", "--fail-on-fault")
    assert (result.returncode, result.stdout[:5]) == (4, "NO-GO")
    checks = json.loads((cluster.output / "fault_diag_result/readiness.json").read_text())["checks"]
    assert {name: problems[0].split(":")[0] for name, problems in checks.items() if problems} == {
        "cards present": "worker-1",
        "links up": "worker-0 device-1",
        "chips healthy": "worker-0 device-2",
        "no uncorrectable ECC": "worker-0 device-0",
        "memory free": "worker-0 device-2",
        "addresses unique": "10.100.0.1",
        "same driver": "worker-2",
        "same TLS setting": "worker-1 device-1",
        "disks have room": "worker-2",
    }
