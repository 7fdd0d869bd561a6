"""Flags in, exit code out. Each command imports what it needs when it runs, so that --help starts at once."""
