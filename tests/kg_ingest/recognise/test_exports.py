"""Exports in many shapes, all of one SIMULATED year of work, are read to the same orders."""

import pandas as pd
import pytest

from kg_ingest.load.loading import ingest, unload
from kg_ingest.options import ReadOptions
from kg_ingest.questions import UnansweredError
from kg_ingest.recognise.header_words import meanings
from kg_ingest.recognise.work_words import kinds_of_work
from tests.kg_ingest.reading import Read

FAULTS = ["drive belt snapped again", "oil leak at the ram", "motor trips on start", "guard switch is broken"]
CHORES = [
    "grease the main bearings",
    "monthly safety round done",
    "inspect chain for wear",
    "clean out the filters",
]
COUNT = 60


@pytest.fixture(scope="module")
def year():
    rows = range(COUNT)
    return pd.DataFrame(
        {
            "work_order": [f"J{7000 + row}" for row in rows],
            "machine": [f"PU-{row % 7}" for row in rows],
            "date": [pd.Timestamp("2024-01-01") + pd.Timedelta(days=row * row % 311) for row in rows],
            "description": [(FAULTS if row % 3 else CHORES)[row % 4] for row in rows],
            "type": ["CM" if row % 3 else "PM" for row in rows],
            "status": ["Closed" if row % 10 else "Cancelled" for row in rows],
            "downtime_hours": [row % 4 / 2 for row in rows],
            "cost": [10.25 * row for row in rows],
        }
    )


def understood(frame, **options):
    read = Read(frame, **options)
    fields = ("id", "date", "description", "counted", "downtime_hours", "cost")
    return {name: read[name] for name in fields}, read.links("HAD")


def later(year, days):
    return year["date"] + pd.Timedelta(days=days)


HEADERS = [
    "Auftrags-Nr.,Anlagennummer,Meldedatum,Kurztext,Art,Fortschrittsstatus,Stillstand [h],Kosten €",
    "Nº OT,Cód. equipo,Fecha de creación,Descripción,Tipo de trabajo,Estado,Horas de parada,Costo total",
    "Ordem Serv.,TAG,Criada em,Descrição,Tp.,Situação,Tempo de parada (h),Custo real",
    "N° BT,Équipement,Date de déclaration,Libellé intervention,Nature,État,Durée d'arrêt (h),Coût total",
    "WONBR,EQNUM,REQUESTDATE,TASKDESC,WOTYPE,WOSTATUS,DOWNHRS,TOTALCOST",
    "TJ_ORDEM,TJ_EQUIP,TJ_DATA,TJ_DESCRIC,TJ_TIPO,TJ_SITUACA,TJ_PARADA,TJ_CUSTO",
    "RO #,Unit #,Date In,Complaint,Repair Class,RO Status,Hrs Out of Service,Ext Amount",
]
SHAPES = {
    "decoys": lambda year: year.rename(columns={"date": "Date Reported", "cost": "Actual Cost"}).assign(
        **{"Due Date": later(year, 9), "Asset Status": "Scrapped", "Priority": "Routine", "Estimated Cost": 5}
    ),
    "a date by its cells": lambda year: year.rename(columns={"date": "Heard"}).assign(
        Completed=later(year, 2), Due=later(year, -3)
    ),
    "a machine by its name": lambda year: year.rename(columns={"machine": "Kennziffer"}).assign(
        Model="X " + year["machine"].str[-1], Shop="North"
    ),
    "a number by its cells": lambda year: year.rename(columns={"work_order": "Chit"}),
    "a type by its texts": lambda year: year.rename(columns={"type": "Kz"}).replace(
        {"Kz": {"CM": "Q", "PM": "W"}}
    ),
    "a second status": lambda year: year.assign(status="TECO", Outcome=year["status"]),
    "shares of cost": lambda year: year.drop(columns="cost").assign(
        **{"Labor $": year["cost"] / 2, "Parts $": year["cost"] / 4, "Service Cost": year["cost"] / 4}
    ),
    "cents": lambda year: year.drop(columns="cost").assign(total_cost_cents=year["cost"] * 100),
    "cost lines": lambda year: pd.concat(
        [year.assign(Line=1, cost=year["cost"] - 1), year.assign(Line=2, cost=1)]
    ),
    "minutes that the end shows": lambda year: year.drop(columns="downtime_hours").assign(
        Down=year["downtime_hours"] * 60,
        Finished=year["date"] + pd.to_timedelta(year["downtime_hours"], unit="h"),
    ),
    "a stop's start and end": lambda year: year.drop(columns=["date", "downtime_hours"]).assign(
        **{"Stop start": year["date"], "Stop end date": year["date"].dt.date},
        **{
            "Stop end hr": (year["date"] + pd.to_timedelta(year["downtime_hours"], unit="h")).dt.strftime(
                "%H:%M"
            )
        },
    ),
    "ticks": lambda year: year.drop(columns=["type", "status"]).assign(
        Störung=year["type"].map({"CM": "x"}),
        Wartung=year["type"].map({"PM": "x"}),
        storniert=year["status"].map({"Cancelled": "x"}),
    ),
}


