"""The rankers that a failure model blends, and what they see of the log."""
