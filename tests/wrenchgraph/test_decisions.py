"""What people settle is stored, backed up, learned from and can be taken back. And all of it can be found."""

import pandas as pd
import pytest
from click.testing import CliRunner

from jobs.workspace import Workspace
from tests.kg_ingest.reading import Read, records
from tests.wrenchgraph.web import exports
from wrenchgraph import Plant, WrenchgraphError
from wrenchgraph.cli import main


@pytest.fixture
def plant(store, tmp_path):
    (tmp_path / "orders.csv").write_bytes(exports.orders())
    plant = Plant(Workspace(tmp_path, store))
    plant.ingest(tmp_path / "orders.csv", count={"ZX": "preventive"}, columns={"remedy": "Zz"})
    return plant


def test_a_confirmed_failure_is_learned_from_and_outlives_the_next_export(plant):
    said = {"symptom": "guard rattles at speed", "day": "2025-05-20"}
    plant.confirm("press-07", "BELT", **said)
    second = plant.confirm("press-07", "Loose guard", remedy="tighten guard", **said)
    assert plant.fleet()["failures"] == 33, "A second thought is no second breakdown."
    assert plant.failures("PRESS-07", symptom="guard rattling")["failure"][0] == "Loose guard"
    assert plant.fixes("guard rattling")["fix"][0] == "tighten guard"
    plant.unload(second.load)
    assert plant.machine("PRESS-07")["orders"]["failure"][0] == "BELT"

    plant.confirm("PRESS-07", "hose", order="WO-0500", **said)
    export = {"work_order": "WO-0500", "machine": "PRESS-07", "date": "2025-05-21", "failure": ""}
    plant.ingest(pd.DataFrame([export | {"description": "see notes"}]))
    order = plant.order("wo-0500")
    assert (order["failures"]["failure"].tolist(), order["confirmed"]) == (["HOSE"], True)
    with pytest.raises(WrenchgraphError, match="in the future"):
        plant.confirm("PRESS-07", "BELT", day="2199-01-01")


def test_the_name_of_a_code_that_has_never_occurred_makes_no_second_code(plant):
    plant.ingest(pd.DataFrame({"failure": ["GRD-01"], "name": ["Guard loose"]}), "failures")
    plant.confirm("PRESS-07", "guard loose", order="W1", day="2025-05-20")
    assert plant.order("W1")["failures"]["failure"].tolist() == ["GRD-01"]


def exported(*orders):
    columns = ["work_order", "machine", "date", "type", "failure", "description"]
    return pd.DataFrame(orders, columns=columns).assign(remedy="")


def test_a_breakdown_confirmed_without_its_number_counts_once(plant, store):
    export = exported(
        ("W1", "PRESS-07", "2025-05-20 06:00", "preventive", "", "weekly check"),
        ("W2", "PRESS-07", "2025-05-20 07:00", "corrective", "BELT", "belt slipping"),
        ("W3", "PRESS-07", "2025-05-20 09:00", "corrective", "MECH", "guard rattling"),
    )
    before = plant.fleet()["failures"]
    seen = plant.confirm("PRESS-07", "Loose guard", symptom="it rattles", remedy="tighten", day="2025-05-20")
    alone = records(store)
    load = plant.ingest(export)
    assert plant.ingest(export).changed == 0
    orders = plant.export("orders").set_index("work_order")
    assert plant.fleet()["failures"] == before + 2
    assert orders.loc["W3", ["failure", "remedy"]].tolist() == ["Loose guard", "tighten"]
    assert orders["failure"]["W2"] == "BELT"
    plant.unload(load.load)
    assert records(store) == alone

    plant.unload(seen.load)
    plant.ingest(export)
    alone = records(store)
    seen = plant.confirm("PRESS-07", "Loose guard", symptom="it rattles", day="2025-05-21")
    assert (seen.added, seen.changed, plant.fleet()["failures"]) == (0, 1, before + 2)
    plant.unload(seen.load)
    assert records(store) == alone


@pytest.mark.parametrize(
    ("machine", "day", "code", "text", "is_the_same"),
    [
        ("M1", "2025-05-20", "HYD", "ram down", True),
        ("M1", "2025-05-21", "Other", "see notes", True),
        ("M1", "2025-05-23", "", "hoses changed", True),
        ("M1", "2025-05-21", "", "belt snapped", False),
        ("M1", "2025-05-24", "HOSE", "oil on the floor", False),
        ("M2", "2025-05-20", "HOSE", "oil on the floor", False),
    ],
)
def test_which_order_a_confirmed_breakdown_is(machine, day, code, text, is_the_same):
    seen = exported(("SEEN-250520-abcdef", "M1", "2025-05-20", "corrective", "HOSE", "oil on the floor"))
    read = Read(seen.assign(as_derived="HOSE"), exported(("W1", machine, day, "corrective", code, text)))
    assert read["id"] == (["W1"] if is_the_same else ["SEEN-250520-abcdef", "W1"])


def test_ids_are_found_however_they_are_typed(plant):
    for text in ("PRESS-7", "press7", " press 007"):
        assert plant.search(text)["machines"]["machine"][0] == "PRESS-07"
    for text in ("wo12", "12", "WO 0012"):
        assert plant.search(text)["orders"]["work_order"].tolist() == ["WO-0012"]
    found = plant.search("belt slips (again*) press 7")
    assert (found["machine"], found["symptom"]) == ("PRESS-07", "belt slips (again*)")
    assert plant.search("press70")["machines"].empty


def test_a_machine_goes_by_its_name_where_no_other_has_it(plant):
    named = {"machine": ["PRESS-07", "SAW-1", "SAW-2"], "name": ["Big Bertha", "Saw", "Saw"]}
    plant.ingest(pd.DataFrame(named), "machines")
    assert plant.failures("big bertha").equals(plant.failures("PRESS-07"))
    with pytest.raises(WrenchgraphError, match="Give one of SAW-1, SAW-2"):
        plant.failures("saw")


def test_a_choice_is_backed_up_with_its_reason(tmp_path):
    with (
        Plant.open(tmp_path / "one", neo4j=False) as plant,
        Plant.open(tmp_path / "two", neo4j=False) as copy,
    ):
        part = {"part": "P-1", "name": "seal", "material": "NBR", "requires": "density <= 2000 kg/m3"}
        plant.ingest(pd.DataFrame([part]), "parts")
        choice = [
            "choose",
            "p-1",
            "FKM",
            "--reason",
            "hot; oily",
            "--require",
            "max_service_temperature >= 150 C",
        ]
        assert "unload" in CliRunner().invoke(main, [*choice, "--home", str(plant.home)]).output
        plant.backup(tmp_path / "backup.zip")
        copy.restore(tmp_path / "backup.zip")
        kept = copy.part("P-1")
        assert (kept["name"], kept["made_of"], kept["choice_reason"]) == ("seal", ["FKM"], "hot; oily")
        assert len(kept["requires"]) == 2
        copy.unload(copy.loads()["load"][0])
        assert (copy.part("P-1")["made_of"], copy.part("P-1")["choice"]) == (["NBR"], None)
        with pytest.raises(WrenchgraphError, match="Give the reason"):
            plant.choose("P-1", "FKM", reason=" ")
