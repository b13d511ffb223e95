"""Ranking materials for parts: the export, the task and the look-up."""
