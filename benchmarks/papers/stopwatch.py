import time
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch:
    """This process's CPU seconds, which other work on the machine hardly changes."""

    def __init__(self) -> None:
        self._start = time.process_time()

    @property
    def seconds(self) -> float:
        return time.process_time() - self._start

    @contextmanager
    def paused(self) -> Iterator[float]:
        """Give the time so far, and leave out what the block takes."""
        seconds = self.seconds
        yield seconds
        self._start = time.process_time() - seconds
