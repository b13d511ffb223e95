"""Work that runs beside ours. The models' steps are too small to share among cores, but tasks are not."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def started(work: Callable[[], T], threads: int) -> Iterator[Callable[[], T]]:
    """Start `work`, which must change nothing, and give what waits for its result.

    Where it fails there it is done again here, so an error is raised as if there were no second process.
    """
    # Not multiprocessing, which would run a caller's script again from its top.
    command = [sys.executable, "-P", "-m", __name__]
    path = [str(Path(__file__).parents[2]), *sys.path]  # ours first: the caller may have a jobs.py
    variables = os.environ | {"OMP_NUM_THREADS": str(threads), "PYTHONPATH": os.pathsep.join(path)}
    with tempfile.TemporaryFile() as question:
        pickle.dump(work, question)
        question.seek(0)
        process = subprocess.Popen(
            command, stdin=question, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=variables
        )

    def result() -> T:
        answer, _ = process.communicate()
        return work() if process.returncode else pickle.loads(answer)

    with process:
        try:
            yield result
        finally:
            process.kill()


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        outcome = pickle.load(sys.stdin.buffer)()
    pickle.dump(outcome, sys.stdout.buffer)
