"""The known faults, as YAML, and their loader."""
