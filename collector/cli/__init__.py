"""Flags in, exit code out. What is heavy is imported by the command that needs it."""

import warnings

from analyzer.cli.app import add_commands, invoke, named_command, new_app
from analyzer.cli.leaving import run_and_leave

# Importing asyncssh may warn of old ciphers, which cron would mail.
warnings.filterwarnings("ignore", module=r"asyncssh|cryptography")


def main() -> None:
    app = new_app(completion=True)
    if not named_command():
        from collector.cli.collect import collect
        from collector.cli.schema import schema
        from collector.cli.watch import watch

        app.command()(collect)
        # Stray words are refused by the command itself, which does not quote them: one may be a URL with a token.
        app.command(context_settings={"allow_extra_args": True})(watch)
        app.command()(schema)
    add_commands(app)
    invoke(app, "ascend-triage")


def program() -> None:
    """The installed command."""
    run_and_leave(main)


def collect_only() -> None:
    from collector.cli.collect import collect

    app = new_app()
    app.command(no_args_is_help=True)(collect)
    invoke(app, "python -m collector")
