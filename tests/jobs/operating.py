"""Small plants for the tests of operations."""

import pandas as pd
from click.testing import CliRunner

from wrenchgraph import Neo4j, Plant
from wrenchgraph.cli import main


def orders(*rows, prefix="W"):
    """Work orders from `machine date failure` texts."""
    table = pd.DataFrame([row.split() for row in rows], columns=["machine", "date", "failure"])
    return table.assign(work_order=[f"{prefix}{number}" for number in range(len(rows))])


JANUARY = orders(
    "M1 2024-01-01 leak", "M1 2024-01-02 leak", "M1 2024-01-03 wear", "M2 2024-01-04 jam", "M2 2024-01-05 jam"
)
FEBRUARY = orders("M1 2024-02-01 leak", "M2 2024-02-02 wear", prefix="F")


def started(home, neo4j=False):
    """A plant with January's orders and published results."""
    plant = Plant.open(home, neo4j=neo4j)
    plant.ingest(JANUARY, "work_orders")
    plant.refresh()
    return plant


def login(server):
    return Neo4j(server.uri, server.username, server.password)


def live(plant):
    return plant.status()["tasks"]["failures"]["live"]["trained_by"]


def command(home, *arguments):
    return CliRunner().invoke(main, ["--home", str(home), *map(str, arguments)], catch_exceptions=False)
