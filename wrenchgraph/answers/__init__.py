"""The read side: one module for each question."""
