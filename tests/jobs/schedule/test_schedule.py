import os
import signal
import sys
import threading
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from jobs.errors import JobError
from jobs.schedule.cron import Cron
from jobs.schedule.journal import Journal
from tests.jobs.operating import FEBRUARY, JANUARY, command, started
from wrenchgraph import Plant

BERLIN = ZoneInfo("Europe/Berlin")
DROP = """
[jobs.night]
cron = "@daily"
ingest = [{ folder = "drop" }]
settle_seconds = 0
only_with_new_files = true
score = true
export.failures = "out/top.csv"
backup = "backups/%Y.zip"
"""


@pytest.fixture
def plant(tmp_path):
    (tmp_path / "drop").mkdir()
    (tmp_path / "wrenchgraph.toml").write_text(DROP)
    with started(tmp_path) as plant:
        yield plant


@pytest.mark.parametrize(
    ("expression", "after", "times"),
    [
        ("0 6 * * 0", "2026-06-01T00:00+02:00", ["06-07 06:00+0200", "06-14 06:00+0200"]),
        ("0 6 * * 7", "2026-06-01T00:00+02:00", ["06-07 06:00+0200", "06-14 06:00+0200"]),
        ("0 6 * * 1-5", "2026-06-05T00:00+02:00", ["06-05 06:00+0200", "06-08 06:00+0200"]),
        ("0 6 13 * fri", "2026-06-06T00:00+02:00", ["06-12 06:00+0200", "06-13 06:00+0200"]),
        ("30 2 * * *", "2026-10-25T00:00+02:00", ["10-25 02:30+0200", "10-26 02:30+0100"]),
        ("30 2 * * *", "2026-10-25T02:10+01:00", ["10-26 02:30+0100", "10-27 02:30+0100"]),
        ("30 2 * * *", "2026-03-29T00:00+01:00", ["03-29 03:00+0200", "03-30 02:30+0200"]),
        ("30 * * * *", "2026-10-25T02:00+02:00", ["10-25 02:30+0200", "10-25 02:30+0100"]),
    ],
)
def test_cron_means_what_it_means_in_cron(expression, after, times):
    found = Cron(expression, BERLIN).times_after(datetime.fromisoformat(after), 2)
    assert [f"{time:%m-%d %H:%M%z}" for time in found] == times


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "There are no jobs"),
        ("[jobs", "Cannot read"),
        ('timezone = "Mars/Base"', "timezone"),
        ('[jobs.a]\ncron = "61 * * * *"\nscore = true', "jobs.a.cron: '61 * * * *' is no cron expression"),
        ('[jobs.a]\ncron = "0 0 31 2 *"\nscore = true', "jobs.a.cron"),
        ('[jobs.a]\ncron = "@daily"\nscoer = true', "jobs.a.scoer: there is no such setting"),
        ('[jobs.a]\ncron = "@daily"', "give it one of"),
        ('[jobs.a]\ncron = "@daily"\ningest = "drop"', "it takes a list"),
        ('[jobs."../a"]\ncron = "@daily"\nscore = true', "letters, digits"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    (tmp_path / "wrenchgraph.toml").write_text(text)
    result = command(tmp_path, "schedule", "--list")
    assert result.exit_code == 1
    assert message in result.stderr


def test_the_next_times_are_listed_in_the_zone(tmp_path):
    (tmp_path / "wrenchgraph.toml").write_text('timezone = "Asia/Tokyo"\n' + DROP)
    assert command(tmp_path, "schedule", "--list").stdout.count("00:00 +0900") == 3


def test_a_bad_file_stops_nothing_and_fails_the_check_until_it_goes(plant):
    (plant.home / "drop" / "a.csv").write_text("this,is\nno,table\n")
    FEBRUARY.to_csv(plant.home / "drop" / "b.csv", index=False)
    for _ in range(2):
        assert command(plant.home, "schedule", "--run", "night").exit_code == 1
        check = command(plant.home, "status", "--check")
        assert check.exit_code == 1
        assert "a.csv" in check.stdout
    assert "2024-02-03" in (plant.home / "out" / "top.csv").read_text()
    assert len(list((plant.home / "backups").iterdir())) == 1
    (plant.home / "drop" / "a.csv").unlink()
    assert command(plant.home, "schedule", "--run", "night").exit_code == 0
    assert command(plant.home, "status", "--check").exit_code == 0
    assert len(plant.status()["runs"]) == 3  # one scoring for the one new file


def test_a_quiet_nights_export_is_passed_over_but_an_error_in_its_place_is_not(plant):
    plant.schedule().run("night")
    drop, runs = plant.home / "drop", len(plant.status()["runs"])
    FEBRUARY.head(0).to_csv(drop / "quiet.csv", index=False)
    plant.schedule().run("night")
    assert len(plant.status()["runs"]) == runs
    FEBRUARY.to_csv(drop / "busy.csv", index=False)
    assert "Left out quiet.csv" in plant.ingest(drop, dry_run=True).tables[0].notes[0]
    (drop / "busy.csv").write_text("Login failed, try again\n")
    with pytest.raises(JobError, match=r"busy\.csv"):
        plant.schedule().run("night")


def test_a_job_writes_an_fmea(plant):
    (plant.home / "wrenchgraph.toml").write_text('[jobs.a]\ncron = "@daily"\nexport.fmea = "fmea.csv"')
    plant.schedule().run("a")
    assert (plant.home / "fmea.csv").read_text().count("\n") == len(plant.export("fmea")) + 1 > 1


def test_a_failed_export_is_seen_and_done_again(plant):
    (plant.home / "out").write_text("a file where the folder should be")
    with pytest.raises(JobError, match=r"top\.csv"):
        plant.schedule().run("night")
    assert "top.csv" in plant.status()["problems"][0]
    (plant.home / "out").unlink()
    plant.schedule().run("night")
    assert (plant.home / "out" / "top.csv").exists()


def test_a_file_that_is_being_copied_waits_and_a_changed_one_loads_again(plant, monkeypatch):
    file, text = plant.home / "drop" / "orders.csv", FEBRUARY.to_csv(index=False)
    file.write_text(text[:-9])
    with monkeypatch.context() as copying:
        copying.setattr("jobs.schedule.drop.time", Copying(file, text))
        plant.schedule().run("night")
    assert len(plant.export("histories")) == len(JANUARY)
    plant.schedule().run("night")
    assert len(plant.export("histories")) == len(JANUARY) + 2
    file.write_text(text + "M1,2024-02-09,jam,F9\n")
    plant.schedule().run("night")
    assert len(plant.export("histories")) == len(JANUARY) + 3


class Copying:
    """A clock during whose sleep the rest of a file arrives."""

    def __init__(self, file, text):
        self.time, self.sleep = lambda: 0, lambda _: file.write_text(text)


def test_a_job_never_runs_twice_at_once(plant):
    with Journal(plant.home, "night").running():
        assert plant.status()["ok"]
        assert "already running" in command(plant.home, "schedule", "--run", "night").stderr
    assert "interrupted" in plant.status()["problems"][0]


def test_a_job_that_is_overdue_fails_the_check(plant):
    plant.schedule().run("night")
    Journal(plant.home, "night").note(started=datetime.now(UTC) - timedelta(days=2))
    assert "Is the scheduler running?" in plant.status()["problems"][0]


# Stands in for `wrenchgraph schedule --run`: it notes when it runs, and behaves as its name says.
JOB = """
import os, signal, sys, time
name = sys.argv[-1]
with open(sys.argv[1], "a", buffering=1) as trace:
    print("start", name, file=trace)
    if name == "crashes":
        os.kill(os.getpid(), signal.SIGKILL)
    if name == "last":
        os.kill(os.getppid(), signal.SIGTERM)
    time.sleep(0.3 if name == "works" else 60)
    print("end", name, file=trace)
"""


def test_missed_runs_are_made_up_once_in_turn_whatever_befalls_each(tmp_path):
    names, trace = ["works", "crashes", "hangs", "last"], tmp_path / "trace"
    extra = {"hangs": "timeout_hours = 0.0004"}
    tables = [
        f'[jobs.{name}]\ncron = "@yearly"\nscore = true\n{extra.get(name, "")}' for name in [*names, "new"]
    ]
    (tmp_path / "wrenchgraph.toml").write_text("\n".join(tables))
    (tmp_path / "schedule").mkdir()
    for number, name in enumerate(names):
        Journal(tmp_path, name).note(started=datetime(2010 + number, 6, 1, tzinfo=UTC))
    give_up = threading.Timer(60, os.kill, [os.getpid(), signal.SIGTERM])
    give_up.start()
    with Plant.open(tmp_path) as plant:
        plant.schedule().serve([sys.executable, "-S", "-c", JOB, str(trace)])
        give_up.cancel()
        jobs = {job.job: vars(job) for job in plant.schedule().jobs()}
    assert trace.read_text().splitlines() == [
        "start works",
        "end works",
        "start crashes",
        "start hangs",
        "start last",
    ]
    assert "status -9" in jobs["crashes"]["message"]
    assert "took over" in jobs["hangs"]["message"]
    assert jobs["last"]["due"] < datetime.now(UTC) < jobs["new"]["due"]
