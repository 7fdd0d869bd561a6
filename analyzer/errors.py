"""The errors that a user can act on. Each message names the file, the cause and the cure."""


class TriageError(Exception):
    """The command could not do its job."""

    exit_code = 1


class InvalidInput(TriageError):
    """A flag, or a file that the user wrote, is wrong."""

    exit_code = 2
