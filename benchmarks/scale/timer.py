"""`FILE ARGUMENT...` runs the command, and writes to FILE how long `Plant` and a refresh's steps took."""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from cypher.store import Writer
from wrenchgraph import Plant
from wrenchgraph.cli import main

seconds: Counter[str] = Counter()


def timed(step: str, function: Callable) -> Callable:
    def call(*arguments: object, **options: object) -> object:
        start = time.perf_counter()
        result = function(*arguments, **options)
        seconds[step] += time.perf_counter() - start
        return result

    return call


file, *arguments = sys.argv[1:]
setattr(Plant, arguments[0], timed("Plant", getattr(Plant, arguments[0])))
if arguments[0] == "refresh":
    from jobs.tasks import workflows

    workflows.train, workflows.score = timed("train", workflows.train), timed("score", workflows.score)
    Writer.replace_results = timed("write-back", Writer.replace_results)
main(arguments, standalone_mode=False)
Path(file).write_text(json.dumps(seconds))
