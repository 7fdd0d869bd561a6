"""Load the built-in knowledge. Parsing its YAML costs more than a small diagnosis, so the result is cached."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from analyzer.base import files
from analyzer.model.knowledge import Knowledge

_HERE = Path(__file__).parent


@cache
def builtin_digest() -> str:
    """It changes with the data, and with the code that gives the data its shape."""
    data = (_HERE / "data").rglob("*.yaml")
    code = (*_HERE.glob("*.py"), *(_HERE.parent / "model").glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted([*data, *code]))).hexdigest()[:24]


@cache
def load_builtin() -> Knowledge:
    cached = files.cache_folder() / f"catalogue-{builtin_digest()}.json"
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(cached.read_bytes(), type=Knowledge)
    from analyzer.knowledge.compiling import compile_builtin

    builtin = compile_builtin()
    files.keep_in_cache(cached.name, msgspec.json.encode(builtin))
    return builtin
