"""What scoring spares later work: the digests, and lists that need no writing."""

import shutil

import pandas as pd
import pytest

from benchmarks.scale.plans import scans
from cypher import schema
from cypher.store import Reader
from jobs.tasks import digests, freshness
from jobs.workspace import Workspace
from recommender.materials import parts
from tests.jobs.operating import FEBRUARY, JANUARY, login, orders
from tests.material_lists import parts_list
from wrenchgraph import Plant, exports
from wrenchgraph.demo import simulate


@pytest.fixture
def plant(store, tmp_path):
    plant = Plant(Workspace(tmp_path, store))
    plant.ingest(JANUARY.assign(remedy="seal", cost=5, part="P001"), "work_orders")
    plant.ingest(parts_list(2), "parts")
    plant.refresh(model="counts")
    return plant


@pytest.fixture
def queries(monkeypatch):
    asked, query = [], Reader.query
    monkeypatch.setattr(
        Reader, "query", lambda graph, name, **given: asked.append(name) or query(graph, name, **given)
    )
    return asked


def answers(plant):
    fresh = Plant(Workspace(plant.home, plant._workspace.store))
    asked = fresh.failures("M1"), fresh.materials("P001"), fresh.materials(name="lid seal")
    return [one.to_json() for one in asked]


def test_a_digest_gives_what_the_graph_gives(plant, queries):
    costly = {"failures/findings", "export/parts", "materials/replacements"}
    digested = answers(plant)
    assert not costly & set(queries)
    for file in plant.home.glob("digests/*/*/*"):
        file.write_bytes(file.read_bytes()[:-20])
    assert answers(plant) == digested
    assert costly < set(queries)


def test_after_scoring_a_question_reads_the_service_of_its_own_part_alone(plant, monkeypatch):
    read, read_service = [], parts.read_service
    monkeypatch.setattr(parts, "read_service", lambda *part: read.append(part) or read_service(*part))
    Plant(Workspace(plant.home, plant._workspace.store)).materials(name="lid seal")
    assert {name for name, *_ in read} == {"lid seal"}


def test_a_kept_history_gives_the_same_figures_until_the_next_load(plant, queries, monkeypatch):
    def bad_actors():
        return Plant(Workspace(plant.home, plant._workspace.store)).bad_actors().to_json(date_format="iso")

    monkeypatch.setattr(digests, "QUICK_RECORDS", 0)
    first = bad_actors()
    assert (bad_actors(), queries.count("reliability/orders")) == (first, 1)
    plant.ingest(FEBRUARY, "work_orders")
    assert bad_actors() != first


def test_lists_that_another_edition_wrote_are_screened_again(plant, monkeypatch):
    listed = plant.export("materials")
    monkeypatch.setattr(exports, "still_fit", lambda _, lists: lists["rank"] > 1)
    assert len(plant.export("materials")) == len(listed)
    monkeypatch.setattr(freshness, "edition", lambda: "another")
    assert len(plant.export("materials")) == (listed["rank"] > 1).sum()


def test_a_load_sets_the_digests_aside(plant):
    late = plant.ingest(orders("M2 2024-01-02 leak", prefix="L"), "work_orders")
    plant.ingest(pd.DataFrame({"part": ["P001"], "name": ["renamed"]}), "parts")
    assert "In the fleet: 3 orders on 2 machines" in plant.failures("M1")["evidence"][0][-1]
    assert plant.materials("P001").attrs["name"] == "renamed"
    plant.unload(late.load)
    assert "In the fleet: 2 orders on 1 machine" in plant.failures("M1")["evidence"][0][-1]
    assert len(list(plant.home.glob("digests/*/*"))) == 2


def test_scoring_needs_no_room_for_digests(plant):
    shutil.rmtree(plant.home / "digests")
    (plant.home / "digests").touch()
    assert [run.outcome for run in plant.score()] == ["ok", "ok"]
    assert len(plant.failures("M1")) == 3


def test_material_lists_are_written_only_when_they_would_change(plant):
    def stand():
        (run,) = plant.score("materials")
        assert set(plant.export("materials")["run"]) == {run.id}
        return "Nothing has changed" in run.message

    plant.ingest(FEBRUARY, "work_orders")
    assert stand()
    plant.ingest(pd.DataFrame({"part": ["NEW"], "name": ["lid seal"]}), "parts")
    assert [stand(), stand()] == [False, True]
    plant.train("materials", model="counts")
    assert not stand()
    with plant._workspace.store.writing() as graph:
        lost = {schema.SUGGESTED_MATERIAL: pd.DataFrame(columns=["owner", "other"])}
        graph.put(schema.PART, pd.DataFrame({"wg_key": ["new"]}), lost)
    assert not stand()


def test_no_look_up_scans_a_label(tmp_path, empty_neo4j):
    with Plant.open(tmp_path, neo4j=login(empty_neo4j)) as plant:
        for name, table in simulate(machines=8, years=1).items():
            plant.ingest(table.head(300), name)
        plant.refresh(model="counts")
        assert scans(plant, "PRESS-02", "P-1166", "HYD-01") == []
        shutil.rmtree(plant.home / "digests")
        plant.train("materials", model="counts")  # a write, after which nothing is remembered
        assert any("(p:Part)" in query for query in scans(plant, "PRESS-02", "P-1166", "HYD-01"))
