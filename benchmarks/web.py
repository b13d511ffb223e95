"""What a request costs on a SIMULATED plant of 50,000 machines, and whether a refresh disturbs clients."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.figures import Figure, option_parser
from benchmarks.plants import FAULTS, PLACES, THINGS, Size, generate
from benchmarks.serving import COMMAND, get, milliseconds, own_workspace, serving
from wrenchgraph import Plant
from wrenchgraph.web.formats import link

REQUESTS = 200
CLIENTS = 20
PAUSE_SECONDS = 0.25
EMPTY = "/api/nothing"


def main(arguments: list[str]) -> Iterable[Figure]:
    parser = option_parser("web")
    parser.add_argument("--machines", type=int, default=50_000)
    parser.add_argument("--model", default="evidence")
    parser.add_argument("--store", choices=["embedded", "neo4j"], default="embedded")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the plant for the next run")
    parser.add_argument("--no-refresh", action="store_true", help="leave out the slow last part")
    options = parser.parse_args(arguments)
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(own_workspace(folder, options.store))
        plant = stack.enter_context(Plant.open())
        if not plant.fleet()["as_of"]:
            _build(plant, options.machines, options.model)
        port = stack.enter_context(serving())
        machines = plant.machines()["machine"].sample(REQUESTS, replace=True, random_state=0).tolist()
        questions = _questions(machines)
        with closing(HTTPConnection("127.0.0.1", port)) as client:
            yield from top_ten(plant, client, machines)
            for name, addresses in questions.items():
                yield from latency(client, name, addresses)
        if not options.no_refresh:
            yield from during_refresh(port, questions, options.model)


def top_ten(plant: Plant, client: HTTPConnection, machines: Sequence[str]) -> Iterator[Figure]:
    """The three are timed in turn for each machine, so that a busy moment slows them alike."""
    get(client, link("/api/failures", machine=machines[0]))
    plant.failures(machines[0])
    times = []
    with plant._workspace.store.reading() as graph:
        for machine in machines:
            with patch.object(type(graph), "execute", autospec=True, side_effect=type(graph).execute) as spy:
                plant.failures(machine)
            queries = [call.args[1:] for call in spy.call_args_list]
            bare = sum(milliseconds(graph.execute, *query) for query in queries)
            request = milliseconds(get, client, link("/api/failures", machine=machine))
            times.append((bare, milliseconds(get, client, EMPTY, 404), request))
    bare, empty, request = np.median(times, axis=0)
    yield Figure(f"top ten: its {len(queries)} bare Cypher queries, median (ms)", bare)
    yield Figure("an empty request, median (ms)", empty)
    yield Figure("top ten: the request, median (ms)", request)
    yield Figure(
        "top ten: (request - empty request) / Cypher", (request - empty) / bare, 3, lower_is_better=True
    )


def latency(client: HTTPConnection, name: str, addresses: Sequence[str]) -> Iterator[Figure]:
    yield Figure(f"{name}: the first request (ms)", milliseconds(get, client, addresses[0]))
    p95 = np.percentile([milliseconds(get, client, address) for address in addresses], 95)
    yield Figure(f"{name}: p95 (ms)", p95, goal=None if "page" in name else 100, lower_is_better=True)


def during_refresh(port: int, questions: dict[str, list[str]], model: str) -> Iterator[Figure]:
    """Each client also asks on after the refresh, so that it meets the new graph and the new model."""
    addresses = [some[turn % len(some)] for turn in range(REQUESTS) for some in questions.values()]

    def scored() -> str:
        with closing(HTTPConnection("127.0.0.1", port)) as client:
            return json.loads(get(client, "/api/fleet"))["scored"]

    def ask(start: int) -> list[bool]:
        failed, afterwards = [], len(questions)
        for address in islice(cycle(addresses), 31 * start, None):
            with closing(HTTPConnection("127.0.0.1", port, timeout=300)) as client:
                try:
                    failed.append(not get(client, address))
                except (OSError, HTTPException) as error:
                    failed.append(True)
                    print(error, file=sys.stderr)
            if not (afterwards := afterwards - (refresh.poll() is not None)):
                break
            time.sleep(PAUSE_SECONDS)
        return failed

    before = scored()
    with (
        subprocess.Popen([*COMMAND, "refresh", "--model", model], stdout=subprocess.DEVNULL) as refresh,
        ThreadPoolExecutor(CLIENTS) as clients,
    ):
        failed = np.concatenate(list(clients.map(ask, range(CLIENTS))))
    yield Figure(f"{CLIENTS} clients during a refresh: requests", len(failed))
    yield Figure(f"{CLIENTS} clients during a refresh: errors", failed.sum(), 0, lower_is_better=True)
    yield Figure(
        "the new results are served, with no restart", not refresh.returncode and scored() > before, 1
    )


def _build(plant: Plant, machines: int, model: str) -> None:
    for table, records in generate(Size(4 * machines, machines, 200, machines // 5, 300)).items():
        plant.ingest(records, table)
    plant.refresh(model=model)


def _questions(machines: Sequence[str]) -> dict[str, list[str]]:
    rng = np.random.default_rng(0)
    things = [f"{rng.choice(PLACES)} {rng.choice(THINGS)}" for _ in machines]
    symptoms = [f"{thing} {rng.choice(FAULTS)}" for thing in things]
    limits = [f"yield_strength >= {rng.integers(50, 600)} MPa" for _ in machines]
    return {
        "symptom": [
            link("/api/failures", machine=m, symptom=s) for m, s in zip(machines, symptoms, strict=True)
        ],
        "new part": [link("/api/materials", name=n, require=r) for n, r in zip(things, limits, strict=True)],
        "fleet page": ["/"] * 20,
        "machine page": [link("/machine", id=machine) for machine in machines[:20]],
        "failure page": [link("/failure", id=f"F{number}") for number in range(20)],
        "new-part page": [link("/part", name=thing) for thing in things[:20]],
    }
