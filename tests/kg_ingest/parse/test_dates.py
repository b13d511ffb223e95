from datetime import datetime
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

from kg_ingest.errors import IngestError, UnsettledError
from kg_ingest.options import ReadOptions
from kg_ingest.parse.dates import has_utc_stamps, looks_like_dates, read_dates, shown_order
from kg_ingest.read.sheets import read_sheets


def column(*cells):
    return pd.Series(cells, dtype="str", index=range(5, 5 + len(cells)))


def dates(*cells, order=None, **options):
    text = column(*cells)
    return read_dates(text, text.isna(), order, **options).tolist()


def clocks(*cells, **options):
    return [f"{date:%H:%M}" for date in dates(*cells, **options)]


@pytest.fixture(autouse=True)
def _host_in_chicago(monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone", lambda: ZoneInfo("America/Chicago"))


@pytest.mark.parametrize(
    "cell",
    [
        "15-MAR-24 02.30.00 PM",
        "15-MAR-24 02.30.00.000000000 PM +01:00",
        "Freitag, 15. März 2024 um 14:30 Uhr",
        "15. Mrz 24 14:30",
        "viernes, 15 de marzo de 2024 a las 2:30 p. m.",
        "sexta-feira, 15 de março de 2024 às 14:30",
        "ven. 15 mars 2024 à 14h30",
        "Mar 15, 2024 at 2:30 PM",
        "Mar 15 24 14:30",
        "Fri, 15 Mar 2024 14:30:00 GMT+0100",
        "15MAR2024:14:30:00",
        "20240315143000",
        "2024年3月15日 14:30",
        "15/03/2024 - 14:30",
    ],
)
def test_one_moment_in_many_forms(cell):
    assert dates(cell) == [datetime(2024, 3, 15, 14, 30)]


def test_short_month_names():
    cells = [
        "1 ene 2024",
        "1er févr. 2024",
        "1-abr-24",
        "1 juil. 2024",
        "1 août 2024",
        "1/out/24",
        "1.Dez.24",
    ]
    assert [date.month for date in dates(*cells)] == [1, 2, 4, 7, 8, 10, 12]
    assert dates("1 jui 2024") == [pd.NaT]


def test_the_usual_order_holds_only_where_no_row_settles_it():
    assert dates("01/02/2024", usual="month-first") == [datetime(2024, 1, 2)]
    assert dates("01/02/2024", "13/02/2024", usual="month-first")[0] == datetime(2024, 2, 1)
    assert dates("24-01-15", usual="year-first") == [datetime(2024, 1, 15)]
    with pytest.raises(UnsettledError, match="has the day first, but"):
        dates("13/02/2024", "02/14/2024", usual="day-first")


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        (["01/02/2024", "13/02/2024", None], "day-first"),
        (["2/13/24 1:00 PM"], "month-first"),
        (["01/02/2024"], None),
        (["13/02/2024", "02/14/2024"], None),
        (["24-01-15"], None),
        (["2024-01-15", "15 Jan 2024"], None),
        ([], None),
    ],
)
def test_the_order_that_a_column_shows(cells, order):
    assert shown_order(column(*cells)) == order


def test_what_looks_like_a_date():
    assert looks_like_dates(column("2024-01-15", "13/02/2024", "02/13/2024", "5 Mai 24", "20240115")).all()
    assert not looks_like_dates(column("45293", "14:30", "14.30.00", "40001201", "1.2.3", "P-1", None)).any()


def test_a_named_zone_converts_every_stamp():
    cells = ["2024-01-15T12:00:00Z", "2024-07-15 12:00 UTC", "15.07.2024 12:00 +0530", "2024-07-15 12:00"]
    assert clocks(*cells, zone="Europe/Berlin") == ["13:00", "14:00", "08:30", "12:00"]
    for wrong, hint in (("berlin", "Europe/Berlin"), ("../x", "Name one"), ("Europe", "Name one")):
        with pytest.raises(IngestError, match=f"no time zone '{wrong}'.*{hint}"):
            dates("2024-01-15", zone=wrong)


def test_utc_takes_the_plants_nearest_offset_or_else_the_hosts_zone():
    own = ["2024-01-15T12:00+01:00", "2024-07-15T12:00+02:00"]
    utc = ["2024-01-20T12:00Z", "2024-07-01T12:00+00:00"]
    assert clocks(*own, *utc) == ["12:00", "12:00", "13:00", "14:00"]
    assert clocks(*utc) == ["06:00", "07:00"]
    assert [has_utc_stamps(column(*cells)) for cells in (utc, own, own + utc, ["1/2/24"])] == [1, 0, 0, 0]


def test_a_british_winter_keeps_its_clock_time():
    assert clocks("2024-01-15T12:00+00:00", "2024-07-15T12:00+01:00") == ["12:00", "12:00"]


@pytest.mark.parametrize(("zone", "hour"), [("UTC", 6), ("Asia/Tokyo", 12)])
def test_frames_and_parquet_follow_the_same_rules(tmp_path, zone, hour):
    frame = pd.DataFrame({"date": pd.to_datetime(["2024-01-15 12:00"]).tz_localize(zone)})
    frame.to_parquet(tmp_path / "a.parquet")
    for source in (frame, frame.astype(object), tmp_path / "a.parquet"):
        (sheet,) = read_sheets(source, ReadOptions(), len)
        assert read_dates(sheet.cells["date"], sheet.typed["date"], None)[0] == datetime(2024, 1, 15, hour)
