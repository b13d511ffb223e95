import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

SAMPLE_SECONDS = 0.1


@contextmanager
def peak_memory() -> Iterator[Callable[[], float]]:
    """The most GB that the processes started within the block held at once."""
    earlier, done, peaks = set(psutil.Process().children(recursive=True)), threading.Event(), [0]

    def watch() -> None:
        while not done.wait(SAMPLE_SECONDS):
            with suppress(psutil.NoSuchProcess):
                started = set(psutil.Process().children(recursive=True)) - earlier
                peaks.append(sum(process.memory_info().rss for process in started))

    threading.Thread(target=watch).start()
    try:
        yield lambda: max(peaks) / 1e9
    finally:
        done.set()
