"""Whether Neo4j would scan for a look-up, by the plans of the queries that the look-ups really run."""

from collections.abc import Iterator
from unittest.mock import patch

from cypher.query import Query
from cypher.stores import neo4j_store
from cypher.stores.neo4j_reads import collecting, only_ours, read_table
from wrenchgraph import Plant


def scans(plant: Plant, machine: str = "M7", part: str = "P7", failure: str = "F7") -> list[str]:
    """The queries whose plans read every node of a label, or every relationship of a type.

    The plant must be newly opened, and scored since its last load.
    """
    found, planned = [], []

    def explained(transaction, query, parameters):
        planned.append(query)
        plan = transaction.run(f"EXPLAIN {collecting(only_ours(query))}", parameters).consume().plan
        if any("Scan" in operator for operator in operators(plan)):
            found.append(query.text)
        return read_table(transaction, query, parameters)

    with plant._workspace.store.reading() as graph:
        # The server samples its indexes only now and then, and until it has, it plans for the graph that was.
        graph.execute(Query("CALL db.prepareForReplanning()"), {})
    plant.fleet()  # totals over the whole fleet, worked out once for each write
    with patch.object(neo4j_store, "read_table", explained):
        orders = plant.failures(machine)["work_orders"].explode().dropna()
        plant.work_orders(orders.tolist())
        plant.machine(machine), plant.failure(failure), plant.materials(part), plant.part(part)
    assert planned, "no query was seen"
    return found


def operators(plan: dict) -> Iterator[str]:
    yield plan["operatorType"]
    for child in plan.get("children", ()):
        yield from operators(child)
