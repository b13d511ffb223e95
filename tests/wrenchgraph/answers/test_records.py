"""What the pages show, on records few enough to count by eye, in both stores."""

import io

import pandas as pd
import pytest

from jobs.workspace import Workspace
from wrenchgraph import NotFoundError, Plant, WrenchgraphError
from wrenchgraph.answers.common.declaring import rows_of

FILES = {
    "machines": "machine,name,parent,kind\nHall,,,\nLine,,Hall,\nA,Große Presse,Line,press\nB,,Line,\n"
    "X,,Y,\nY,,X,\n",
    "failures": "failure,name,ignore\nF1,Leak,\nF2,Noise,\nNFF,No fault,yes\n",
    "work_orders": """work_order,machine,date,failure,remedy,type,downtime_hours,cost
W1,A,2024-01-01,F1,reseal,corrective,2,
W2,A,2024-01-11,F1,reseal,corrective,3,
W2,A,2024-01-11,F2,grease,corrective,3,
W3,A,2024-03-31,F1,tighten,corrective,,
W4,A,2024-04-01,F1,,preventive,50,
W5,A,2024-04-02,NFF,,corrective,50,
W6,A,2099-01-01,F1,,corrective,50,
W7,B,2024-04-15,F2,,corrective,9,100
""",
    "materials": "material,family,density (g/cm^3),yield_strength (MPa)\nSteel,steel,7.85,250 to 300\n",
    "parts": "part,name,product,material,wall (mm)\nP1,bracket,Van; Car,Steel,2\nP2,clip,Van,,\n",
}


@pytest.fixture
def few(store, tmp_path):
    for name, text in FILES.items():
        (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
    plant = Plant(Workspace(tmp_path / "home", store))
    plant.ingest([tmp_path / f"{name}.csv" for name in FILES])
    return plant


def cells(table, *columns):
    return [tuple(row.values()) for row in rows_of(table[list(columns)])]


def test_the_records_add_up(few):
    """Preventive, ignored and future orders count nowhere, and one with two failures counts once."""
    fleet = few.fleet()
    assert (fleet["machines"], fleet["failures"], fleet["downtime_hours"], fleet["cost"]) == (6, 4, 14, 100)
    assert cells(few.machines()[:2], "machine", "failures", "downtime_hours", "cost", "days_between") == [
        ("A", 3, 5, None, 45),
        ("B", 1, 9, 100, None),
    ]
    assert few.machines(by="downtime")["machine"][0] == "B"
    assert few.machines("presse GROSSE")["machine"].tolist() == ["A"]
    assert few.machines(".*").empty
    assert cells(few.pareto(), "failure", "orders", "cumulative_share") == [("F1", 3, 0.6), ("F2", 2, 1)]

    machine = few.machine("a")
    assert [above["machine"] for above in machine["ancestors"]] == ["Hall", "Line"]
    assert machine["siblings"]["machine"].tolist() == ["B"]
    assert machine["attributes"] == {"kind": ["press"]}
    assert cells(machine["orders"], "work_order", "failure", "remedy") == [
        ("W3", "F1", "tighten"),
        ("W2", "F1", "reseal"),
        ("W2", "F2", "grease"),
        ("W1", "F1", "reseal"),
    ]
    assert cells(machine["recurrence"], "failure", "orders", "days_between") == [
        ("F1", 3, 45),
        ("F2", 1, None),
    ]
    assert few.machine("Line")["children"]["machine"].tolist() == ["A", "B"]
    assert [above["machine"] for above in few.machine("X")["ancestors"]] == ["Y"]

    failure = few.failure("f1")
    assert failure["trend"]["orders"].tolist() == [2, 0, 1, 0]
    assert cells(failure["remedies"], "name", "orders") == [("reseal", 2), ("tighten", 1)]
    assert cells(failure["machines"], "machine", "orders", "downtime_hours") == [("A", 3, 5)]
    assert failure["newest_orders"]["work_order"].tolist() == ["W3", "W2", "W1"]
    assert cells(few.work_orders(["w7", "nothing"]), "work_order", "machine") == [("W7", "B")]

    assert cells(few.parts("van"), "part", "product", "material") == [
        ("P1", "Car; Van", "Steel"),
        ("P2", "Van", None),
    ]
    assert few.part("p1")["attributes"]["wall"] == ["2 mm"]
    assert cells(few.catalogue(), "property", "low", "text") == [
        ("density", 7850, "7850 kg/m^3"),
        ("yield_strength", 250e6, "250 to 300 MPa"),
    ]
    with pytest.raises(NotFoundError, match="no failure 'F9'"):
        few.failure("F9")
    with pytest.raises(WrenchgraphError, match="Cannot order by"):
        few.machines(by="colour")


def test_a_companys_own_nodes_are_not_counted(neo4j_store, empty_neo4j, tmp_path):
    plant = Plant(Workspace(tmp_path, neo4j_store))
    plant.ingest(pd.read_csv(io.StringIO(FILES["work_orders"])), "work_orders")
    before = plant.fleet(), plant.machine("A")["orders"], plant.failure("F1")["orders"]
    with empty_neo4j.driver() as driver:
        driver.execute_query(
            "MATCH (a:Machine {id: 'A'}), (f:Failure {id: 'F1'}) "
            "CREATE (a)-[:PART_OF]->(theirs:Machine {id: 'theirs'}), (a)-[:HAD]->(w:WorkOrder "
            "{id: 'theirs', corrective: true, date: localdatetime('2024-02-02')})-[:FOUND]->(f)"
        )
    plant = Plant(Workspace(tmp_path, neo4j_store))
    assert plant.fleet() == before[0]
    assert plant.machine("A")["parent"] is None
    assert plant.machine("A")["orders"].equals(before[1])
    assert plant.failure("F1")["orders"] == before[2]
