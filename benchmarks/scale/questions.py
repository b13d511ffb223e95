"""Questions to an open `Plant` and to the web app, each about other machines, failures and parts."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from http.client import HTTPConnection
from statistics import median

import numpy as np

from benchmarks.figures import Figure
from benchmarks.plants import SIZES, Size
from benchmarks.scale.features import PAGES, POSTS, QUESTIONS
from benchmarks.scale.memory import peak_memory
from benchmarks.serving import get, milliseconds, post, serving
from wrenchgraph import Plant

ASKED, ASKED_OF_ALL = 11, 2
QUICK = ("symptom", "fixes", "new part")
"""These answer within 100 ms on the usual plant."""


def numbers(size: Size, is_look_up: bool = True) -> list[int]:
    """Each is a machine, a failure and a part. Low ones are the busiest."""
    return np.linspace(size.failures - 1, 0, ASKED if is_look_up else ASKED_OF_ALL).astype(int).tolist()


def from_python(plant: Plant, size: Size) -> Iterator[Figure]:
    for name, question in QUESTIONS.items():
        times = [milliseconds(question.method, plant, one) for one in numbers(size, question.is_look_up)]
        yield from _figures(
            f"Python {name}", times, 100 if name in QUICK and size == SIZES["usual"] else None
        )


def over_http(size: Size) -> Iterator[Figure]:
    addresses = {name: (f"/api/{one.address}", one.is_look_up) for name, one in QUESTIONS.items()}
    addresses |= {f"{name} page": (address, True) for name, address in PAGES.items()}
    with peak_memory() as peak, serving() as port, closing(HTTPConnection("127.0.0.1", port)) as client:
        for name, (address, is_look_up) in addresses.items():
            times = [milliseconds(get, client, address.format(one)) for one in numbers(size, is_look_up)]
            yield from _figures(f"HTTP {name}", times)
    yield Figure("the server, GB", peak(), 8, lower_is_better=True)


def posts() -> Iterator[Figure]:
    with serving("--writable") as port, closing(HTTPConnection("127.0.0.1", port)) as client:
        for name, said in POSTS.items():
            yield Figure(f"HTTP {name}, ms", milliseconds(post, client, f"/api/{name}", said))


def _figures(name: str, times: Sequence[float], bar: float | None = None) -> Iterator[Figure]:
    yield Figure(f"{name} at first, ms", times[0])
    yield Figure(f"{name}, ms", median(times[1:]), bar, lower_is_better=True)
