"""Flags in, exit code out. Each command imports what it needs when it runs, so that --help starts at once."""

import gc

# Neither the imports nor a large cluster's facts, which are millions of objects, leave cycles to collect.
gc.set_threshold(200_000, 50)
