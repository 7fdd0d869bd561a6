import json
import re
from collections import Counter
from pathlib import Path

import pytest

from analyzer.clean.matcher import matcher_for
from analyzer.clean.readers import checks
from analyzer.diagnose.links.findings import ClusterLinks
from analyzer.evidence.checks import CheckFile
from analyzer.knowledge.builtin import load_builtin
from analyzer.knowledge.compiling import builtin_signals
from analyzer.knowledge.site import read_site_file
from analyzer.model.facts import NodeFacts
from analyzer.model.fault import Role
from analyzer.model.settings import Settings
from analyzer.model.source import Source
from analyzer.pipeline.explain import look_up
from tests.simcluster.job import Job

FAULTS = load_builtin().faults
MATCHER = matcher_for(Settings())
CATALOGUE = MATCHER.catalogue
CHINESE = re.compile("[\u4e00-\u9fff]")
HARMLESS = Path(__file__).with_name("harmless-lines.txt").read_text(encoding="utf-8").splitlines()
# A signal's lines are tested with the signals, and the console's reader finds a traceback by its shape.
SIGNALS_LINES = {spelling.line for signal in builtin_signals() for spelling in signal.spellings}
WITH_EXAMPLES = [
    fault
    for fault in FAULTS
    if fault.example and fault.decode != "exceptions" and (fault.match or fault.example not in SIGNALS_LINES)
]
# The program prints these words and nothing else.
WHOLE_LINES = {"Bus error (core dumped)"}
SHARED_LINES = {
    # The first is a special case of the second, and both are the vendor's codes.
    ("AISW_CANN_Runtime_061", "AISW_CANN_Runtime_064"),
    # One line is a notice, and many in a row are the symptom.
    ("AISW_vLLM_Workers_Busy", "AISW_vLLM_Workers_Stuck"),
}
MOST_SHARING_A_STEP = 10


def sightings(text, source):
    return MATCHER.match_line(source, text).sightings


def readings_of(fault):
    """For each kind of log that the entry names, the codes that the whole catalogue finds in its example."""
    if fault.sources == (Source.CHECKS,):
        files = [CheckFile("after", text) for text in fault.example.split("\n\n")]
        nodes = [NodeFacts(1, f"node-{n}", readings=checks.read(None, file)) for n, file in enumerate(files)]
        return [{event.code for node in ClusterLinks(nodes, CATALOGUE).nodes for event in node.events}]
    if not fault.match:
        return [{found.code for found in look_up(fault.example, Settings())}]
    return [
        {found.tag if found.tag == fault.code else found.code for found in sightings(fault.example, source)}
        for source in fault.sources
    ]


def effects(fault):
    """A prefix stands for the entries that start with it."""
    for link in fault.causes:
        if link.endswith("*"):
            yield from (other for other in FAULTS if other.code.startswith(link[:-1]))
        else:
            yield CATALOGUE.get(link)


def test_every_entry_finds_its_example():
    assert not [fault.code for fault in WITH_EXAMPLES if not all(fault.code in codes for codes in readings_of(fault))]


def test_no_entry_claims_the_example_of_another_unless_one_follows_from_the_other():
    def linked(first, second):
        return second in effects(first) or first in effects(second)

    claims = {
        (fault.code, code)
        for fault in WITH_EXAMPLES
        for codes in readings_of(fault)
        for code in codes - {fault.code}
        if not linked(fault, CATALOGUE.get(code))
    }
    assert not claims - SHARED_LINES


def test_what_was_seen_is_an_example_and_more_than_its_match():
    assert not [fault.code for fault in FAULTS if fault.seen and not fault.example]
    copied = {fault.example for fault in FAULTS for words in fault.match if fault.example == " ".join(words)}
    assert not copied - WHOLE_LINES