@pytest.mark.parametrize("header", HEADERS)
def test_headers_in_other_words(year, header):
    assert understood(year.set_axis(header.split(","), axis=1)) == understood(year)


@pytest.mark.parametrize("shape", SHAPES)
def test_other_shapes(year, shape):
    assert understood(SHAPES[shape](year)) == understood(year)


def test_the_plain_year_is_counted_by_type_and_status(year):
    assert pd.Series(understood(year)[0]["counted"]).value_counts().to_dict() == {
        "failure": 36,
        "preventive": 18,
        "cancelled": 6,
    }


def test_a_report_that_names_each_machine_above_its_orders(year, read):
    lines = [",".join(year.columns.drop("machine"))]
    for machine, its in year.groupby("machine"):
        orders = its.drop(columns="machine").to_csv(index=False, header=False).splitlines()
        lines += [f"Equipment No.:,{machine},Pump", *orders, "Subtotal,,,,,,99"]
    report = read("\n".join(lines))
    assert (report.links("HAD"), report.report.rejected) == (understood(year)[1], 0)


def test_an_id_tells_apart_machines_of_one_name_and_a_line_is_asked_about(year):
    named = year.assign(machine=["Filler", "Capper"] * (COUNT // 2), Line=["A", "A", "B", "B"] * (COUNT // 4))
    with pytest.raises(UnansweredError, match=r'--map "machine=Line\+machine"'):
        Read(named)
    coded = Read(named.assign(Mark="L1" + named["Line"] + named["machine"].str[0]))
    assert {machine for _, machine in coded.links("HAD")} == {"L1AF", "L1AC", "L1BF", "L1BC"}


def verdicts(frame, **options):
    return {(one["type"], one["counted_as"]) for one in Read(frame, **options).report.types}


def test_an_unknown_type_is_never_a_failure_for_that_alone(year):
    orders = year.drop(columns="status").replace({"type": {"CM": "Z1", "PM": "Z2"}})
    assert verdicts(orders) == {("Z1", "corrective"), ("Z2", "preventive")}
    moves = orders.assign(description=orders["description"].mask(orders["type"] == "Z2", "move the rack"))
    assert verdicts(moves) == {("Z1", "corrective"), ("Z2", "ignored")}
    foreign = orders.assign(description="łożysko wału")
    with pytest.raises(UnansweredError, match=r"(?s)2 questions.*40 orders of type Z1.*łożysko wału \(40\)"):
        Read(foreign)
    assert verdicts(foreign, preventive=["Z2"], corrective=["z*"]) == {
        ("Z1", "corrective"),
        ("Z2", "preventive"),
    }


def test_work_that_recurs_at_even_intervals_is_preventive_in_any_language(year):
    rounds = pd.DataFrame({"machine": "PU-1", "date": pd.date_range("2024-01-01", periods=9, freq="7D")})
    orders = pd.concat([year[year["type"] == "CM"][:9], rounds.assign(description="obchód", type="K7")])
    assert ("K7", "preventive") in verdicts(orders.drop(columns=["work_order", "status"]))


def test_a_type_that_has_failure_codes_counts_without_any_text(year):
    coded = year.drop(columns=["description", "status"]).assign(type=["CPU", "Disk"] * (COUNT // 2))
    assert {counted for _, counted in verdicts(coded.assign(failure=coded["type"]))} == {"corrective"}


def test_productions_own_stops_are_no_failures(read):
    stops = read("""
        Machine,Start,Duration (min),Stop Type,Reason Group,Reason
        A,2024-01-05 08:00,30,Unplanned,Mechanical,Belt
        A,2024-01-06 08:00,30,Unplanned,Material,No caps
        A,2024-01-07 08:00,30,Planned,Mechanical,Belt
    """)
    assert sorted(zip(stops["date"], stops["counted"], strict=True))[1][1] == "ignored"
    assert sorted(stops["counted"]) == ["failure", "ignored", "preventive"]


def test_a_days_file_is_read_as_the_years_was_until_that_is_unloaded(year, embedded_store, tmp_path):
    def load(frame):
        return ingest(embedded_store, [frame], ReadOptions(), rejects_folder=tmp_path)

    export = SHAPES["a machine by its name"](year).replace({"type": {"CM": "Z1", "PM": "Z2"}})
    export["date"] = export["date"].dt.strftime("%d/%m/%Y")
    first = load(export)
    day = export[1:2].assign(work_order="J1", date="02/03/2025", description="as before")
    report = load(day)
    assert report.tables[0].sample[0]["date"].startswith("2025-03-02")
    assert report.tables[0].types[0]["counted_as"] == "corrective"
    for one in first, report:
        unload(embedded_store, one.load)
    with pytest.raises(UnansweredError, match="3 questions"):
        load(day)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Weekly check for leaks", "scheduled"),
        ("Vibration analysis", "scheduled"),
        ("Replace blocked air filters", "fault"),
        ("Replace air filters", "chore"),
        ("Replace lube pump", "repair"),
        ("Cleaning nozzle", None),
        ("Crack found during inspection", "fault"),
        ("Weld bracket after inspection", "repair"),
        ("Jahreswartung Presse", "scheduled"),
        ("Lagerschaden", "fault"),
        ("Lubrificação dos mancais", "chore"),
    ],
)
def test_what_a_text_speaks_of(text, kind):
    for times in 1, 200:  # few texts and many go through different engines
        assert set(kinds_of_work(pd.Series([text] * times, dtype="str")).fillna("")) == {kind or ""}


def test_a_header_means_the_same_however_it_is_run_together():
    spellings = ("Asset #", "AssetNumber", "ASSETNUM", "asset_no", "Anlagennummer", "N° équipement")
    assert {meanings(header) for header in spellings} == {frozenset({"machine", "id"})}


@pytest.mark.parametrize("header", ["cause", "Root Cause"])
def test_a_cause_that_sounds_like_a_chore_is_no_type(year, header):
    repairs = year[year["type"] == "CM"].drop(columns=["type", "status"])
    read = Read(repairs.assign(**{header: ["Lubrication", "Damage"] * 20}))
    assert (set(read["counted"]), {code for _, code in read.links("FOUND")}) == (
        {"failure"},
        {"Lubrication", "Damage"},
    )


def test_a_status_that_nobody_worked_on_cancels_unless_its_orders_are_the_newest(year):
    coded = year.replace({"status": {"Closed": "30", "Cancelled": "99"}})
    idle = coded.assign(
        **{name: coded[name].mask(coded["status"] == "99", 0) for name in ("cost", "downtime_hours")}
    )
    assert understood(idle)[0]["counted"] == understood(year)[0]["counted"]
    waiting = idle.assign(date=idle["date"].mask(idle["status"] == "99", pd.Timestamp("2025-01-01")))
    assert "cancelled" not in understood(waiting)[0]["counted"]


@pytest.fixture(scope="module")
def logbook():
    """No types. A stop lasts an hour and a half, and some run past midnight."""
    texts = [*FAULTS[:2], "labels skewing", *CHORES[:2], "descale"] * 20
    starts = pd.Series(pd.date_range("2024-01-13 06:00", periods=len(texts), freq="427min"))
    log = pd.DataFrame({"Date": starts.dt.date, "Machine": "PU-1", "Notes": texts})
    return log, starts.where(log.index % 6 < 3), starts.where(log.index % 6 < 3) + pd.Timedelta("90min")


@pytest.mark.parametrize(
    ("headers", "form"),
    [
        (["Down", "Up"], "%H:%M"),
        (["von", "bis"], "%H.%M"),
        (["Stopped", "Restarted"], "%H%M"),
        (["Stop", "Start"], "%I:%M %p"),
        (["H. arrêt", "H. reprise"], "%Hh%M"),
        (["DT Start", "DT End"], "%Y-%m-%d %H:%M"),
    ],
)
def test_a_logbook_with_the_times_of_each_stop(logbook, headers, form):
    log, *times = logbook
    read = Read(
        log.assign(**{name: time.dt.strftime(form) for name, time in zip(headers, times, strict=True)})
    )
    assert set(zip(read["counted"], read["downtime_hours"], strict=True)) == {
        ("failure", 1.5),
        ("preventive", None),
    }
    assert read["counted"].count("failure") == 60


def test_a_stops_end_may_stand_before_its_start(logbook):
    log, starts, ends = logbook
    read = Read(log.assign(On=ends.dt.strftime("%H:%M"), Off=starts.dt.strftime("%H:%M")))
    assert set(read["downtime_hours"]) == {1.5, None}


def test_the_times_of_an_orders_work_are_no_downtime(year):
    times = {"Start": year["date"] + pd.Timedelta("8h"), "Finish": year["date"] + pd.Timedelta("9h")}
    assert set(Read(year.drop(columns="downtime_hours").assign(**times))["downtime_hours"]) == {None}


def test_common_texts_that_nothing_explains_are_asked_about(logbook):
    with pytest.raises(UnansweredError) as asked:
        Read(logbook[0])
    assert {one.name for one in asked.value.questions} == {"descale", "labels skewing"}
    assert Read(logbook[0], count={"Descale": "preventive"})["counted"].count("failure") == 60


def test_a_logbook_that_names_each_day_once_and_gives_routine_work_no_problem(logbook):
    log, starts, _ = logbook
    log = log.drop(columns="Notes").assign(Problem=log["Notes"].where(starts.notna()), Action="greased it")
    terse = Read(log.assign(Date=log["Date"].mask(log["Date"].duplicated())))
    assert terse["date"] == Read(log)["date"]
    assert terse["counted"].count("failure") == 60


def test_a_month_is_not_proposed_as_the_machine(year):
    nodes = year.drop(columns="machine").assign(System=year.index % 2 + 3, Slot=year.index % 7)
    nodes = nodes.assign(Since=nodes["System"].map({3: "Nov-96", 4: "5-Apr"}), Model=nodes["System"] * 100)
    with pytest.raises(UnansweredError) as asked:
        Read(nodes)
    assert asked.value.questions[0].choices[0] == "System+Slot"
