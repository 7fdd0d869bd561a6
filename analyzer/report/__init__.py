"""A diagnosis → the terminal, a page, and a summary for a ticket."""
