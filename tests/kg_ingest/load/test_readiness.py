import json
from datetime import datetime

import pandas as pd

from kg_ingest.load.loading import ingest
from kg_ingest.load.plausibility import odd_values
from kg_ingest.load.readiness import readiness
from kg_ingest.recognise.catch_all import is_catch_all


def report(store):
    with store.reading() as graph:
        return readiness(graph, now=datetime(2024, 12, 1))


def test_an_empty_graph_has_nothing_to_report(store):
    assert report(store) == {"maintenance": None, "design": None, "summary": [], "warnings": []}


def test_each_weakness_of_the_records_is_named(store, load):
    daily = [("A", day, "LEAK", "drips") for day in pd.date_range("2024-01-01", periods=200)]
    odd = [
        ("OLD", "2022-06-01", "LEAK", ""),
        ("GONE", "2022-06-01", "NFF", ""),
        ("A", "2024-02-01", "99", ""),
        ("A", "2024-02-01", "CAL", ""),
        ("A", "2024-02-01", "", "Inspection shows a crack"),
        ("TYPO", "2024-02-01", "LEEK", ""),
        ("A", "2042-02-01", "LEAK", ""),
    ]
    load(
        pd.DataFrame(daily + odd, columns=["machine", "date", "failure", "description"]),
        pd.DataFrame(
            {"machine": ["A", "OLD", "GONE", "NEW"], "name": "x", "retired": ["", "", "2022-07-01", ""]}
        ),
        pd.DataFrame(
            {
                "failure": ["LEAK", "99", "CAL", "NFF"],
                "name": ["Leak", "Other", "Sensor calibration", ""],
                "ignore": ["", "", "", "yes"],
            }
        ),
        pd.DataFrame({"part": ["P1", "P2", "P3", "P4"], "material": ["cast iron", "GJS", "Unobtainium", ""]}),
        pd.DataFrame({"material": ["A536"], "family": "Cast iron", "aliases": "GJS", "moe": "17 GPa"}),
    )
    facts = json.loads(json.dumps(report(store)))
    assert facts["summary"] == [
        "207 work orders, 2022-06-01 to 2024-07-18. 206 count as failures, with 4 codes.",
        "5 machines, with a median of 1 failures each; 2 have none.",
        "Enough to train for failures.",
        "4 parts, 3 of them with a material. 3 materials in use, 1 in the catalogue.",
        "Little to learn materials from: aim for 50 parts of several materials.",
    ]
    maintenance = facts["maintenance"]
    assert (maintenance["uncoded"], maintenance["future_orders"]) == (1, 1)
    assert maintenance["catch_all"] == {"events": 1, "failures": ["99 (Other)"]}
    assert maintenance["routine"] == {"events": 2, "failures": ["CAL (Sensor calibration)"]}
    assert maintenance["silent_machines"]["ids"] == ["OLD"]
    assert maintenance["gaps"] == [["2022-06-01", "2024-01-01"]]
    unmatched = maintenance["unmatched"] | facts["design"]["unmatched"]
    assert {table: some["ids"] for table, some in unmatched.items()} == {
        "machines": ["TYPO"],
        "failures": ["LEEK"],
        "parts": ["P4"],
        "materials": ["Unobtainium"],
    }
    assert len(facts["warnings"]) == 12
    assert facts["warnings"][-1] == "A youngs_modulus of 17 GPa, where Cast iron has about 140: 'A536'."


def test_an_id_that_takes_in_all_unplaced_orders_is_named(embedded_store, tmp_path):
    orders = pd.DataFrame({"machine": ["9999"] * 101 + list("ABC"), "date": "2024-01-01", "failure": "LEAK"})
    for count, warned in ((100, False), (101, True)):
        ingest(embedded_store, [orders[-3 - count :]], rejects_folder=tmp_path)
        assert any("no machine: 9999." in line for line in report(embedded_store)["warnings"]) == warned


def test_a_value_far_from_the_rest_of_any_family_is_odd():
    densities = {"PA": 1140, "PP": 905, "PC": 1200, "POM": 1410, "ABS": 1.05}
    values = pd.DataFrame(
        {"material": list(densities), "low": list(densities.values()), "high": float("nan")}
    )
    (odd,) = odd_values(values.assign(family="polymer", property="density", unit="kg/m^3"))
    assert (odd["material"], odd["typical"]) == ("ABS", 1140)


def test_catch_all_codes_are_known_by_whole_words():
    names = pd.Series(["Hardware: Other", "MISC_ELEC", "No fault found", "Motherboard", "Generator"])
    assert is_catch_all(names).tolist() == [True, True, True, False, False]


def test_a_log_without_text_is_not_said_to_be_coded_from_it(store, load):
    load(pd.DataFrame({"machine": ["A"], "date": "2024-01-05", "failure": ""}))
    assert "with neither code nor text" in report(store)["summary"][0]
