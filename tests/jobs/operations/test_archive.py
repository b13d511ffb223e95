import json
import zipfile

import pandas as pd
import pytest

from cypher import dump, schema
from cypher.store import Writer
from jobs.operations.archive import MANIFEST
from jobs.workspace import Workspace
from tests.jobs.operating import FEBRUARY, command, live, login, started
from wrenchgraph import Plant, WrenchgraphError
from wrenchgraph.demo import simulate

EXPORTS = ("failures", "materials", "triples", "histories")


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    home = tmp_path_factory.mktemp("backed-up")
    with started(home) as plant:
        plant.backup(home / "plant.zip")
    return home / "plant.zip"


def altered(file, target, change):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members[MANIFEST])
    change(members, manifest)
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in (members | {MANIFEST: json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return target


def tables(file):
    with zipfile.ZipFile(file) as archive:
        found = {
            name: pd.read_parquet(archive.open(name)) for name in archive.namelist() if "parquet" in name
        }
    return {name: table.sort_values(list(table), ignore_index=True) for name, table in found.items()}


def test_there_and_back_again_gives_equal_exports(tmp_path, empty_neo4j):
    simulated = simulate(machines=8, years=1)
    simulated |= {"parts": simulated["parts"].head(25), "readings": simulated["readings"].head(50)}
    with (
        Plant.open(tmp_path / "0") as first,
        Plant.open(tmp_path / "1", neo4j=login(empty_neo4j)) as moved,
        Plant.open(tmp_path / "2") as back,
    ):
        for table, records in simulated.items():
            first.ingest(records, table)
        first.refresh(model="counts")
        for source, target in (first, moved), (moved, back):
            assert source.backup(source.home / "all.zip") == target.restore(source.home / "all.zip")
            for what in EXPORTS:
                pd.testing.assert_frame_equal(target.export(what), first.export(what))
            assert target.status()["runs"] == first.status()["runs"]
        back.backup(back.home / "all.zip")
        assert [run.trained_by for run in back.score()] == [run.trained_by for run in first.score()]
    original = tables(first.home / "all.zip")
    assert len(original["nodes/WrenchgraphLists.parquet"]) == 1
    for name, table in tables(back.home / "all.zip").items():
        pd.testing.assert_frame_equal(table, original[name])


def test_restore_overwrites_only_when_told(tmp_path, backed_up):
    with started(tmp_path) as plant:
        plant.ingest(FEBRUARY, "work_orders")
        refused = command(tmp_path, "restore", backed_up)
        assert (refused.exit_code, len(plant.export("histories"))) == (1, 7)
        assert "--replace" in refused.stderr
        assert command(tmp_path, "restore", backed_up, "--replace").exit_code == 0
        assert len(plant.export("histories")) == 5
        assert [folder.name for folder in (tmp_path / "models").iterdir()] == [live(plant)]


def test_replacing_undoes_every_later_change_and_rewrites_no_other_order(
    tmp_path, store, backed_up, monkeypatch
):
    plant = Plant(Workspace(tmp_path, store))
    plant.restore(backed_up)
    first = plant.export("orders")["work_order"][0]
    plant.ingest(FEBRUARY, "work_orders")
    plant.ingest(pd.DataFrame({"work_order": [first], "cost": [7], "remedy": ["weld"]}), "work_orders")
    plant.refresh(model="counts")
    written, put = set(), Writer.put

    def noting(graph, node, rows, *links, **how):
        written.update(rows["wg_key"] if node == schema.WORK_ORDER else ())
        put(graph, node, rows, *links, **how)

    monkeypatch.setattr(Writer, "put", noting)
    plant.restore(backed_up, replace=True)
    assert written == {first.lower()}
    plant.backup(tmp_path / "again.zip")
    again = tables(tmp_path / "again.zip")
    for name, table in tables(backed_up).items():
        pd.testing.assert_frame_equal(again[name], table)


def test_replacing_mends_a_value_of_another_type(tmp_path, backed_up, empty_neo4j):
    with Plant.open(tmp_path, neo4j=login(empty_neo4j)) as plant, empty_neo4j.driver() as driver:
        plant.restore(backed_up)
        before = plant.export("orders")
        driver.execute_query("MATCH (w:WorkOrder) SET w.cost = 'dear'")
        plant.restore(backed_up, replace=True)
        pd.testing.assert_frame_equal(plant.export("orders"), before)


def test_replacing_on_neo4j_leaves_the_companys_own_data(tmp_path, backed_up, empty_neo4j):
    with started(tmp_path, login(empty_neo4j)) as plant, empty_neo4j.driver() as driver:
        plant.ingest(FEBRUARY, "work_orders")
        driver.execute_query(
            "MATCH (m:Machine {id: 'M1'}) CREATE (:Site)-[:OWNS]->(m)-[:HAD]->(:WorkOrder {id: 'theirs'}), "
            "(:Run {id: 'morning'})"
        )
        with pytest.raises(WrenchgraphError, match="not empty"):
            plant.restore(backed_up)
        plant.restore(backed_up, replace=True)
        assert plant.backup(tmp_path / "ours.zip")["WorkOrder"] == 5
        theirs = (
            "MATCH (:Site)-[:OWNS]->()-[:HAD]->(:WorkOrder {id: 'theirs'}), (r:Run {id: 'morning'}) RETURN r"
        )
        assert len(driver.execute_query(theirs).records) == 1


def test_an_interrupted_restore_on_neo4j_serves_nothing_until_repeated(
    tmp_path, backed_up, empty_neo4j, monkeypatch
):
    put = Writer.put

    def put_until_links(graph, node, rows, links=None, new=False):
        if links:
            raise KeyboardInterrupt
        put(graph, node, rows)

    with Plant.open(tmp_path, neo4j=login(empty_neo4j)) as plant:
        with monkeypatch.context() as broken:
            broken.setattr(Writer, "put", put_until_links)
            with pytest.raises(KeyboardInterrupt):
                plant.restore(backed_up)
        for work in plant.status, plant.score, lambda: plant.restore(backed_up):
            with pytest.raises(WrenchgraphError, match="interrupted"):
                work()
        plant.restore(backed_up, replace=True)
        assert len(plant.failures("M1")) == 3


def escaping_model(members, manifest):
    (run,) = manifest["models"]
    members |= {name.replace(run, "../../escaped"): members[name] for name in members if run in name}
    manifest["models"] = ["../../escaped"]


def without_machines(members, _):
    members["nodes/Machine.parquet"] = pd.DataFrame(columns=dump.layout_of(dump.NODES[0]).names).to_parquet()


def damaged_model(members, manifest):
    members[f"models/{manifest['models'][0]}/arrays.safetensors"] += b"?"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda _, manifest: manifest.update(format=2), "Upgrade wrenchgraph"),
        (lambda _, manifest: manifest.update(graph_format=99), "Upgrade wrenchgraph"),
        (lambda members, _: members.pop("nodes/Failure.parquet"), "damaged"),
        (lambda members, _: members.update({"nodes/Failure.parquet": b"?"}), "damaged"),
        (without_machines, "names a Machine that is not there"),
        (damaged_model, "damaged"),
        (escaping_model, "no id of a run"),
    ],
)
def test_a_bad_archive_is_refused_before_anything_is_written(tmp_path, backed_up, change, message):
    bad = altered(backed_up, tmp_path / "bad.zip", change)
    with Plant.open(tmp_path / "home") as plant, pytest.raises(WrenchgraphError, match=message):
        plant.restore(bad, replace=True)
    assert list(tmp_path.iterdir()) == [bad]


