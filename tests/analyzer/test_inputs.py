import gzip
import json
import resource
import shutil
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer.clean.matcher import matcher_for
from analyzer.clean.node import merge, read_batch
from analyzer.diagnose.cluster import diagnose
from analyzer.diagnose.timeline.choice import Choice
from analyzer.find.logs import LogFile
from analyzer.knowledge.builtin import load_builtin
from analyzer.knowledge.compiling import builtin_signals
from analyzer.model.settings import Settings
from analyzer.model.source import Source
from analyzer.report import page
from analyzer.vendor import diag_report
from tests.simcluster import hardware
from tests.simcluster.cluster import ROOT
from tests.simcluster.job import FAULTS, WORDINGS, Job

CONSOLE = '开始训练\nTraceback (most recent call last):\n  File "t.py", line 9, in step\nRuntimeError: NPU out of memory. Tried to allocate 2.00 GiB (NPU 3; 60.97 GiB total capacity)\n'


def each_line(dress):
    return "".join(dress(line) + "\n" for line in CONSOLE.splitlines()).encode()


def first_fault(analyzer, path, output):
    return analyzer("run", path, "-o", output, "--json").report["Knowledge_Graph"]["fault"][0]["code"]


FORMS = {
    "gzip": gzip.compress(CONSOLE.encode()),
    "gbk": CONSOLE.encode("gbk"),
    "utf-16": CONSOLE.encode("utf-16"),
    "crlf": each_line(lambda line: line + "\r"),
    "colour": each_line(lambda line: line.replace("out of", "\x1b[1;31mout\x1b[0m of")),
    "progress bar": each_line(lambda line: f" 10%|█   | 1/10\r{line}"),
    "rank": each_line(lambda line: f"[rank3]: {line}"),
    "docker": each_line(
        lambda line: json.dumps({"log": line + "\n", "stream": "stderr", "time": "2025-11-03T08:00:00.1Z"})
    ),
    "cri": each_line(lambda line: f"2025-11-03T08:00:00.123456789+08:00 stderr F {line}"),
    "early in a long file": CONSOLE.encode() + b"waiting for the others\n" * 200_000,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_log_reads_like_the_clean_one(analyzer, tmp_path, form):
    (tmp_path / "clean").write_text(CONSOLE)
    (tmp_path / "any name").write_bytes(FORMS[form])
    assert (
        first_fault(analyzer, tmp_path / "any name", tmp_path / "a")
        == first_fault(analyzer, tmp_path / "clean", tmp_path / "b")
        != "NORMAL_OR_UNSUPPORTED"
    )


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_a_cluster_in_an_archive(analyzer, tmp_path, kind):
    archive = shutil.make_archive(tmp_path / "job", kind, Job(fault="aicore", culprit=6).write(tmp_path / "logs"))
    assert analyzer("run", archive, "-o", tmp_path).out.startswith("FAILED  worker-1 device-2")


@pytest.mark.parametrize(
    ("before", "frame", "exception", "code"),
    [
        (
            "Exception ignored in: <function __del__ at 0xff>",
            "torch/utils/data/dataloader.py",
            "AssertionError: can only test a child process",
            0,
        ),
        ("Process ForkServerProcess-2:", "tbe/common/repository_manager/route.py", "EOFError", 0),
        (
            "Process ForkServerProcess-2:",
            "tbe/common/repository_manager/route.py",
            "ConnectionResetError: [Errno 104] Connection reset by peer",
            0,
        ),
        ("loading", "job/data.py", "EOFError", 4),
    ],
)
def test_tracebacks_that_healthy_jobs_end_with(analyzer, tmp_path, before, frame, exception, code):
    (tmp_path / "rank-0.log").write_text(
        f'{before}\nTraceback (most recent call last):\n  File "/{frame}", line 1, in f\n{exception}\n'
    )
    assert analyzer("run", tmp_path, "--fail-on-fault").code == code


def test_a_damaged_file_is_listed_and_costs_no_other(analyzer, tmp_path):
    logs = Job(fault="aicore", culprit=6).write(tmp_path)
    (logs / "worker-0/messages.1.gz").write_bytes(gzip.compress(b"line\n" * 9999)[:40])
    report = analyzer("run", logs, "--json").report
    assert report["Root_Cluster"]["root_cause_device"] == ["worker-1 device-2"]
    assert "messages.1.gz" in str(report["Triage"]["unread"])


@pytest.mark.parametrize(
    "command",
    ["run {}", "run {}/none", "parse -i {} -o {}/o", "diag -i {} -o {}/o", "profile -d {}", "run {} --since soon"],
)
def test_nothing_to_read_is_an_error(analyzer, tmp_path, command):
    result = analyzer(*command.replace("{}", str(tmp_path)).split())
    assert result.code in (1, 2) and not result.out and (str(tmp_path) in result.err or "soon" in result.err)


def capped(*arguments, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    result = subprocess.run(
        [sys.executable, "-m", "analyzer", *arguments], cwd=ROOT, preexec_fn=cap, capture_output=True, **options
    )
    assert b"Traceback" not in result.stderr
    return result


def test_standard_input_with_an_endless_line(tmp_path):
    result = capped("run", "-", "-o", tmp_path, input=CONSOLE.encode() + b"[ERROR] " + b"x" * (150 << 20))
    assert result.returncode == 0 and b"memory" in result.stdout


def test_archives_beyond_the_limits_are_refused(tmp_path):
    node = Job(1, 1).write(tmp_path / "logs") / "worker-0"
    with zipfile.ZipFile(node / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as bomb, bomb.open("a.log", "w") as file:
        file.writelines([b"\n" * (1 << 20)] * 270)
    nested = b"text"
    for _ in range(6):
        with zipfile.ZipFile(node / "deep.zip", "w") as deep:
            deep.writestr("inner.zip", nested)
        nested = (node / "deep.zip").read_bytes()
    unread = str(json.loads(capped("run", node.parent, "--json").stdout)["Triage"]["unread"])
    assert "bomb.zip" in unread and "deep.zip" in unread


def test_deep_json_is_refused(tmp_path):
    (tmp_path / "deep.json").write_text("[" * 500_000)
    result = capped("entity", "--check", tmp_path / "deep.json")
    assert result.returncode == 2 and b"deep.json" in result.stderr


CARDS = hardware.cards_of("A3", 2, lambda card: f"10.0.0.{card}")
LINES = sorted(
    {
        line
        for fault in FAULTS
        for wording, writer in WORDINGS.items()
        if fault not in writer.lacks
        for files in Job(2, 1, fault, 1, wording=wording).files().values()
        for text in files.values()
        for line in text.splitlines()
    }
    | {fault.example for fault in load_builtin().faults if fault.decode}
    | {entry.line for signal in builtin_signals() for entry in signal.spellings}
    | {f"npu-smi {flags}\n{reply}" for flags, reply in hardware.npu_smi("A3", CARDS, "1").items()}
    | {f"hccn_tool {flags}\n{reply}" for flags, reply in hardware.hccn_tool("A3", CARDS).items() if "stat" not in flags}
)


@st.composite
def mangled(draw):
    line = draw(st.sampled_from(LINES)).encode()
    at = draw(st.integers(0, len(line)))
    junk = draw(st.sampled_from([b"", b"9" * 30, b"99", b"-", b"0000", "²".encode(), b"[" * 500, b"\xff", b"\n"]))
    return line[:at] + junk + line[at + draw(st.sampled_from([0, 2, 4, 9999])) :]


@pytest.mark.parametrize("source", Source)
@settings(max_examples=40)
@given(lines=st.lists(mangled(), min_size=5, max_size=40))
def test_no_input_crashes_a_reader(source, lines):
    content = b"\n".join(lines)
    facts = merge(
        "node", read_batch([LogFile("plog-3000_1.log", source, size=len(content), content=content)], Settings())
    )
    found = diagnose([facts], matcher_for(Settings()).catalogue, Choice())
    assert json.loads(diag_report.encode(found, "en"))["Root_Cluster"] and page.render(found, "zh")


def nodes_and_drain(analyzer, output, *paths):
    report = analyzer("run", *paths, "-o", output, "--json").report
    cleaned = sorted(path.name for path in (output / "fault_diag_result/cleaned").iterdir())
    assert report["Triage"]["drain"] == (output / "fault_diag_result/drain.txt").read_text().split()
    return cleaned, report["Triage"]["drain"]


@pytest.mark.parametrize("form", ["*", "worker-*", "*/process_log", "archives"])
def test_several_nodes_folders_stay_several_nodes(analyzer, tmp_path, form):
    logs = Job(3, 2, "hbm-ecc", culprit=3).write(tmp_path / "logs")
    analyzer("run", logs)
    archives = (shutil.make_archive(node, "gztar", node) for node in sorted(logs.glob("worker-*")))
    paths = archives if form == "archives" else sorted(logs.glob(form))
    assert nodes_and_drain(analyzer, tmp_path / "out", *paths) == (["worker-0", "worker-1", "worker-2"], ["worker-1"])


@pytest.mark.parametrize(
    ("folders", "names"), [(("ash", "birch"), ["ash", "birch"]), (("a/logs", "b/logs"), ["a-logs", "b-logs"])]
)
def test_nodes_folders_of_any_name_are_told_apart(analyzer, tmp_path, folders, names):
    logs = Job(2, 2, "hbm-ecc", culprit=3).write(tmp_path / "logs")
    paths = [shutil.copytree(logs / f"worker-{number}", tmp_path / name) for number, name in enumerate(folders)]
    assert nodes_and_drain(analyzer, tmp_path / "out", *paths) == (names, names[1:])


@pytest.mark.parametrize("form", ["*", "process_log/*", "process_log/*/plog", "**/*.log"])
def test_the_parts_of_one_node_stay_one_node(analyzer, tmp_path, form):
    node = Job(1, 2, "hbm-ecc", culprit=1).write(tmp_path / "logs") / "worker-0"
    (console := tmp_path / "train.out").write_text("loading\n")
    assert len(nodes_and_drain(analyzer, tmp_path / "out", console, *node.glob(form))[0]) == 1


@pytest.mark.parametrize("folders", [("attempt_0/0", "attempt_0/1"), ("a/process_log", "b/device_log")])
def test_folders_that_are_no_nodes_stay_one_node(analyzer, tmp_path, folders):
    for folder in folders:
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "stderr.log").write_text(CONSOLE)
    assert nodes_and_drain(analyzer, tmp_path / "out", *(tmp_path / folder for folder in folders))[0] == ["node"]
