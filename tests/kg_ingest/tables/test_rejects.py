from pathlib import Path

import pytest

from kg_ingest.errors import IngestError
from tests.kg_ingest.reading import Read, workbook

HEADER = "work_order,machine,date,description,cost,Phone\n"
GOOD = "".join(f"G{number},A,2024-01-05,fine,1,555\n" for number in range(8))


def test_bad_rows_are_set_aside_with_line_and_reason(read, tmp_path):
    bad = """1,A,2024-01-05,leak, at ram,5,
        2,A,,=1+1,5,555
        3,A,2024-02-30,leak,5,555
        4,A,2024-01-05,leak,much,555
    """
    checked = read(HEADER + GOOD + bad, rejects_folder=tmp_path / "rejects")
    assert (len(checked["id"]), checked.report.rejected) == (8, 4)
    assert Path(checked.report.rejects_file).read_text().splitlines() == [
        "rejected_line,rejected_reason,work_order,machine,date,description,cost,Phone,rejected_overflow",
        '10,"its cells are shifted, by a separator or a quotation mark in a text",'
        "1,A,2024-01-05,leak,at ram,5,(empty)",
        "11,no date,2,A,,'=1+1,5,,",
        "12,date '2024-02-30' is not a date,3,A,2024-02-30,leak,5,,",
        "13,cost 'much' is not a number,4,A,2024-01-05,leak,much,,",
    ]


def test_a_mended_rejects_file_loads_and_is_never_written_over(read, tmp_path):
    text = "part,name,requires,colour\nA,Clip,,red\nB,=Bolt,Sy > 5,blue"
    path = Path(read(text, rejects_folder=tmp_path).report.rejects_file)
    path.write_text(path.read_text().replace(",Sy > 5,", ",Sy > 5 MPa,"))
    read(text, rejects_folder=tmp_path)
    mended = Read(path)
    assert (mended["name"], mended.links("HAS")) == (["=Bolt"], {("b", "blue")})


def test_a_rejects_file_does_not_guess_the_decimal_mark_that_its_source_showed(read, tmp_path):
    text = "machine;date;failure;cost\nA;2024-01-05;x;5,5\nA;2024-01-06;x;1\nA;soon;x;2.500"
    path = Path(read(text, rejects_folder=tmp_path).report.rejects_file)
    path.write_text(path.read_text().replace(",soon,", ",2024-01-07,"))
    with pytest.raises(IngestError, match="--decimal"):
        Read(path)
    assert Read(path, decimal="comma")["cost"] == [2500]


def test_a_workbooks_own_number_survives_the_rejects_file(tmp_path):
    rows = [["machine", "date", "failure", "cost"], ["A", "2024-01-05", "x", 1], [1.5, "soon", "x", 1.125]]
    source = workbook(tmp_path / "orders.xlsx", orders=rows)
    path = Path(Read(source, rejects_folder=tmp_path, decimal="comma").report.rejects_file)
    path.write_text(path.read_text().replace(",soon,", ",2024-01-07,"))
    mended = Read(path, decimal="comma")
    assert (mended["cost"], [machine for _, machine in mended.links("HAD")]) == ([1.125], ["1.5"])


def test_a_shifted_row_stays_rejected_until_it_is_mended(read, tmp_path):
    bad = "1,A,2024-01-05,leak,5,5,555\n2,A,soon,leak,5,555"
    path = Path(read(HEADER + GOOD + bad, rejects_folder=tmp_path).report.rejects_file)
    path.write_text(path.read_text().replace(",soon,", ",2024-01-07,"))
    again = Read(path, rejects_folder=tmp_path)
    assert (again["id"], again.report.rejected) == (["2"], 1)
    path = Path(again.report.rejects_file)
    path.write_text(path.read_text().replace(",5,5,555", ",5.5,555,"))
    assert Read(path)["cost"] == [5.5]


def test_many_bad_rows_refuse_the_file(read):
    with pytest.raises(IngestError, match=r"11 of 91 rows cannot be read.*\n  line 82: date 'soon' is not"):
        read(HEADER + GOOD * 10 + ",A,soon,leak,5,\n" * 11)


def test_rows_of_one_id_that_disagree_are_never_settled_by_their_order(read):
    checked = read(HEADER + GOOD + "W1,A,2024-01-05,leak,5,\nw1,B,2024-01-05,leak,6,")
    assert (len(checked["id"]), checked.report.rejected) == (8, 2)
    assert checked.report.reasons[0] == "line 10: rows of W1 differ in machine"
    with pytest.raises(IngestError, match="rows of 4140 differ in yield_strength"):
        read("material,Sy\n4140,417 MPa\n4140,1641 MPa")


def test_a_record_is_loaded_whole_or_not_at_all(read):
    checked = read(HEADER + GOOD + "W1,A,2024-01-05,leak,5,\nW1,A,soon,leak,5,")
    assert "W1" not in checked["id"]
    assert checked.report.reasons[0] == "line 10: another row of W1 is rejected"


def test_a_row_of_totals_is_no_part(read):
    assert read("part,name,mass (kg)\nA,Clip,1\nB,Bolt,2\nTotal,,3")["id"] == ["A", "B"]


def test_an_id_that_a_spreadsheet_has_rounded_is_rejected(read):
    checked = read('machine,date,failure\n="0022",2024-01-05,x\nA,2024-01-05,x\n1.23457E+11,never,x')
    assert {machine for _, machine in checked.links("HAD")} == {"0022", "A"}
    assert checked.report.reasons == ["line 4: machine '1.23457E+11' was rounded by a spreadsheet"]
    checked = read(HEADER + GOOD + "4.00012E+11,A,2024-01-05,leak,5,")
    assert checked.report.reasons == ["line 10: work_order '4.00012E+11' was rounded by a spreadsheet"]


def test_a_row_that_names_a_rounded_id_is_not_loaded(read):
    orders = read("work_order,machine,date,failure,part\n1,A,2024-01-05,x,P1\n2,A,2024-01-05,x,1.23457E+11")
    assert (orders["id"], orders.links("REPLACED")) == (["1"], {("1", "P1")})
    parts = read("part,name,product\nA,Clip,Pump\nB,Bolt,1.23457E+11")
    assert (parts["id"], parts.links("CONTAINS")) == (["A"], {("a", "Pump")})


def test_the_reason_for_a_reject_never_becomes_its_text(read, tmp_path):
    text = "Machine,Date,Failure,Cost\nA,2024-01-05,LEAK,5\nA,2024-01-06,LEAK,much"
    path = Path(read(text, rejects_folder=tmp_path).report.rejects_file)
    path.write_text(path.read_text().replace(",much", ",7"))
    assert (Read(path)["description"], Read(path)["cost"]) == ([None], [7])
