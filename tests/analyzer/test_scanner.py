import math

from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer.clean.feed import Feed
from analyzer.clean.scanner import FLOOD, Scanner
from analyzer.knowledge.patterns import Pattern

PATTERNS = [
    Pattern("error", (b"[ERROR]",)),
    Pattern("pair", (b"link", b"is down")),
    Pattern("lazy", (b"cqe",), eager=False),
]
PARTS = st.sampled_from(
    [
        b"[ERROR]",
        b"[ERR",
        b"link",
        b" is down",
        b"cqe",
        b"\n",
        b"\r\n",
        b"\xff\x00",
        b"x" * 900 + b"\n",
        b"filler\n" * 2000,
    ]
)


def scan(data, size, fast_from):
    feed = Feed(Scanner(PATTERNS, 16, fast_from))
    blocks = [
        *(feed.add(data[start : start + size], lambda *_: False) for start in range(0, len(data), size)),
        feed.close(),
    ]
    return [(hit.number, hit.text, hit.tags, hit.unseen) for block in blocks if block for hit in block.hits]


@settings(max_examples=150)
@given(parts=st.lists(PARTS, min_size=10, max_size=80), size=st.integers(50, 30_000))
def test_both_paths_find_what_a_plain_loop_finds_wherever_blocks_end(parts, size):
    data = b"".join(parts)
    expected = [
        number for number, line in enumerate(data.split(b"\n"), 1) if any(p.eager and p.matches(line) for p in PATTERNS)
    ]
    fast = scan(data, size, 0)
    assert fast == scan(data, size, math.inf) == scan(data, len(data), 0)
    assert [hit[0] for hit in fast] == expected


@settings(max_examples=30)
@given(rare=st.integers(0, 20 * FLOOD), size=st.integers(5000, 200_000))
def test_a_flood_hides_no_rare_line_and_is_counted(rare, size):
    lines = [b"[ERROR] again\n"] * (20 * FLOOD)
    lines.insert(rare, b"the link is down\n")
    found = scan(b"".join(lines), size, 0)
    assert found == scan(b"".join(lines), size, math.inf)
    assert {1, rare + 1, len(lines)} <= {hit[0] for hit in found}
    assert sum(("error" in tags) + unseen.get("error", 0) for _, _, tags, unseen in found) == 20 * FLOOD


@settings(max_examples=60)
@given(
    places=st.lists(st.tuples(st.integers(1, 7), st.integers(-30, 30) | st.integers(-9000, 9000)), max_size=3),
    fast_from=st.sampled_from([0, math.inf]),
)
def test_passing_over_empty_blocks_loses_no_line_and_no_number(places, fast_from):
    size = 140_000
    data = bytearray(b"all is well here\n" * (8 * size // 17))
    for piece, offset in places:
        data[piece * size + offset : piece * size + offset + 9] = b" [ERROR] "
    found = {}
    for passes in (False, True):
        feed = Feed(Scanner(PATTERNS, 16, fast_from))
        blocks = [
            feed.add(bytes(data[at : at + size]), lambda *_, passes=passes: passes) for at in range(0, len(data), size)
        ]
        hits = [hit for block in filter(None, [*blocks, feed.close()]) for hit in block.hits]
        found[passes] = [(hit.number, hit.text, hit.before(2), hit.after(1)) for hit in hits]
    assert found[True] == found[False] and bool(found[True]) == (b"[ERROR]" in data)
    assert not all(blocks[1:])
