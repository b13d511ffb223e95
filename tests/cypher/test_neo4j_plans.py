"""Just after a first load, Neo4j plans from index samples of the empty graph."""

import pandas as pd

from benchmarks.scale.plans import operators
from cypher import schema
from cypher.query import named_query
from cypher.stores.neo4j_reads import collecting, only_ours
from cypher.stores.neo4j_store import Neo4jStore


def test_no_export_scans_an_index_for_each_of_its_nodes(empty_neo4j):
    machines, orders = (pd.DataFrame({"wg_key": list(map(str, range(count)))}) for count in (500, 2_000))
    had = pd.DataFrame({"owner": orders["wg_key"], "other": machines["wg_key"].repeat(4).array})
    store = Neo4jStore(empty_neo4j.uri, empty_neo4j.username, empty_neo4j.password)
    with empty_neo4j.driver() as driver, store.writing() as graph:
        driver.execute_query("CALL db.prepareForReplanning()")
        graph.put(schema.MACHINE, machines)
        graph.put(schema.WORK_ORDER, orders, {schema.HAD: had})
        for name in ("export/machine_histories", "reliability/orders", "reliability/services"):
            plan = driver.execute_query(f"EXPLAIN {collecting(only_ours(named_query(name)))}").summary.plan
            assert sum("Scan" in operator for operator in operators(plan)) == 1, name
    store.close()
