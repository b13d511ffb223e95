import pandas as pd
import pytest

from kg_ingest.parse.durations import header_time_unit, hours_in, split_durations
from kg_ingest.parse.numbers import read_numbers


def hours(*cells):
    text, scale = split_durations(pd.Series(cells, dtype="str", index=range(3, 3 + len(cells))))
    return (read_numbers(text) * scale).tolist()


@pytest.mark.parametrize(
    ("expected", "cells"),
    [
        (26.5, ["1 days 02:30:00", "1 day, 2:30:00", "1d 2h 30m", "26:30", "P1DT2H30M", "1.02:30:00"]),
        (1.5, ["PT1H30M", "1 hour and 30 minutes", "1h30", "1 Std. 30 Min.", "90 dk", "1 jam 30 menit"]),
        (1.5, ["1,5 heures", "1 hora y 30 minutos", "01:30:00.000", "1:30 h", "PT1.5H", "5400 Sek"]),
        (48, ["2 TAG", "2 días", "P2D"]),
        (-1.5, ["-1:30", "-1h 30m", "-PT90M", "-90 min", "-1 days +22:30:00", "-1 day, 22:30:00"]),
    ],
)
def test_durations(expected, cells):
    assert hours(*cells) == pytest.approx([expected] * len(cells))


@pytest.mark.parametrize("cell", ["P1M", "P", "2 months", "1:75", "2 h 3 h", "about 2 h", "2:30 PM", "1-2 h"])
def test_what_is_no_duration_gets_no_value(cell):
    assert pd.isna(hours(cell)[0])


@pytest.mark.parametrize(
    ("per_hour", "headers"),
    [
        (60, ["Duración (minutos)", "Tiempo de parada en minutos", "Durasi (menit)", "Duruş (dk)"]),
        (60, ["Min Delay", "DowntimeMins", "DOWNTIME_MIN", "Stop [m]", "Minutes per day", "DTMins"]),
        (
            1,
            [
                "Ausfall in Std.",
                "Min hours",
                "Downtime (hh:mm)",
                "downtime_h",
                "Jam time (hrs)",
                "Durasi (jam)",
            ],
        ),
        (60, ["Ausfallminuten", "DOWNTIMEMINS", "Stop (mm:ss)"]),
        (3600, ["duration_s", "Duration (in seconds)"]),
    ],
)
def test_a_header_names_its_unit_anywhere(per_hour, headers):
    assert {hours_in(header_time_unit(header)) for header in headers} == {1 / per_hour}


def test_a_header_with_no_known_unit():
    headers = ["Downtime", "Jam duration", "Second shift downtime", "Tag downtime", "Downtime (Shifts)"]
    assert [header_time_unit(header) for header in headers] == [None, None, None, None, "Shifts"]
    assert hours_in("Shifts") is hours_in(header_time_unit("Downtime (1/10 h)")) is None


@pytest.mark.parametrize(("header", "expected"), [("Stop (mm:ss)", 1.5), ("Stop (hh:mm:ss)", 90)])
def test_a_header_may_say_that_a_clock_shows_minutes(header, expected):
    text, scale = split_durations(pd.Series(["90:00"], dtype="str"), header)
    assert (read_numbers(text) * scale)[0] == pytest.approx(expected)


def test_durations_that_pandas_wrote_load(read):
    rows = "P1,2024-10-01,Jam,0 days 00:30:00\nP1,2024-10-03,Gearbox swap,1 days 02:30:00"
    assert sorted(read(f"machine,date,description,downtime\n{rows}")["downtime_hours"]) == [0.5, 26.5]
