"""Every built-in spelling on its own line, and the readers that are fed such lines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer.clean.matcher import matcher_for
from analyzer.clean.node import READERS
from analyzer.clean.progress.formats import formats_for
from analyzer.knowledge.compiling import builtin_signals
from analyzer.knowledge.signal_entries import check_line, spelling_of
from analyzer.model.settings import Settings
from analyzer.model.signal import Topic
from tests.simcluster.job import Job

SPELLINGS = [
    pytest.param(entry, spelling_of(entry, [signal]), id=f"{signal.signal} {signal.kind}: {entry.match}")
    for signal in builtin_signals()
    for entry in signal.spellings
]


@pytest.mark.parametrize(("entry", "spelling"), SPELLINGS)
def test_a_spelling_reads_its_line_and_no_other_kind_takes_it_first(entry, spelling):
    check_line(entry, spelling)
    assert entry.seen
    matcher = matcher_for(Settings())
    assert all(matcher.catalogue.find(code) for _, code in spelling.faults if code)
    source = next(name for name in matcher.sources.kinds if matcher.sources.aliases(name) & set(spelling.sources))
    if spelling.topic == Topic.PROGRESS:
        rivals = [form for form in formats_for(matcher.catalogue, source).all if form.spelling == spelling]
        assert all(form.fits(entry.line.encode()) for form in rivals)
        return
    scanner = matcher.step_scanner(source) if spelling.topic == Topic.STEP else matcher.scanner(source)
    marks = matcher.marks(scanner.all_tags(entry.line.encode()), entry.line)
    kinds = [mark.kind for mark in marks if mark.topic == spelling.topic]
    # A frame or a speaker's line may be of several kinds at once.
    assert spelling.kind in (kinds if spelling.topic in (Topic.TRACEBACK, Topic.SPEAKER) else kinds[:1])


def test_a_line_that_gives_another_value_fails_the_check():
    entry, spelling = next(param.values for param in SPELLINGS if "peer_rank" in param.values[0].gives)
    with pytest.raises(ValueError, match="peer_rank"):
        check_line(entry.model_copy(update={"gives": {"peer_rank": 4096}}), spelling)


LOGS = [
    log
    for fault in ("exception", "oom-kill", "link-down")
    for log in Job(1, 2, fault, wording="9.1").in_memory()["worker-0"]
]


@settings(max_examples=60)
@given(log=st.sampled_from(LOGS), cuts=st.lists(st.floats(0, 1), max_size=4))
def test_a_reader_that_is_asked_and_fed_again_ends_as_one_that_read_all_at_once(log, cuts):
    matcher = matcher_for(Settings())
    whole, followed = (READERS[matcher.sources[log.source].layout](log, matcher) for _ in range(2))
    position = 0
    for stop in [*sorted(int(cut * log.size) for cut in cuts), log.size]:
        followed.feed(log.content[position:stop])
        position, so_far = stop, followed.findings()
    assert so_far == followed.close() == whole.read_all()
