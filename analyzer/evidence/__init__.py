"""What the collector writes and the analyzer reads."""
