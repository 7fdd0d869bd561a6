"""A long console is read with shortcuts, none of which may lose a line or change a finding."""

import functools
import gzip
import json
import math
import os
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer.base.streams import BLOCK
from analyzer.clean.matcher import matcher_for
from analyzer.clean.monotony import Monotony
from analyzer.clean.progress.figures import read_figures
from analyzer.knowledge.compiling import builtin_signals
from analyzer.model.settings import NO_SETTINGS
from tests.simcluster.cluster import ROOT
from tests.simcluster.steps import Training, learning, megatron, turning

SLOWED_AT, LOST_AT = 70_007, 101_503
OUT_OF_MEMORY = "RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB"
# It has no character that a step line lacks.
NO_COMMAND = "bash: torchrun: command not found"
WORD = b"elapsed time per iteration"


@functools.cache
def step_lines():
    """They are 37 MB, which is enough for scouts."""
    job = Training(120_000, turning(lambda _: 2, SLOWED_AT, 1.2), turning(learning, LOST_AT, math.nan))
    return tuple(map(megatron, job.steps()))


def with_line_at(data, position, line):
    """`line` lies across `position`."""
    start = data.rfind(b"\n", 0, position - 20) + 1
    return data[:start] + b"-" * (position - 12 - start) + b"\n" + line.encode() + b"\n" + data[start:]


@functools.cache
def troubled_console():
    data = with_line_at("".join(step_lines()).encode(), 11 * BLOCK, NO_COMMAND)
    data = with_line_at(data, 15 * BLOCK + 500_000, OUT_OF_MEMORY.replace("out of", "out \x1b[31mof"))
    return with_line_at(data, 18 * BLOCK - 65_536, "Bus error (core dumped)")


def number_of(data, words):
    return data.count(b"\n", 0, data.index(words.encode())) + 1


def facts_in(output):
    return json.loads((output / "fault_diag_result/cleaned/n0/triage-facts.json").read_text())


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs/n0").mkdir(parents=True)
    (tmp_path / "logs/n0/train.log").write_bytes(troubled_console())
    return tmp_path / "logs"


def test_every_number_of_cores_finds_the_same_lines_and_steps(triage, logs, tmp_path):
    said = {jobs: triage("run", logs, "-o", tmp_path / str(jobs), "-j", jobs).out for jobs in (1, 2, 4)}
    facts, data = facts_in(tmp_path / "1"), troubled_console()
    assert facts == facts_in(tmp_path / "2") == facts_in(tmp_path / "4")
    found = {event["line"]["number"] for event in facts["events"]}
    assert {number_of(data, words) for words in (NO_COMMAND, "NPU out", "Bus error")} <= found
    words = " ".join(said[4].split())
    assert f"from step {LOST_AT}" in words and f"From step {SLOWED_AT} on" in words
    assert f"train.log:{number_of(data, f' {LOST_AT}/')}" in words


def test_a_packed_console_gives_the_same_events(triage, logs, tmp_path):
    triage("run", logs, "-o", tmp_path / "plain", "-j", 2)
    (logs / "n0/train.log").write_bytes(gzip.compress(troubled_console(), 0))
    triage("run", logs, "-o", tmp_path / "packed", "-j", 2)
    plain, packed = ([event["line"] for event in facts_in(tmp_path / name)["events"]] for name in ("plain", "packed"))
    assert packed == plain != []


# The real command, whose scouts leave a trace and die halfway.
DYING_SCOUTS = """
import os, sys
from analyzer.clean import scouting
from analyzer.cli.app import main
report, trace = scouting._report, sys.argv.pop()
def dying(descriptor, scanner, starts):
    if starts[0] > 12 << 20:
        open(trace, "w").close()
        os.kill(os.getpid(), 9)
    return report(descriptor, scanner, starts)
scouting._report = dying
main()
"""


def test_scouts_that_die_cost_nothing(triage, logs, tmp_path):
    triage("run", logs, "-o", tmp_path / "alone", "-j", 1)
    command = [sys.executable, "-c", DYING_SCOUTS, "run", logs, "-o", tmp_path, "-j", "3", tmp_path / "trace"]
    subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    assert (tmp_path / "trace").exists() and facts_in(tmp_path) == facts_in(tmp_path / "alone")


