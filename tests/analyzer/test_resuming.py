"""A collected log that has grown is read from its bookmark, and gives what a whole reading gives."""

import functools
import gzip
import json
import os
import random
import shutil
from datetime import datetime, timedelta

import pytest

import analyzer
from analyzer.base.streams import BLOCK
from analyzer.clean.readers.reading import Reader
from analyzer.clean.resuming import bookmarks, snapshots
from analyzer.evidence import manifest
from analyzer.evidence.manifest import Lineage, Manifest, StoredFile, describe_copy
from tests.simcluster import steps
from tests.simcluster.job import FAULTS, Job
from tests.simcluster.lines import plog_line

NOW = datetime(2025, 11, 3, 12).timestamp()
CONSOLE, PLOG, MESSAGES = "worker-0.log", "process_log/run/plog/plog-3000_20251103080000001.log", "messages"
TRACEBACK = (
    '[rank1]: Traceback (most recent call last):\n[rank1]:   File "/job/train.py", line 9, in <module>\n'
    "[rank1]:     step(batch)\n[rank1]: KeyError: 'labels'\n"
)


class Tree:
    """One node's folder, in which logs are replaced and vouched for as the collector does it."""

    def __init__(self, folder, fed):
        self.node, self.cleaned, self._fed, self._files = folder / "worker-0", folder / "cleaned", fed, {}

    def store(self, name, content, lineage="first", modified=NOW):
        path = self.node / name
        path.parent.mkdir(parents=True, exist_ok=True)
        (self.node / ".new").write_bytes(content)
        os.utime(self.node / ".new", (modified, modified))
        (self.node / ".new").replace(path)
        self._files[name] = StoredFile(name, "logs", 1, lineage=Lineage(lineage, describe_copy(path)))
        manifest.save(self.node, Manifest(manifest.VERSION, "worker-0", files=self._files))

    def clean(self):
        """Give how many bytes were scanned, once the result has been compared with that of a first cleaning."""
        fresh = self.cleaned.with_name("fresh")
        shutil.rmtree(fresh, ignore_errors=True)
        (self.cleaned / "triage-fingerprint").unlink(missing_ok=True)
        analyzer.clean_folder(self.node, fresh)
        self._fed.clear()
        analyzer.clean_folder(self.node, self.cleaned)
        assert contents(self.cleaned) == contents(fresh)
        return sum(self._fed)

    @property
    def bookmarks(self):
        return sorted((self.cleaned / bookmarks.FOLDER).glob("*"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def tree(tmp_path, monkeypatch):
    fed, feed = [], Reader.feed
    monkeypatch.setattr(
        Reader, "feed", lambda reader, piece, *more: (fed.append(len(piece)), feed(reader, piece, *more))
    )
    return Tree(tmp_path, fed)


@functools.cache
def quiet_console(size=6 * BLOCK):
    lines = steps.Training(last=size // 150).steps()
    return "".join(map(steps.megatron, lines)).encode()[:size].rpartition(b"\n")[0] + b"\n"


def incident_texts(chance, word):
    """What the logs of this kind hold in several failed jobs."""
    faults = chance.sample(sorted(FAULTS), 8)
    jobs = [Job(fault=fault, culprit=1, wording=chance.choice(["8.0", "9.1"])) for fault in faults]
    return [text for job in jobs for files in job.files().values() for path, text in files.items() if word in path]


def usual_lines(chance, name):
    start = datetime(2025, 11, 3, 8)
    if name == CONSOLE:
        slowed = steps.turning(lambda _: 3, chance.randrange(30000), 1.5)
        spiked = steps.turning(steps.learning, at := chance.randrange(30000), 9, at + 3)
        training = steps.Training(last=10**6, seconds=slowed, loss=spiked, seed=chance.randrange(99))
        yield from map(chance.choice(steps.FORMATS), training.steps())
    for number in range(10**6):
        time = start + timedelta(seconds=number / 10)
        call = f"[op_base.cc:1124][3000]Entry-HcclAllReduce: tag[AllReduce_group_name_{number % 3}], count[{number}]"
        session = f"{time:%b %e %T} host systemd[1]: Started Session {number} of user root, who logs in very often.\n"
        yield plog_line("INFO", "HCCL", 3000, time, call) if name == PLOG else session


def eventful_log(chance, name):
    """Incidents lie anywhere, and one lies across the end of each block."""
    own = {CONSOLE: [TRACEBACK], PLOG: [], MESSAGES: ["Nov  3 08:30:00 host kernel: Out of memory: Killed process 9\n"]}
    incidents = [*incident_texts(chance, {CONSOLE: "worker", PLOG: "plog"}.get(name, name)), *own[name] * 9]
    log, lines = bytearray(), usual_lines(chance, name)
    for block in range(1, 7):
        across = chance.choice(incidents).encode()
        while len(log) < block * BLOCK - len(across) // 2:
            log += next(lines).encode()
            if chance.random() < 0.0005:
                log += chance.choice(incidents).encode()[:4000] * chance.choice([1, 1, 1, 60])
        log += across
    return bytes(log + chance.choice(incidents).encode())


def from_a_container(log):
    return b"".join(b"2025-11-03T08:00:00.1Z stdout F %s\n" % line for line in log.split(b"\n"))


FORMS = {
    "plain": lambda log: log,
    "coloured": lambda log: log.replace(b" ", b"\x1b[32m \x1b[0m", len(log) // 60),
    "container": from_a_container,
    "UTF-16": lambda log: log.decode(errors="replace").encode("utf-16"),
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 8))))
def test_a_log_that_is_cut_anywhere_and_then_grows_gives_the_same_facts(tree, seed):
    chance = random.Random(seed)
    name = (CONSOLE, PLOG, CONSOLE, MESSAGES)[seed % 4]
    form = list(FORMS)[seed // 2 % len(FORMS)] if name == CONSOLE else "plain"
    log = FORMS[form](eventful_log(chance, name))
    # Each character of UTF-16 takes two bytes, and a console with little text has no bookmark.
    word, block = ("File".encode("utf-16-le"), 2 * BLOCK) if form == "UTF-16" else (b"File", BLOCK)
    in_a_traceback = log.find(word, 4 * block) + chance.randrange(60)
    cuts = {chance.randrange(3 * block, len(log)), max(in_a_traceback, 4 * block + 1), 5 * block, len(log)}
    earlier = 0
    for number, cut in enumerate(sorted(cuts)):
        tree.store(name, log[:cut], modified=NOW + 600 * number)
        assert tree.clean() < cut - earlier + BLOCK + 4096
        earlier = cut


def test_scouts_go_ahead_from_a_bookmark_too(tree, triage):
    log = quiet_console(40 * BLOCK) + TRACEBACK.encode()
    for size in (5 * BLOCK, 35 * BLOCK, len(log)):
        tree.store(CONSOLE, log[:size])
        fresh = tree.cleaned.with_name(f"fresh-{size}")
        triage("parse", "-i", tree.node, "-o", fresh, "-j", 1)
        triage("parse", "-i", tree.node, "-o", tree.cleaned, "-j", 3)
        assert contents(tree.cleaned) == contents(fresh)
        assert json.loads(tree.bookmarks[0].read_bytes().partition(b"\n")[2])["offset"] == size // BLOCK * BLOCK


@pytest.mark.parametrize("pack", [lambda log: log, functools.partial(gzip.compress, compresslevel=0)])
def test_an_unchanged_log_beside_a_changed_one_is_not_read(tree, pack):
    tree.store(CONSOLE, pack(quiet_console() + TRACEBACK.encode()))
    tree.clean()
    tree.store(MESSAGES, b"Nov  3 08:30:00 host kernel: hello\n")
    assert tree.clean() < 100


def test_a_compressed_log_that_has_grown_is_read_whole(tree):
    first = gzip.compress(quiet_console(), 0)
    tree.store(CONSOLE, first)
    tree.clean()
    tree.store(CONSOLE, first + gzip.compress(TRACEBACK.encode()))
    assert tree.clean() > len(quiet_console())


def with_an_error_in_its_middle(log):
    start = log.index(b"\n", 3 * BLOCK // 2) + 1
    return log[:start] + TRACEBACK.encode() + log[start + len(TRACEBACK) :]


def test_a_log_that_was_replaced_or_edited_is_read_whole(tree):
    tree.store(CONSOLE, quiet_console())
    tree.clean()
    tree.store(CONSOLE, with_an_error_in_its_middle(quiet_console()), lineage="second")
    assert tree.clean() == len(quiet_console())
    assert len(tree.bookmarks) == 1
    (tree.node / CONSOLE).write_bytes(quiet_console())
    assert tree.clean() == len(quiet_console())


def test_lines_without_a_year_are_dated_anew_when_the_log_has_grown_for_a_year(tree):
    kill = b"Nov  3 08:30:00 host kernel: Out of memory: Killed process 9 (python3)\n"
    log = kill + b"Nov  3 08:31:00 host systemd[1]: Started Session 1 of user root.\n" * 80000
    tree.store(MESSAGES, log)
    tree.clean()
    tree.store(MESSAGES, log + kill, modified=NOW + 370 * 86400)
    assert tree.clean() > len(log)


def test_another_catalogue_makes_bookmarks_stale(tree, tmp_path):
    tree.store(CONSOLE, quiet_console())
    tree.clean()
    masks = bookmarks.Settings(masks=(("iteration",),))
    logs = [bookmarks.LogFile(CONSOLE, "train", str(tree.node / CONSOLE), len(quiet_console()))]
    assert bookmarks.Bookmarks.open(tree.cleaned, logs, manifest.load(tree.node), masks).load(logs[0]) is None


def resigned(content, change):
    body = json.dumps(json.loads(content.partition(b"\n")[2]) | change).encode()
    return bookmarks._heading(body) + b"\n" + body


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"iteration", b"iterati0n"),
        lambda content: content.replace(b"bookmark 1", b"bookmark 2"),
        lambda content: resigned(content, {"offset": 4 * BLOCK}),
        lambda content: resigned(content, {"state": ["list", 1]}),
    ],
)
def test_a_damaged_bookmark_is_ignored(tree, damage):
    tree.store(CONSOLE, quiet_console())
    tree.clean()
    (path,) = tree.bookmarks
    path.write_bytes(damage(path.read_bytes()))
    tree.store(CONSOLE, quiet_console() + TRACEBACK.encode())
    assert tree.clean() > len(quiet_console())


@pytest.mark.parametrize(
    "name", ["pathlib:Path", "analyzer.clean.resuming.bookmarks:Path", "analyzer.clean.node:merge"]
)
def test_a_snapshot_makes_only_our_own_values(name):
    with pytest.raises(ValueError, match="not one of our values"):
        snapshots.restore(object(), ["ours", name])


def test_no_secret_reaches_a_bookmark(tree):
    secret = "hf_" + "Ab3" * 11
    error = TRACEBACK.replace("'labels'", f"'{secret}'").encode()
    tree.store(CONSOLE, error + quiet_console())
    tree.store("worker-1.log", quiet_console().replace(b"\n", f"\nexport HF_TOKEN={secret}\n".encode(), 1))
    tree.clean()
    assert tree.bookmarks
    assert not any(b"Ab3Ab3" in path.read_bytes() for path in tree.cleaned.rglob("*") if path.is_file())
