"""`FILE ARGUMENT...` runs the command, and writes to FILE how long `Plant` and a refresh's steps took."""

import atexit
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from wrenchgraph.__main__ import quieten_collector, run

seconds: Counter[str] = Counter()


def timed(step: str, function: Callable) -> Callable:
    def call(*arguments: object, **options: object) -> object:
        start = time.perf_counter()
        result = function(*arguments, **options)
        seconds[step] += time.perf_counter() - start
        return result

    return call


def main() -> None:
    file = Path(sys.argv.pop(1))
    quieten_collector()
    from cypher.store import Writer
    from wrenchgraph import Plant

    setattr(Plant, sys.argv[1], timed("Plant", getattr(Plant, sys.argv[1])))
    if sys.argv[1] == "refresh":
        from jobs import workflows

        workflows.train, workflows.score = timed("train", workflows.train), timed("score", workflows.score)
        Writer.replace_results = timed("write-back", Writer.replace_results)
    atexit.register(lambda: file.write_text(json.dumps(seconds)))
    run()


if __name__ == "__main__":
    main()
