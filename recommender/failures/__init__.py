"""Ranking the next failure of a machine, from earlier days alone."""
