"""Is a file a dump of stacks or of collective positions? People save these under any name."""

import re

from analyzer.base.expressions import lazily
from analyzer.base.prefixes import split_prefixes
from analyzer.base.text import decode
from analyzer.model.source import Source

_PICKLE = b"\x80"
_RECORDERS_KEY = lazily(r"""pg_config|pg_status|collective_seq_id""")
_POSITIONS_KEY = lazily(r'"(pg_config|pg_status|collective_seq_id|last_comm_op|global_pg_end_time)"')
_PY_SPYS_KEY = lazily(r'"(os_thread_id|owns_gil)"')
_THREAD = lazily(
    r"(Current t|T)hread (0x[\da-fA-F]+|\d+) .*(\((idle|active)|most recent call first)|Stack \(most recent call first"
)
_STACK_LINE = lazily(r'\s+(File ".*", line |\S.* \(.+\)$)|Process \d+: |Python v\d|Timeout \(\d|\s{8}')
_PY_SPYS_FRAME = lazily(r"\s*(\.\.\. )?[\w.<>]+ +\([^()\s]+\.py:\d+\)")
_SOME_STACK = lazily(r"\.py:\d+\)|most recent call first")
_PY_SPY_FAILED = lazily(
    r"(Process \d+: .*\s+(Python v.*\s+)?)?"
    r"(Error: Failed to (suspend process|find python version|get process executable)|Permission Denied: Try running)"
)
# Python prints its stacks when it crashes too, and that is a console's last word.
_CRASH = lazily(rb"Fatal Python error|Traceback \(most recent call last")
_MOST_LINES = 0.6


def has_a_crash(data: bytes) -> bool:
    return bool(_CRASH.search(data))


def kind_of_dump(head: bytes) -> Source | None:
    if head.startswith(_PICKLE):
        return Source.POSITIONS if _RECORDERS_KEY.search(head.decode("latin-1")) else None
    if not any(mark in head for mark in (b"hread", b'"', b"\0", b".py:", b"Error: ")):
        return None
    text = decode(head).lstrip()
    if re.match(r'\{\s*"', text) and _POSITIONS_KEY.search(text):
        return Source.POSITIONS
    if (re.match(r"\[\s*\{", text) and _PY_SPYS_KEY.search(text)) or _PY_SPY_FAILED.match(text):
        return Source.STACKS
    if not _SOME_STACK.search(text):
        return None
    lines = [split_prefixes(line).body for line in text.splitlines() if line.strip()]
    telling = sum(bool(_THREAD.match(line.lstrip()) or _PY_SPYS_FRAME.match(line)) for line in lines)
    others = sum(bool(_STACK_LINE.match(line)) and not _PY_SPYS_FRAME.match(line) for line in lines)
    return Source.STACKS if telling and telling + others > _MOST_LINES * len(lines) else None
