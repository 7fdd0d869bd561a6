"""Load the built-in knowledge. Parsing its YAML costs more than a small diagnosis, so the result is cached."""

import hashlib
from contextlib import suppress
from functools import cache
from glob import glob
from pathlib import Path

import msgspec

from analyzer.base import files
from analyzer.model.knowledge import Knowledge

_HERE = Path(__file__).parent


@cache
def builtin_digest() -> str:
    """It changes with the data, and with the code that gives the data its shape."""
    digest = hashlib.sha256()
    for pattern in ("data/**/*.yaml", "*.py", "../model/*.py"):
        for name in sorted(glob(pattern, root_dir=_HERE, recursive=True)):
            with open(f"{_HERE}/{name}", "rb", buffering=0) as file:
                digest.update(file.read())
    return digest.hexdigest()[:24]


@cache
def load_builtin() -> Knowledge:
    cached = files.cache_folder() / f"catalogue-{builtin_digest()}.json"
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(cached.read_bytes(), type=Knowledge)
    from analyzer.knowledge.compiling import compile_builtin

    builtin = compile_builtin()
    files.keep_in_cache(cached.name, msgspec.json.encode(builtin))
    return builtin