def test_members_with_other_names_are_never_unpacked(tmp_path, backed_up):
    strays = dict.fromkeys(["../stray", "models/../../stray", str(tmp_path / "stray"), "stray"], b"?")
    with Plant.open(tmp_path / "home") as plant:
        plant.restore(altered(backed_up, tmp_path / "odd.zip", lambda members, _: members.update(strays)))
    assert not list(tmp_path.rglob("stray"))


def test_a_backup_replaces_only_an_earlier_one_of_its_graph(tmp_path, backed_up):
    notes, content = tmp_path / "notes.txt", backed_up.read_bytes()
    notes.write_text("mine")
    assert "empty" in command(tmp_path, "backup", backed_up).stderr
    with started(tmp_path) as plant:
        for file in notes, backed_up:
            with pytest.raises(WrenchgraphError, match="no backup of this graph"):
                plant.backup(file)
        assert plant.backup(tmp_path / "own.zip") == plant.backup(tmp_path / "own.zip")
    assert (notes.read_text(), backed_up.read_bytes()) == ("mine", content)


def test_backups_go_on_rotating_after_a_restore_and_spare_a_later_one(tmp_path):
    first, second, third = (tmp_path / f"{day}.zip" for day in ("mon", "tue", "wed"))
    with started(tmp_path / "lost") as plant:
        for file in first, second, third:
            plant.train(model="counts")
            plant.backup(file)
    with Plant.open(tmp_path / "new") as plant:
        summary = plant.restore(second)
        assert plant.backup(first) == plant.backup(second) == summary
        with pytest.raises(WrenchgraphError, match="no backup of this graph"):
            plant.backup(third)


