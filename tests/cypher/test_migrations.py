"""A graph of format 1, from `tests/stored/`, becomes one of today's on both stores, also across a kill."""

import io
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from cypher import dump, schema
from cypher.migrations import added_since, as_stored
from cypher.store import Writer
from cypher.stores.embedded import EmbeddedStore
from kg_ingest.load.loading import ingest, unload
from tests.kg_ingest.reading import nodes, records

STORED = Path(__file__).parents[1] / "stored" / "format-1.tar.xz"


@pytest.fixture
def unpacked(tmp_path):
    with tarfile.open(STORED) as archive:
        archive.extractall(tmp_path, filter="data")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        kinds = [kind for kind in dump.KINDS if kind not in added_since(1)]
        return {
            kind: pd.read_parquet(io.BytesIO(backup.read(f"{dump.name_of(kind)}.parquet"))) for kind in kinds
        }


@pytest.fixture(params=["embedded", "neo4j"])
def old(request, unpacked, tmp_path):
    if request.param == "embedded":
        return EmbeddedStore(tmp_path / "workspace" / "graph")
    store = request.getfixturevalue("neo4j_store")
    with store._writer(0) as graph:
        for node in (node for node in dump.NODES if node in unpacked):
            graph.put(as_stored(node, 1), unpacked[node])
        for link in (link for link in schema.LINKS if link in unpacked):
            graph.put(link.owner, unpacked[link.owner][["wg_key"]], {link: unpacked[link]})
        graph.stamp(id="old", version=1, revision="old:old")
    return store


@pytest.mark.parametrize("killed_at", [None, schema.PAGE, schema.LOAD])
def test_a_reader_migrates_it_whole_and_each_old_load_can_be_undone(
    old, unpacked, tmp_path, monkeypatch, killed_at
):
    def put_and_die(graph, node, *arguments):
        put(graph, node, *arguments)
        if node == killed_at:
            raise KeyboardInterrupt

    put = Writer.put
    if killed_at:
        with monkeypatch.context() as broken:
            broken.setattr(Writer, "put", put_and_die)
            with pytest.raises(KeyboardInterrupt), old.reading():
                pass
    with old.reading() as graph:
        assert all(graph.count(kind) == len(table) for kind, table in unpacked.items())
        loads = graph.query("loads")["load"].tolist()
    stored = unpacked[schema.WORK_ORDER]
    failures = {
        key for key, counted in nodes(old, schema.WORK_ORDER, "id", "counted") if counted == "failure"
    }
    assert failures == set(stored["id"][stored["corrective"]])

    migrated = records(old)
    order = {"work_order": stored["id"][:1], "machine": "NEW", "date": stored["date"][:1], "failure": "New"}
    later = ingest(old, [pd.DataFrame(order)], rejects_folder=tmp_path)
    assert later.changed == 1
    unload(old, later.load)
    assert records(old) == migrated
    if not killed_at:
        for load in loads:
            unload(old, load)
        assert records(old) == {}
