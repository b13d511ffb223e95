from datetime import datetime
from pathlib import Path

import pytest

from kg_ingest.errors import IngestError
from kg_ingest.options import ReadOptions
from tests.kg_ingest.reading import Read

EXAMPLES = Path(__file__).parents[3] / "examples"

MAXIMO = """
    WONUM,SITEID,ASSETNUM,DESCRIPTION,REPORTDATE,FAILDATE,FAILURECODE,PROBLEMCODE,WORKTYPE,STATUS,ACTLABCOST,ACTMATCOST
    1001,NORTH,P1,Leaking,2024-01-06,2024-01-05,PUMPS,LEAK,CM,CLOSE,100.5,20
    1001,SOUTH,P2,Noisy,2024-01-07,,PUMPS,,EM,CLOSE,,30
    1002,NORTH,P1,Monthly,2024-01-08,,PUMPS,,PM,CLOSE,,
    1003,NORTH,P1,Twice,2024-01-09,,PUMPS,LEAK,CM,CAN,,
"""


def test_sap(read):
    sap = read("""
        Notification;Order;Functional Loc.;Description;Equipment;Description;Description;Notif.date;Malfunct. start;Damage Code;Cause code;Activity text;Order Type;Breakdown dur.;Total act.costs;Reported By
        100;900;PL-1;Line 1;10004;Press 4;Oil leak;14.02.2024;13.02.2024;LEAK;WEAR;New seal;PM01;1,50;1.234,50;a name
        101;;PL-2;Line 2;;;Guard loose;01.03.2024;00.00.0000;;;;PM02;0,00;0,00;a name
    """)  # noqa: E501
    assert (sap.report.table, sap.report.vendor) == ("work_orders", "SAP PM")
    assert sap.links("HAD") == {("100", "10004"), ("101", "PL-2")}
    assert sap["date"] == [datetime(2024, 2, 13), datetime(2024, 3, 1)]
    assert sap["description"] == ["Oil leak", "Guard loose"]
    assert (sap["downtime_hours"], sap["cost"]) == ([1.5, 0], [1234.5, 0])
    assert sap.links("CAUSED_BY", "failure") == {("100", "WEAR", "leak")}
    assert sap.links("FIXED_BY", "failure") == {("100", "New seal", "leak")}
    assert "Reported By" in sap.report.ignored
    assert {(met["type"], met["counted_as"]) for met in sap.report.types} == {
        ("PM01", "corrective"),
        ("PM02", "corrective"),
    }


def test_maximo(read):
    maximo = read(MAXIMO)
    assert maximo["id"] == ["NORTH-1001", "NORTH-1002", "NORTH-1003", "SOUTH-1001"]
    assert maximo["corrective"] == [True, False, False, True]
    assert maximo["cost"] == [120.5, None, None, 30]
    assert maximo["date"][0] == datetime(2024, 1, 5)
    assert {failure for _, failure in maximo.links("FOUND")} == {"LEAK"}


def test_maximos_failure_class_is_no_failure(read):
    assert not read("WONUM,ASSETNUM,REPORTDATE,DESCRIPTION,FAILURECODE\n1,P1,2024-01-05,x,PUMPS").links(
        "FOUND"
    )


def test_maximos_failure_report_joins_its_orders(write):
    report = write(
        "report.csv",
        """
        WONUM,SITEID,TYPE,FAILURECODE
        1001,NORTH,CAUSE,SEAL
        1001,NORTH,REMEDY,REPLACE
        1001,SOUTH,PROBLEM,NOISE
        1001,SOUTH,CAUSE,BEARING
        7777,SOUTH,CAUSE,BEARING
        """,
    )
    both = Read(report, write("orders.csv", MAXIMO))
    assert both.links("CAUSED_BY", "failure") == {
        ("north-1001", "SEAL", "leak"),
        ("south-1001", "BEARING", "noise"),
    }
    assert both.links("FIXED_BY") == {("north-1001", "REPLACE")}
    assert both.report.left_out == {"match no work order of this load": 1}
    with pytest.raises(IngestError, match="in one call"):
        Read(report)


def test_one_asset_number_at_two_sites_is_asked_about(read):
    with pytest.raises(IngestError, match=r'--map "machine=SITEID\+ASSETNUM"'):
        read(MAXIMO.replace("P2", "P1"))
    apart = read(MAXIMO.replace("P2", "P1"), columns={"machine": "SITEID+ASSETNUM"})
    assert {("north-1001", "NORTH-P1"), ("south-1001", "SOUTH-P1")} <= apart.links("HAD")


def test_erpnext(read):
    erpnext = read("""
        ID,Asset,Asset Name,Failure Date,Repair Status,Error Description,Actions performed,Downtime,Repair Cost
        R-1,AST-1,Lathe,2024-01-05 08:00:00,Completed,Chuck slips,Cleaned jaws,2.5 Hrs,150
        R-2,AST-1,Lathe,2024-01-06 08:00:00,Cancelled,Chuck slips,,,0
    """)  # noqa: E501
    assert erpnext.links("HAD") == {("r-1", "AST-1"), ("r-2", "AST-1")}
    assert erpnext.links("FIXED_BY", "failure") == {("r-1", "Cleaned jaws", None)}
    assert (erpnext["downtime_hours"], erpnext["corrective"]) == ([2.5, None], [True, False])


def test_odoo(read):
    odoo = read("""
        ID,Subjects,Description,Equipment,Request Date,Maintenance Type,Duration,Stage
        7,Belt slips,<p>notes</p>,Conveyor 1,2024-01-05,Corrective,1.5,Repaired
        8,Grease,,Conveyor 1,2024-01-06,Preventive,0.5,Repaired
    """)
    assert (odoo["description"], odoo["corrective"]) == (["Belt slips", "Grease"], [True, False])