def test_only_an_example_that_was_seen_proves_an_entry_unless_it_is_a_sites_own():
    assert CATALOGUE.get("AISW_Framework_Custom_01").proven and CATALOGUE.get("0x80E01801").proven
    assert not CATALOGUE.get("AISW_CANN_QOS_001").proven and not CATALOGUE.get("AISW_CANN_DVPP_VPC_002").proven
    site = read_site_file(Path(__file__).parents[1] / "release/0.1.0/site-catalogue.yaml").faults
    assert [(fault.proven, bool(fault.example)) for fault in site] == [(True, True), (True, False), (True, False)]


def test_every_entry_has_steps_in_both_languages():
    def speaks_both(text):
        return text.en and not CHINESE.search(text.en) and CHINESE.search(text.zh)

    assert not [fault.code for fault in FAULTS if not (fault.do and all(map(speaks_both, (fault.what, *fault.do))))]


def test_no_step_decides_what_becomes_of_the_job():
    """The report says that first, from the action, so that a restart never comes before a drain."""
    decides = re.compile(r"(?i)\b(restart|resubmit|relaunch) the job|\brun the job again|重启任务|重新运行任务")
    advice = [step.en + step.zh for fault in FAULTS for step in fault.do] + [str(load_builtin().tables)]
    assert not [found[0] for text in advice if (found := decides.search(text))]


def test_few_entries_share_a_first_step():
    shared = Counter(fault.do[0].en for fault in FAULTS)
    assert not {step: count for step, count in shared.items() if count > MOST_SHARING_A_STEP}


def test_every_link_leads_to_a_fault():
    codes = [fault.code for fault in FAULTS]
    assert len(codes) == len(set(codes))
    assert not {link for fault in FAULTS for link in fault.causes if not CATALOGUE.knows(link)}


def test_what_is_vague_causes_nothing_specific():
    vague = [fault for fault in FAULTS if fault.vague]
    assert not [(fault.code, effect.code) for fault in vague for effect in effects(fault) if not effect.vague]


def test_no_entry_fires_on_healthy_logs():
    lines = {line for files in Job().files().values() for text in files.values() for line in text.splitlines()}
    shapes = {re.sub(r"\d+", "0", line): line for line in sorted(lines)}
    fired = {
        (fault.code, line)
        for line in [*shapes.values(), *HARMLESS]
        for fault in look_up(line, Settings())
        if fault.role != Role.NOTICE
    }
    assert not fired


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("0x80E01801", "HBM"),
        ("EI0002", "EI0002"),
        ("507015", "507015"),
        ("116", "RDMA"),
        ("NPU out of memory. Tried to allocate 2.00 GiB", "memory"),
    ],
)
def test_explain(analyzer, text, said):
    assert said in analyzer("explain", text).out
    assert CHINESE.search(analyzer("explain", text, "--lang", "zh").out)


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (
            [
                "RuntimeError: call aclnnCast failed, detail:EZ9999: Inner Error!",
                "EZ9999: 2025-11-03-08:00:00.960.959  Op Cast does not has any binary.",
            ],
            "AISW_CANN_Operator_Absent_Binary",
        ),
        (
            [
                "RuntimeError: NPU function error: SetDevice, error code is 507033",
                "E30006: Failed to verify the OPP",
                "tsd client wait response fail",
            ],
            "AISW_CANN_Operator_Absent_Package",
        ),
        (
            [
                "[Exec][Op]Execute op failed. op type = Conv2D",
                "Call rtMalloc fail, purpose: page caching, size:3221291008",
            ],
            "AISW_Framework_Custom_01",
        ),
        (
            ["RuntimeError: HCCL function error: hcclCommInitRootInfoConfig(numRanks), error code is 11"],
            "AISW_HCCL_Return_11",
        ),
        (
            [
                "RuntimeError: NPU function error: synchronize, error code is 507011",
                "rtMemcpy execution failed, reason=the current capture mode does not support this operation",
            ],
            "AISW_CANN_Capture_Forbidden",
        ),
        (
            ["[ERROR] Failed to run BiShengIR pipeline", "error: ub overflow, requires 3072000 bits"],
            "AISW_Triton_Buffer",
        ),
    ],
)
def test_the_telling_line_beats_the_ones_around_it(analyzer, tmp_path, lines, code):
    (tmp_path / "job.log").write_text("\n".join(lines) + "\n")
    assert analyzer("run", tmp_path, "--json").report["Knowledge_Graph"]["fault"][0]["code"] == code


