"""Kills, outages and damage, on a small simulated plant in each store. Needs Java, for its own Neo4j.

A promise that is broken ends the benchmark with an error that names it.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.faults import accidents, kills, scheduler
from benchmarks.faults.rig import Rig
from benchmarks.figures import Figure, option_parser
from deploy.local_neo4j import DEFAULT_VERSION, LocalNeo4j
from wrenchgraph import Neo4j

ROUNDS = 50
SCHEDULER_RUNS = 20


def main(arguments: list[str]) -> Iterator[Figure]:
    parser = option_parser("faults")
    parser.add_argument("--only", choices=["embedded", "neo4j"])
    parser.add_argument("--neo4j-version", default=DEFAULT_VERSION)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "neo4j":
            yield from _on_embedded(Rig(Path(folder, "embedded")).prepared())
        if options.only != "embedded":
            with LocalNeo4j(Path(folder, "neo4j"), version=options.neo4j_version) as server:
                login = Neo4j(server.uri, server.username, server.password)
                yield from _on_neo4j(Rig(Path(folder, "home"), login).prepared(), server)


def _on_embedded(rig: Rig) -> Iterator[Figure]:
    growth = scheduler.pick_up_a_file(rig, SCHEDULER_RUNS)
    yield Figure(f"scheduler: MB grown over {SCHEDULER_RUNS} runs", growth, 5, lower_is_better=True)
    yield from _kills_and_reads("embedded", rig)
    for accident in (accidents.full_disk, accidents.damaged_model, accidents.nan_loss):
        accident(rig)
        yield Figure(f"embedded: withstood {accident.__name__}", 1)


def _on_neo4j(rig: Rig, server: LocalNeo4j) -> Iterator[Figure]:
    yield from _kills_and_reads("Neo4j", rig)
    accidents.neo4j_restart(rig, server)
    yield Figure("Neo4j: withstood neo4j_restart", 1)
    for accident in (accidents.wrong_password, accidents.damaged_model, accidents.nan_loss):
        accident(rig)
        yield Figure(f"Neo4j: withstood {accident.__name__}", 1)


def _kills_and_reads(store: str, rig: Rig) -> Iterator[Figure]:
    reads = kills.read_through_refreshes(rig, ROUNDS)
    yield Figure(f"{store}: reads through {ROUNDS} refreshes, none empty or mixed", reads, ROUNDS)
    tally = kills.kill_at_random(rig, ROUNDS)
    yield Figure(f"{store}: kills survived", tally["survived"], ROUNDS)
    yield Figure(f"{store}: of those, kills that left a write half done, as status said", tally["half done"])