def test_a_sites_fault_is_found_among_the_numbers_of_a_step_line(triage, tmp_path):
    lines = list(step_lines()[:3000])
    lines[1500] = lines[1500].replace("loss scale: 1.0", "loss scale: 0.5")
    (tmp_path / "logs/n0").mkdir(parents=True)
    (tmp_path / "logs/n0/train.log").write_text("".join(lines))
    (site := tmp_path / "site.yaml").write_text(
        "faults:\n- {code: SITE_1, source: console, action: rerun, match: 'loss scale: 0.', en: {what: Low., do: [Look.]}}\n"
    )
    triage("run", tmp_path / "logs", "-o", tmp_path, "--catalogue", site)
    assert [(event["code"], event["line"]["number"]) for event in facts_in(tmp_path)["events"]] == [("SITE_1", 1501)]


def test_a_damaged_cache_of_scanners_is_made_again(triage, tmp_path):
    (log := tmp_path / "train.log").write_text("".join(step_lines()[:1000]) + OUT_OF_MEMORY + "\n")
    env = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    first = triage("run", log, "-o", tmp_path / "a", env=env).out
    cached = {path: path.read_bytes() for path in (tmp_path / "cache").rglob("scanner-*")}
    for path, content in cached.items():
        path.write_bytes(content[:200] + bytes(len(content) - 200))
    assert triage("run", log, "-o", tmp_path / "b", env=env).out.splitlines()[:-1] == first.splitlines()[:-1]
    assert "out of memory" in first and cached and all(any(path.read_bytes()[200:]) for path in cached)


def console_anchors():
    return sorted({pattern.anchor for pattern in matcher_for(NO_SETTINGS).catalogue.patterns("console")})


@settings(max_examples=300)
@given(
    anchor=st.sampled_from(console_anchors()),
    line=st.integers(0, 1499),
    how=st.sampled_from(["a line of its own", "a line as long as a step's", "glued in", "in place of a line's end"]),
    column=st.integers(0, 300),
)
def test_no_string_of_the_catalogue_hides_among_step_lines(anchor, line, how, column):
    lines = [text.encode() for text in step_lines()[:1500]]
    old = lines[line]
    lines[line] = {
        "a line of its own": anchor + b"\n" + old,
        "a line as long as a step's": anchor.ljust(len(old) - 1) + b"\n",
        "glued in": old[:column] + anchor + old[column:],
        "in place of a line's end": (old[: min(column, len(old) - len(anchor) - 1)] + anchor).ljust(len(old) - 1)
        + b"\n",
    }[how]
    data = b"".join(lines)
    parts = [data[start:stop] for start, stop in Monotony([WORD], console_anchors()).varied_parts(data)]
    assert any(anchor in part for part in parts)
    assert sum(map(len, parts)) < len(data) / 2


def test_no_string_of_the_catalogue_ends_in_a_step_lines_words():
    """hyperscan stops wherever a string's last eight bytes stand, which on every line doubles the time."""
    signals = [signal for signal in builtin_signals() if (signal.signal, signal.kind) == ("progress", "train")]
    steps = "\n".join(entry.line for signal in signals for entry in signal.spellings).encode()
    assert WORD in steps and [anchor for anchor in console_anchors() if anchor[-8:] in steps] == []


FIGURES = st.sampled_from(["1.5", "2.5", "9.0", "nan", "12.25", "-3.5", "01.5", "6.8E+00"])


@settings(max_examples=300)
@given(
    usual=FIGURES, others=st.dictionaries(st.integers(0, 29), FIGURES | st.none(), max_size=3), cut=st.integers(0, 40)
)
def test_figures_in_columns_are_those_that_the_pattern_finds(usual, others, cut):
    figures = [others.get(number, usual) for number in range(30)]
    window = "".join(
        f"step {n:3} | loss: {figure} |\n" if figure else "saved\n" for n, figure in enumerate(figures)
    ).encode()
    pattern, stop = re.compile(rb"loss: (\S+) "), len(window) - cut
    expected = [float(text) for text in pattern.findall(window, 0, stop)]
    assert repr(read_figures(window, pattern, 0, stop)) == repr(expected)
