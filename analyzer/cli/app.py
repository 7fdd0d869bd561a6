"""Put the commands together, and turn every error into a message and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Callable, Sequence

import typer

from analyzer.cli import diagnosing, knowledge, past, profiles
from analyzer.errors import TriageError
from analyzer.version import VERSION

# The vendor's flags that take several values, which typer wants once for each.
_SEVERAL = {
    "parse": ("--train_log",),
    "single-diag": ("--train_log",),
    "entity": ("-d", "--delete", "-s", "--show", "--item"),
    "blacklist": ("-a", "--add", "-d", "--delete"),
}
_INTERRUPTED = 130
Command = Callable[..., None]


def new_app(completion: bool = False) -> typer.Typer:
    return typer.Typer(
        help="Find which card of an Ascend cluster failed first, why, and what to do.",
        no_args_is_help=True,
        add_completion=completion,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def version() -> None:
    """Print the version."""
    print(f"ascend-triage {VERSION}")


_COMMANDS: tuple[Command, ...] = (
    *(diagnosing.run, diagnosing.parse, diagnosing.diag, diagnosing.single_diag, past.history, past.diff),
    *(knowledge.explain, knowledge.entity, knowledge.blacklist, knowledge.config, version),
    *(profiles.profile, profiles.cluster),
)


def named_command() -> Command | None:
    """The one of ours that the command line asks for."""
    return next((command for command in _COMMANDS if sys.argv[1:2] == [command.__name__.replace("_", "-")]), None)


def add_commands(app: typer.Typer) -> None:
    """Typer works out the flags of every command that it has, so it gets the others only if none is named."""
    named = named_command()
    for command in (named,) if named else _COMMANDS:
        app.command()(command)
    # Without a callback, a lone command would not be called by its name.
    app.callback()(lambda: None)


def spread(arguments: Sequence[str]) -> list[str]:
    """`--train_log a b` becomes `--train_log a --train_log b`, and entity's bare `-s` gets an empty value."""
    several = _SEVERAL.get(arguments[0], ()) if arguments else ()
    spelled: list[str] = []
    flag = None
    for argument, following in zip(arguments, [*arguments[1:], "-"], strict=False):
        if argument.startswith("-"):
            flag = argument if argument in several else None
            spelled += [argument, ""] if flag in ("-s", "--show") and following.startswith("-") else [argument]
        else:
            spelled += [flag, argument] if flag and spelled[-1] != flag else [argument]
    return spelled


def invoke(app: typer.Typer, name: str) -> None:
    # We do no linear algebra, and its threads slow numpy's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for pydantic's plug-ins reads every installed package's metadata, and one could record a password.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(spread(profiles.with_command(sys.argv[1:])), prog_name=name)
    except TriageError as error:
        _stop(str(error), error.exit_code)
    except OSError as error:
        _stop(
            f"{error.filename or name}: {error.strerror or error}. Check the path, its permissions and the free space.",
            1,
        )
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    finally:
        # Spares a last collection to the programs that end the usual way, such as `python -m collector`.
        gc.freeze()


def _stop(message: str, code: int) -> None:
    from analyzer.base.text import printable

    print(printable(message), file=sys.stderr)
    sys.exit(code)


def main() -> None:
    app = new_app()
    add_commands(app)
    invoke(app, "python -m analyzer")