def test_an_unknown_failure_comes_with_an_entry_that_then_matches(analyzer, tmp_path):
    log = tmp_path / "job.out"
    log.write_text(
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\nShardError: the shard index is stale\n'
    )
    shown = analyzer("run", log, "-o", tmp_path).out
    entry = "\n".join(line[12:] for line in shown[shown.index("Entry") :].split("\n\n")[0].splitlines())
    (tmp_path / "site.yaml").write_text("faults:\n" + entry)
    report = analyzer("run", log, "-o", tmp_path, "--json", "--catalogue", tmp_path / "site.yaml").report
    assert report["Knowledge_Graph"]["fault"][0]["code"] == "SITE_Fault_01"


def test_a_custom_entity_on_a_custom_log_joins_the_chain(analyzer, tmp_path):
    logs = Job(fault="stuck", culprit=1).write(tmp_path / "logs")
    (tmp_path / "own").mkdir()
    (tmp_path / "own/storage.log.1").write_text("2025-11-03 08:15:00 lease lost on volume 7\n")
    entity = {
        f"attribute.{key}": "存储"
        for key in ("class", "component", "module", "cause_zh", "description_zh", "suggestion_zh")
    }
    entity |= {"attribute.class": "Software", "attribute.component": "Site", "attribute.module": "Store"}
    entity |= {
        "rule": [{"dst_code": "AISW_CANN_HCCL_027"}],
        "source_file": "Storage",
        "regex.in": ["lease lost", "volume"],
    }
    files = {
        "config": {
            "custom_parse_file": [
                {"file_path_glob": "storage*.log", "log_time_format": "%Y-%m-%d %H:%M:%S", "source_file": ["Storage"]}
            ]
        },
        "entity": {"41001": entity},
    }
    for command, content in files.items():
        (tmp_path / "file.json").write_text(json.dumps(content))
        assert analyzer(command, "--update", tmp_path / "file.json").code == 0
    analyzer("parse", "-i", logs / "worker-0", "--custom_log", tmp_path / "own", "-o", tmp_path / "clean/worker-0")
    analyzer("parse", "-i", logs / "worker-1", "-o", tmp_path / "clean/worker-1")
    faults = analyzer("diag", "-i", tmp_path / "clean", "-o", tmp_path, "--json").report["Knowledge_Graph"]["fault"]
    assert [(fault["code"], fault["caused_by"]) for fault in faults] == [
        ("41001", None),
        ("AISW_CANN_HCCL_027", "41001"),
    ]
    (tmp_path / "file.json").write_text('{"41002": {"source_file": "TrainLog"}}')
    refused = analyzer("entity", "--check", tmp_path / "file.json")
    assert refused.code == 2 and "41002" in refused.err


@pytest.mark.parametrize(
    "line",
    [
        "EXT4-fs (sda1): Remounting filesystem read-only",
        "XFS (dm-0): Log I/O Error Detected.  Shutting down filesystem",
        "XFS (sdc): Metadata I/O Error (0x1) detected at xfs_trans_read_buf_map+0x1f/0x30 (fs/xfs/xfs_trans_buf.c:296).  Shutting down filesystem.",
        "XFS (md125): Filesystem has been shut down due to log error (0x2).",
    ],
)
def test_a_file_system_that_the_kernel_stopped_is_a_fault(analyzer, tmp_path, line):
    (tmp_path / "dmesg").write_text(f"[73729.568995] {line}\n")
    said = analyzer("run", tmp_path / "dmesg", "-o", tmp_path).out
    assert said.startswith("FAULT") and "Comp_OS_Kernel_FS_Stopped" in said
