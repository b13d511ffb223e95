from datetime import datetime

import pytest

from kg_ingest.errors import IngestError
from tests.kg_ingest.reading import Read, workbook


@pytest.fixture
def column(read):
    def column(header, *cells, separator=",", **options):
        date = [] if header == "date" else ["2024-01-01"]
        rows = [["work_order", "machine", "failure", *(["date"] if date else []), header]]
        rows += [[str(number), "A", "Leak", *date, f'"{cell}"'] for number, cell in enumerate(cells)]
        return read("\n".join(separator.join(row) for row in rows), **options)

    return column


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["01/02/2024", "13/02/2024"], datetime(2024, 2, 1)),
        (["01/02/2024", "02/13/2024"], datetime(2024, 1, 2)),
        (["1.2.2024 14:30", "28.2.2024"], datetime(2024, 2, 1, 14, 30)),
        (["4/6/16 2:05 PM", "3/23/15 12:00 AM"], datetime(2016, 4, 6, 14, 5)),
        (["3/23/15 12:10 AM"], datetime(2015, 3, 23, 0, 10)),
        (["03/03/2024"], datetime(2024, 3, 3)),
        (["5-Apr-16"], datetime(2016, 4, 5)),
        (["Friday, April 5th, 2024"], datetime(2024, 4, 5)),
        (["2024/1/2"], datetime(2024, 1, 2)),
        (["20240102"], datetime(2024, 1, 2)),
        (["2024-01-02T03:04:05+02:00"], datetime(2024, 1, 2, 3, 4, 5)),
        (["2024-01-02 03:04:05.123456789"], datetime(2024, 1, 2, 3, 4, 5, 123456)),
        (["45293.5"], datetime(2024, 1, 2, 12)),
    ],
)
def test_dates(column, cells, expected):
    read = column("date", *cells)
    assert (read["date"][0], read.report.rejected) == (expected, 0)


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        (["01/02/2024", "03/04/2024"], "no row shows whether '01/02/2024'"),
        (["01/02/2024", "31/02/2024"], "no row shows whether '01/02/2024'"),
        (["13/02/2024", "02/14/2024"], "'13/02/2024' has the day first, but '02/14/2024'"),
        (["24-01-15"], "'24-01-15' may start with the year"),
    ],
)
def test_dates_that_no_row_settles_are_never_guessed(column, cells, shown):
    with pytest.raises(IngestError, match=f"column date: {shown}.*--date-order"):
        column("date", *cells)


def test_the_date_order_settles_them(column):
    assert column("date", "01/02/2024", date_order="day-first")["date"] == [datetime(2024, 2, 1)]
    assert column("date", "01/02/2024", date_order="month-first")["date"] == [datetime(2024, 1, 2)]
    assert column("date", "24-01-15", date_order="year-first")["date"] == [datetime(2024, 1, 15)]


def test_typed_dates_beside_text_may_be_swapped(tmp_path):
    rows = [["machine", "date", "failure"], ["A", datetime(2024, 1, 2), "x"], ["A", "13/02/2024", "x"]]
    with pytest.raises(IngestError, match="mixes real dates with text such as '13/02/2024'"):
        Read(workbook(tmp_path / "a.xlsx", Sheet=rows))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,50", "1.234"], [1234.5, 1234]),
        (["1,234.50", "1,234"], [1234.5, 1234]),
        (["1.234", "7"], [1.234, 7]),
        (["0,125", "1 234,5", "1'234,5"], [0.125, 1234.5, 1234.5]),
        (["$1,200.00", "80.5 EUR", "-€3.5"], [1200, 80.5, -3.5]),
        (["(40.50)", "12.5-", "\u22123", "1.5e3"], [-40.5, -12.5, -3, 1500]),
        (["n/a", "-", "5"], [None, None, 5]),
    ],
)
def test_numbers(column, cells, expected):
    assert column("cost", *cells)["cost"] == expected


@pytest.mark.parametrize(("cell", "separator", "with_comma"), [("1,234", ",", 1.234), ("1.234", ";", 1234)])
def test_a_number_that_reads_two_ways_is_never_guessed(column, cell, separator, with_comma):
    with pytest.raises(IngestError, match=f"column cost: '{cell}' can be read in two ways.*--decimal"):
        column("cost", cell, separator=separator)
    assert column("cost", cell, separator=separator, decimal="comma")["cost"] == [with_comma]


def test_another_column_may_show_the_decimal_mark(read):
    assert read("machine;date;failure;downtime;cost\nA;2024-01-01;x;0,5;1.234")["cost"] == [1234]


def test_durations(column):
    cells = ["3:00", "0:45:00", "2.5 Hrs", "90 min", "1h 30m", "2"]
    assert column("Downtime", *cells)["downtime_hours"] == [3, 0.75, 2.5, 1.5, 1.5, 2]
    for header in ("Downtime (min)", "downtime_minutes"):
        assert column(header, "90", "1:00")["downtime_hours"] == [1.5, 1]
    assert column("Downtime", "2", units={"Downtime": "days"})["downtime_hours"] == [48]
