"""How the installed command starts, styles its report and ends."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.simcluster.job import Job
from tests.simcluster.site import COMMAND


@pytest.fixture
def logs(tmp_path):
    return Job(1, 2, "aicore", culprit=1).write(tmp_path / "logs")


def test_a_diagnosis_loads_no_library_that_it_does_not_need(triage, logs):
    # The first run compiles the catalogue, which does need some.
    triage("run", logs)
    traced = triage("run", logs, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).err
    loaded = {line.rpartition("|")[2].strip() for line in traced.splitlines()}
    assert "jinja2" in loaded and loaded.isdisjoint({"pydantic", "yaml", "numpy", "asyncssh", "rich.console"})


def on_a_terminal(*arguments, **variables):
    screen, line = os.openpty()
    with subprocess.Popen(
        [COMMAND, *arguments], stdout=line, env=os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    ):
        os.close(line)
        shown = b""
        with suppress(OSError):
            while piece := os.read(screen, 4096):
                shown += piece
    os.close(screen)
    return shown.decode()


def test_a_terminal_gets_colours_unless_it_declines(logs):
    assert on_a_terminal("run", logs).startswith("\x1b[31m\x1b[1mFAILED")
    for variables in ({"NO_COLOR": "1"}, {"TERM": "dumb"}):
        shown = on_a_terminal("run", logs, **variables)
        assert shown.startswith("FAILED") and "\x1b" not in shown


def test_a_pipe_gets_colours_only_by_force(triage, logs):
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    assert "\x1b" not in triage("run", logs, env=env).out
    assert "\x1b[31m" in triage("run", logs, env=env | {"FORCE_COLOR": "1"}).out


def test_the_exit_code_and_all_of_the_output_arrive(triage, logs):
    ran = triage("run", logs, "--json", "--fail-on-fault")
    assert ran.code == 4 and ran.report["Root_Cluster"]["root_cause_device"] == ["worker-0 device-1"]


def test_a_program_that_calls_main_keeps_its_own_exit_code():
    program = "import sys\nfrom collector.cli import main\ntry:\n    main()\nexcept SystemExit:\n    sys.exit(7)"
    assert subprocess.run([sys.executable, "-c", program, "version"], capture_output=True).returncode == 7