def test_an_emptied_graph_does_not_replace_its_backup(tmp_path):
    with started(tmp_path) as plant:
        plant.backup(tmp_path / "plant.zip")
        for load in plant.status()["loads"]:
            plant.unload(load["load"])
        with pytest.raises(WrenchgraphError, match="nothing to back up"):
            plant.backup(tmp_path / "plant.zip")


def test_without_its_live_model_a_backup_keeps_the_graph_and_says_so(tmp_path):
    with started(tmp_path / "old") as plant, Plant.open(tmp_path / "new") as new:
        (plant.home / "models" / live(plant) / "model.json").unlink()
        with pytest.raises(WrenchgraphError, match="without the live failures model"):
            plant.backup(tmp_path / "plant.zip")
        assert new.restore(tmp_path / "plant.zip")["WorkOrder"] == 5


def test_a_damaged_model_does_not_replace_its_sound_copy(tmp_path):
    with started(tmp_path / "old") as plant, Plant.open(tmp_path / "new") as new:
        plant.backup(tmp_path / "plant.zip")
        (plant.home / "models" / live(plant) / "arrays.safetensors").write_bytes(b"?")
        plant.ingest(FEBRUARY, "work_orders")
        plant.backup(tmp_path / "plant.zip")
        assert new.restore(tmp_path / "plant.zip")["WorkOrder"] == 7
        assert [run.outcome for run in new.score()] == ["ok"]


def test_half_a_load_is_never_backed_up(tmp_path, empty_neo4j, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with started(tmp_path, login(empty_neo4j)) as plant:
        plant.backup(tmp_path / "plant.zip")
        good = (tmp_path / "plant.zip").read_bytes()
        monkeypatch.setattr("kg_ingest.load.changes.write", interrupt)
        with pytest.raises(KeyboardInterrupt):
            plant.ingest(FEBRUARY, "work_orders")
        with pytest.raises(WrenchgraphError, match=r"Nothing was backed up.*is not complete"):
            plant.backup(tmp_path / "plant.zip")
    assert (tmp_path / "plant.zip").read_bytes() == good


def test_a_companys_own_nodes_are_not_read_though_they_are_linked_to_ours(tmp_path, empty_neo4j):
    def answers():
        plant.score()
        tables = [plant.export(what) for what in ("triples", "histories", "orders")]
        tables += [plant.failures("M1"), plant.machine("M1")["orders"], plant.machines(), plant.pareto()]
        return (
            [table.to_json(date_format="iso") for table in tables],
            plant.readiness(),
            plant.status()["counts"],
        )

    with started(tmp_path, login(empty_neo4j)) as plant, empty_neo4j.driver() as driver:
        before = answers()
        driver.execute_query(
            "MATCH (m:Machine {id: 'M1'})-[:HAD]->(w)-[:FOUND]->(f) "
            "CREATE (w)-[:FOUND]->(:Failure {id: 'theirs'}), (w)-[:FIXED_BY]->(:Remedy {id: 'theirs'}), "
            "(w)-[:REPLACED]->(:Part {id: 'theirs'}), (m)-[:PART_OF]->(:Machine {id: 'theirs'}), "
            "(m)-[:HAD]->(:WorkOrder {id: 'theirs', corrective: true, date: w.date})-[:FOUND]->(f)"
        )
        assert answers() == before
