"""Regular expressions that are compiled when they are first used. A command uses few, and each slows its start."""

import re
from typing import Any, AnyStr, cast


class _Uncompiled:
    def __init__(self, pattern: Any, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """It is asked once for each method, which is then kept, so that a call costs no more than usual."""
        method = getattr(re.compile(*self._arguments), name)
        setattr(self, name, method)
        return method


def lazily(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use it through its own methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Uncompiled(pattern, flags))