def test_an_ordinary_parts_list(read):
    parts = read(
        "Item,Part No.,Description,Material,Qty,Unit\n1,007,Bracket,Steel,4,pcs\n2,007,Bracket,Steel,2,pcs"
    )
    assert (parts.report.table, parts["id"], parts["name"]) == ("parts", ["007"], ["Bracket"])
    assert parts.links("MADE_OF") == {("007", "Steel")}


def test_two_columns_that_could_be_meant_are_asked_about(read):
    text = "Asset,Equipment,Date,Fault\nA,B,2024-01-05,Leak"
    with pytest.raises(IngestError, match='--map "machine=Asset" or --map "machine=Equipment"'):
        read(text)
    assert {machine for _, machine in read(text, columns={"machine": "equipment"}).links("HAD")} == {"B"}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            "IDENT,PROBLEM,ACTION\n1,Leak,Fixed",
            {},
            "(?s)2 questions.*no column for machine.*no column for date",
        ),
        ("Asset,Date,What\nA,2024-01-05,Leak", {}, "no column for failure or cause or description"),
        ("Asset,Hall,Who\nA,7,a name", {}, "cannot tell which table"),
        ("Name,Material\nBracket,Steel", {}, "cannot tell which table"),
        (
            "Asset,Date,What\nA,2024-01-05,x",
            {"columns": {"failure": "Wat"}},
            "no column 'Wat'. Did you mean What",
        ),
        ("Asset,Date,Fault\nA,2024-01-05,x", {"columns": {"remedi": "Fault"}}, "no .*(remedi|failure)"),
        ("Asset,Date,Fault\nA,2024-01-05,x", {"keep": {"Fault": ["y"]}}, "leave no rows"),
    ],
)
def test_a_file_is_never_taken_for_a_table_that_it_is_not(read, text, options, message):
    with pytest.raises(IngestError, match=message):
        read(text, **options)


def test_a_lone_cause_is_the_failure(read):
    coded = read("work_order,machine,date,cause\n1,A,2024-01-05,Wear")
    assert coded.links("FOUND") == {("1", "Wear")}


def test_a_mapping_file(read, write):
    mapping = write(
        "mapping.toml",
        """
        table = "work_orders"
        date_order = "day-first"
        empty = ["unknown"]
        preventive = ["Z*"]
        [columns]
        work_order = "Nr"
        machine = { join = ["Hall", "Cell"], separator = "/" }
        date = "Day+Clock"
        failure = { first = ["Electrical", "Mechanical"], keep_name = true }
        type = "Kind"
        downtime_hours = "Lost"
        [keep]
        Hall = ["H*"]
        [skip]
        Cell = [0]
        [units]
        Lost = "min"
        """,
    )
    text = """
        Nr,Hall,Cell,Day,Clock,Electrical,Mechanical,Kind,Lost
        1,H1,7,01/02/2024,08:30,unknown,Belt,A1,30
        2,H1,8,02/02/2024,,Fuse,,Z1,6
        3,H1,0,03/02/2024,,Fuse,,A1,6
        4,Yard,7,03/02/2024,,Fuse,,A1,6
        5,H1,,03/02/2024,,Fuse,,A1,6
    """
    mapped = read(text, mapping=mapping)
    assert mapped.links("HAD") == {("1", "H1/7"), ("2", "H1/8")}
    assert mapped.links("FOUND") == {("1", "Mechanical: Belt"), ("2", "Electrical: Fuse")}
    assert mapped["date"] == [datetime(2024, 2, 1, 8, 30), datetime(2024, 2, 2)]
    assert (mapped["corrective"], mapped["downtime_hours"]) == ([True, False], [0.5, 0.1])
    assert (mapped.report.filtered, mapped.report.left_out) == (2, {"concern no machine": 1})
    assert read(text, mapping=mapping, date_order="month-first")["date"][0] == datetime(2024, 1, 2, 8, 30)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("colums = 1", "colums: there is no such option"),
        ('empty = "x"', "empty: it takes a list"),
        ('table = "orders"', "table: Input should be 'work_orders'"),
        ("table = ", "Cannot read the mapping file"),
    ],
)
def test_a_wrong_mapping_file_is_explained(write, text, message):
    with pytest.raises(IngestError, match=message):
        ReadOptions(mapping=write("mapping.toml", text))


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_each_example_is_a_mapping_and_is_listed(path):
    assert ReadOptions(mapping=path).model_fields_set > {"mapping"}
    assert path.name in (EXAMPLES / "README.md").read_text()


@pytest.mark.parametrize(
    ("name", "text", "table"),
    [
        (
            "list",
            "Part Number,Description,Material,Machine,Date Created\n7,Bracket,Steel,A,2024-01-05",
            "parts",
        ),
        ("list", "Level,Item No,Description,Qty\n0,T,Top,1\n.1,S,Shaft,2", "parts"),
        ("list", "Equipment,Description,Start-up date,Functional Location\nA,Pump,2020-01-05,H1", "machines"),
        ("list", "Asset,Description,Date Created,Status\nA,Pump,2020-01-05,OPERATING", "machines"),
        ("list", "Asset,Description,Date Created,Status\nA,Pump leaks,2020-01-05,Open", "work_orders"),
        ("failures", "Machine,Date,Failure\nA,2024-01-05,LEAK", "work_orders"),
    ],
)
def test_a_list_with_dates_is_told_from_a_log(read, name, text, table):
    assert read(text, f"{name}.csv").report.table == table


def test_a_sensor_log_is_no_list_of_failures(read):
    with pytest.raises(IngestError, match="looks like readings"):
        read("Date,Machine,Temperature,Pressure,Notes\n2024-01-05,A,70,3,ok")
