"""Two hosts on one Neo4j: each store has a driver of its own."""

from contextlib import closing

import pandas as pd
import pytest

from cypher import schema
from cypher.errors import StoreError
from cypher.stores import lease
from cypher.stores.neo4j_store import Neo4jStore


@pytest.fixture
def other_host(empty_neo4j):
    routed = empty_neo4j.uri.replace("bolt://", "neo4j://")
    with closing(Neo4jStore(routed, empty_neo4j.username, empty_neo4j.password)) as store:
        yield store


def test_a_living_writer_keeps_the_graph_beyond_the_term_of_its_lease(neo4j_store, other_host, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 2.0)
    with neo4j_store.writing():
        assert other_host.is_mid_write()
        with pytest.raises(StoreError, match="Another job"), other_host.writing(wait=2.5):
            pass
    assert not other_host.is_mid_write()


def test_a_stalled_writer_gives_way_and_can_commit_nothing_afterwards(neo4j_store, other_host, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 0.2)
    monkeypatch.setattr(lease.Lease, "_keep_renewing", lambda _: None)

    def stall():
        with neo4j_store.writing() as graph:
            with other_host.writing(wait=30) as rival:
                rival.put(schema.MACHINE, pd.DataFrame([{"wg_key": "m", "id": "new"}]))
            graph.put(schema.MACHINE, pd.DataFrame([{"wg_key": "m", "id": "stale"}]))

    with pytest.raises(StoreError, match="stalled"):
        stall()
    with other_host.reading() as graph:
        assert graph.ids(schema.MACHINE) == {"m": "new"}
