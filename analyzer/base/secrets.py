"""Find passwords, keys and tokens in text, by the name that stands before them and by their own shape."""

import re
from typing import Any, TypeVar, cast

from analyzer.base.expressions import lazily
from analyzer.base.spotting import Cue, Spotter, Stretch, by_pattern, replaced

T = TypeVar("T")
HIDDEN = "[hidden]"
SECRET = "secret"

_ENDINGS = (
    rb"(?:passw(?:or)?d|passphrase|pwd|secret|credential|cookie)s?(?:_?(?:id|value|str|\d{1,2}))?"
    rb"|token(?:_?(?:value|str))?|authorization|keys?(?:_?id)?|pass|(?:(?<![a-z0-9])|(?<=\\[nt]))[as]k|"
    + "密码|密钥|口令".encode()
)
_KEY_ENDINGS = lazily(_ENDINGS)
# For the endings that are also ordinary words, what the name must or must not have before them.
_MUST_FOLLOW = {
    b"key": lazily(rb"(?:api|access|secret|private|auth|account|app|license|encryption|signing|wandb|hf)[-_. ]?\Z"),
    b"pass": lazily(rb"(?:(?:db|user|admin|root|mysql|redis|smtp|ssh|proxy)[-_]?|export )\Z"),
}
# After any other name that ends in `key`: a UUID, or a long run of letters and digits.
_RANDOM = lazily(rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-|(?!0x)(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{20}")
_OF_A_TOKENIZER = lazily(
    rb"(?<![a-z])(?:[be]o[sdt]|pad|unk|sep|cls|mask|first|next|last|per|stop|image|video|added|special|unexpected"
    rb"|max|num|output|input|new)[-_ ]?\Z"
)
_FLAG = lazily(rb"(?<![\w-])-[\w.-]{0,40}\Z")
# key=X, "key": X, \"key\": X, key => X, and Megatron's `key ....... X`, with or without colours.
_ASSIGNMENT = lazily(
    rb"""(?:\\{0,7}["']\]?)?(?:\x1b\[[\d;]{0,20}m)?"""
    rb"(?:[ \t]{0,40}(?:=>|:(?!:)|=(?!=)|\xef\xbc\x9a)| \.{3,80})[ \t]{0,40}(?:\x1b\[[\d;]{0,20}m)?"
    # ('key', 'X'), and a pod's {"name": "KEY", "value": "X"}.
    rb"""|["'], ?(?=["'][^"'\n]{1,256}["']\))|\\{0,7}["'], ?\\{0,7}["']value\\{0,7}["']: ?"""
)
# --flag X, and '--flag', 'X'.
_ARGUMENT = lazily(rb"""\\{0,7}["'], ?|[ \t]{1,40}(?!-)""")
_LIST = lazily(rb"""(?:[\[(]|\{(?![^,\n]{0,256}["']:)) ?b?(\\{0,7}["'])(.*?)(?:\1 ?,? ?[\])}]|$)""", re.MULTILINE)
_BARE_LIST = lazily(rb"\[([\w+/=-]{1,256}(?:, ?[\w+/=-]{1,256}){1,64})\]")
_QUOTED = lazily(rb"""[bur]?(\\{0,7}["'])(.*?)(?:(?<!\\)\1|$)""", re.MULTILINE)
_BARE = lazily(rb"""(?:(?:bearer|basic|token) +)?((?:[^\s"'\\]|["'\\](?![\s,:)\]}"'\\]|$))++)""", re.MULTILINE)
_NO_SECRET = lazily(rb"none|null|nil|true|false|yes|no|\*+|\[hidden|\[redacted|<[^>]*>|\$\{?[a-z_]+|[\[({]*|secret-\d+")
_NO_TOKEN = lazily(rb".{0,5}|[\d.]{1,12}|tensor\([\d\[(].{0,40}|\[[\d, ]*|\d+,[\d, ]*")
_TAKES_A_SECRET = lazily(
    rb"sshpass +-p *|wandb login +(?:--\S+ +)*(?=\w{20})|docker login [^\n]{0,200}?-p +|mysql [^\n]{0,200}?-p(?=\S)"
    rb"|curl [^\n]{0,400}?(?:-u|--user) +[^\s:]{1,64}:|obsutil [^\n]{0,200}?-k="
)
_SHAPES = {
    b"hf_": rb"[a-z0-9]{20,200}+(?!_)",
    b"sk-": rb"(?=[a-z_-]{0,40}\d)[\w-]{16,}",
    b"ghp_": rb"\w{20,}",
    b"gho_": rb"\w{20,}",
    b"ghs_": rb"\w{20,}",
    b"ghu_": rb"\w{20,}",
    b"github_pat_": rb"\w{20,}",
    b"glpat-": rb"[\w-]{16,}",
    b"wandb_v1_": rb"[\w-]{20,}",
    b"akia": rb"[a-z0-9]{16}\b",
    b"asia": rb"(?=[a-z]{0,15}\d)[a-z0-9]{16}\b",
    b"ltai": rb"[a-z0-9]{12,20}\b",
    b"aiza": rb"[\w-]{35}",
    b"xoxb-": rb"[\w-]{10,}",
    b"xoxp-": rb"[\w-]{10,}",
    b"pypi-ag": rb"[\w-]{40,}",
    b"eyj": rb"[\w-]{8,4000}+\.[\w-]{8,}+\.[\w-]*",
}


def value_start(text: bytes, key: re.Match[bytes]) -> int | None:
    """Where the value begins that is given to the name which ends in `key`."""
    if assignment := _ASSIGNMENT.match(text, key.end()):
        return assignment.end()
    argument = _ARGUMENT.match(text, key.end())
    return argument.end() if argument and _FLAG.search(text, max(key.start() - 42, 0), key.start()) else None


def may_name_a_value(key: bytes) -> bytes:
    """A screen for `value_start`: a key that stands between two words of a sentence names nothing."""
    return rb"(?<=[\w.-])(?:%s)|(?:%s)(?![ \t]++\w)" % (key, key)


def quoted_at(text: bytes, position: int) -> Stretch | None:
    """The inside of a string, or of a list of strings."""
    quoted = _LIST.match(text, position) or _QUOTED.match(text, position)
    return quoted.span(2) if quoted else None


def _secret_at(text: bytes, position: int) -> Stretch | None:
    value = quoted_at(text, position)
    if value is None and (listed := _BARE_LIST.match(text, position)):
        value = listed.span(1)
    if value is None and (bare := _BARE.match(text, position)):
        value = bare.start(1), bare.start(1) + len(bare[1].rstrip(b",;)]}"))
    return value if value and not _NO_SECRET.fullmatch(text, *value) else None


def _named_secret(text: bytes, position: int) -> Stretch | None:
    key = _KEY_ENDINGS.match(text, position)
    if key is None:
        return None
    head = text[max(position - 16, 0) : position]
    must_follow = _MUST_FOLLOW.get(b"key" if key[0].startswith(b"key") else key[0])
    if must_follow and not must_follow.search(head):
        return _random_value(text, key) if key[0] == b"key" else None
    start, is_token = value_start(text, key), key[0] == b"token"
    if start is None or head.endswith(b"/etc/") or (is_token and _OF_A_TOKENIZER.search(head)):
        return None
    if key[0] == b"pwd" and text.startswith(b"/", start):
        return None
    value = _secret_at(text, start)
    return None if value and is_token and _NO_TOKEN.fullmatch(text, *value) else value


def _random_value(text: bytes, key: re.Match[bytes]) -> Stretch | None:
    start = value_start(text, key)
    value = _secret_at(text, start) if start else None
    return value if value and _RANDOM.match(text, *value) else None


def _after_command(text: bytes, position: int) -> Stretch | None:
    command = _TAKES_A_SECRET.match(text, position)
    return _secret_at(text, command.end()) if command else None


_KEY_WORDS = (
    *(b"pass", b"pwd", b"secret", b"credential", b"cookie", b"token", b"authorization", b"key"),
    *(word + mark for word in (b"ak", b"sk") for mark in (b"=", b":", b'"', b"'", b"\\", b" ")),
    *(word.encode() for word in ("密码", "密钥", "口令")),
)
_PRIVATE_KEY = (
    rb"private key(?: block)?-----(?:\s|\\+[rn])*+"
    rb"((?:[a-z0-9+/=]{16,}+(?:\s|\\+[rn])*+|(?:proc-type|dek-info):[ \w,-]++(?:\s|\\+[rn])*+)++[a-z0-9+/=]*+)"
)
CUES = (
    Cue(SECRET, _KEY_WORDS, _named_secret, may_name_a_value(_ENDINGS)),
    Cue(SECRET, (b"sshpass ", b"wandb login", b"docker login", b"mysql ", b"curl ", b"obsutil "), _after_command),
    Cue(SECRET, (b"bearer ",), by_pattern(rb"bearer +([\w.~+/=-]{8,})")),
    Cue(SECRET, (b"<password>",), by_pattern(rb"<password>([^<\n]{1,256})</")),
    # The address of a signed download or of a chat's web hook is a key itself.
    Cue(SECRET, (b"signature=", b"&sig="), by_pattern(rb"(?:signature|&sig)=([\w%+/=-]{16,})")),
    Cue(SECRET, (b"/bot/v2/hook/",), by_pattern(rb"/bot/v2/hook/([\w-]{16,})")),
    Cue(SECRET, (b"hooks.slack.com/",), by_pattern(rb"hooks\.slack\.com/\w+/([\w/]{16,})")),
    # The last @ ends the password. Digits and a slash after the colon are a port.
    Cue(SECRET, (b"://",), by_pattern(rb"""://[^\s/:"']{0,64}:(?!\d{1,5}[/\s,])([^\s"']{1,256})@""")),
    Cue(SECRET, (b"private key",), by_pattern(_PRIVATE_KEY)),
    *(
        Cue(SECRET, (prefix,), by_pattern(rb"(?:(?<![a-z0-9])|(?<=\\[nt]))(%s%s)" % (re.escape(prefix), rest)))
        for prefix, rest in _SHAPES.items()
    ),
)
_SPOTTER = Spotter(CUES)


def hide_secrets(text: str) -> str:
    data = text.encode(errors="surrogatepass")
    found = list(_SPOTTER.find(data))
    return replaced(data, found, lambda *_: HIDDEN.encode()).decode(errors="replace") if found else text


def without_secrets(value: T) -> T:
    """The same value, with secrets hidden in every text at any depth. Nearly all have none, and one scan shows it."""
    import msgspec

    try:
        plain = msgspec.json.encode(value).replace(b"\\t", b"\t").replace(b"\\n", b"\n")
        has_secrets = any(_SPOTTER.find(plain))
    except UnicodeError:
        has_secrets = True
    return cast(T, _hidden(value)) if has_secrets else value


def _hidden(value: Any) -> Any:
    if type(value) is str:
        return hide_secrets(value)
    if type(value) in (tuple, list):
        return type(value)(map(_hidden, value))
    if isinstance(value, dict):
        return {key: _hidden(item) for key, item in value.items()}
    if fields := getattr(value, "__struct_fields__", None):
        return type(value)(**{name: _hidden(getattr(value, name)) for name in fields})
    return value
