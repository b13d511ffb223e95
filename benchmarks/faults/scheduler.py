"""The real scheduler process."""

import json
import subprocess
import sys

from benchmarks.faults.rig import PATIENCE_SECONDS, Rig, batch, require, wait_for

CONFIG = """
[jobs.drop]
cron = "* * * * * *"
ingest = [{ folder = "drop" }]
settle_seconds = 0
only_with_new_files = true
score = true
export.failures = "out/failures.csv"
"""


def pick_up_a_file(rig: Rig, runs: int = 0) -> float:
    """Returns by how many MB the scheduler grew over that many further runs."""
    before, log = rig.lists(), rig.home / "scheduler.log"
    (rig.home / "drop").mkdir()
    (rig.home / "wrenchgraph.toml").write_text(CONFIG)

    def times_logged(message: str) -> int:
        require(scheduler.poll() is None, log.read_text())
        return sum(message in json.loads(line)["message"] for line in log.read_text().split("\n")[:-1])

    command = [sys.executable, "-m", "wrenchgraph", "--log-format", "json", "schedule"]
    with log.open("w") as file, subprocess.Popen(command, env=rig.environment(), stderr=file) as scheduler:
        try:
            wait_for(lambda: times_logged("Job drop runs at"), "the scheduler to start")
            batch(299).to_csv(rig.home / "drop" / "new.part", index=False)
            (rig.home / "drop" / "new.part").rename(rig.home / "drop" / "new.csv")
            wait_for(lambda: times_logged("Loaded new.csv"), "the file to be loaded")
            done = times_logged("is done") + 1
            wait_for(lambda: rig.lists()["as_of"].min() > before["as_of"].max(), "new results")
            wait_for(lambda: times_logged("is done") >= done, "the job to end")
            memory = _megabytes(scheduler.pid)
            wait_for(lambda: times_logged("is done") >= done + runs, "more runs")
            growth = _megabytes(scheduler.pid) - memory
            require(times_logged("Loaded new.csv") == 1, "The file was loaded again.")
        finally:
            scheduler.terminate()
        require(scheduler.wait(PATIENCE_SECONDS) == 0, log.read_text())
    require(rig.lists()["run"][0] in (rig.home / "out" / "failures.csv").read_text(), "The export is old.")
    (rig.home / "wrenchgraph.toml").unlink()
    return growth


def _megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
