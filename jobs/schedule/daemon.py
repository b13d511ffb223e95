"""The scheduler. Each run is a process of its own: its memory goes back, and its crash is only its own."""

import logging
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from jobs.errors import JobError
from jobs.registry.runs import FAILED
from jobs.schedule.config import Config
from jobs.schedule.cron import Cron
from jobs.schedule.journal import FOLDER, Journal, only_one

STOP_SECONDS = 8.0  # within the ten that Docker allows
POLL_SECONDS = 0.2

log = logging.getLogger(__name__)


class _Trigger(BaseTrigger):
    def __init__(self, cron: Cron) -> None:
        self._cron = cron

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return self._cron.next_after(now)  # so all the times that were missed become one run


class Daemon:
    def __init__(self, home: Path, config: Config, command: Sequence[str]) -> None:
        self._home, self._config, self._command = home, config, command
        self._stopping = threading.Event()

    def serve(self) -> None:
        with only_one(self._home / FOLDER / "scheduler.lock", f"A scheduler already runs on {self._home}."):
            scheduler = BackgroundScheduler(executors={"default": ThreadPoolExecutor(1)}, timezone=UTC)
            for name in self._config.jobs:
                self._add(scheduler, name)
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            try:
                scheduler.start()
                while not self._stopping.wait(1):  # an endless wait would be deaf to Ctrl-C on Windows
                    pass
            except KeyboardInterrupt:
                log.info("Stopping.")
                self._stopping.set()
                scheduler.shutdown()
            finally:
                signal.signal(signal.SIGTERM, before)

    def _add(self, scheduler: BackgroundScheduler, name: str) -> None:
        journal, cron, now = Journal(self._home, name), self._config.cron_of(name), datetime.now(UTC)
        entry = journal.read()
        if entry.watched_since is None:
            journal.note(watched_since=now)
        due = journal.interrupted() or entry.next_due(cron) or cron.next_after(now)
        shown = f"{due.astimezone(cron.zone):%a %Y-%m-%d %H:%M %Z}"
        log.info("Job %s runs at %s." if due > now else "Job %s makes up its run of %s.", name, shown)
        scheduler.add_job(
            self._run, _Trigger(cron), [name], name=name, next_run_time=due, misfire_grace_time=None
        )

    def _run(self, name: str) -> None:
        if self._stopping.is_set():
            return
        began, hours = datetime.now(UTC), self._config.jobs[name].timeout_hours
        with subprocess.Popen([*self._command, name], stdin=subprocess.DEVNULL) as child:
            late = False
            while child.poll() is None and not late and not self._stopping.wait(POLL_SECONDS):
                late = (datetime.now(UTC) - began).total_seconds() > 3600 * hours
            _stop(child)
        journal = Journal(self._home, name)
        entry = journal.read()
        accounted_for = entry.running_since or (entry.started and entry.started >= began)
        if child.returncode and not accounted_for and not self._stopping.is_set():
            reason = f"took over {hours:g} hours" if late else f"ended with status {child.returncode}"
            log.error("The job %s %s.", name, reason)
            try:
                journal.finish(FAILED, f"Its process {reason}. See the scheduler's log.")
            except JobError as error:
                log.error("%s", error)


def _stop(child: subprocess.Popen[bytes]) -> None:
    child.terminate()
    with suppress(subprocess.TimeoutExpired):
        child.wait(STOP_SECONDS)
    child.kill()
