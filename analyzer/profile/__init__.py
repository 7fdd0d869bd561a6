"""Profiler data → delivery, communication or computing."""
