"""The kinds of step: command, fetch, export and sample."""
