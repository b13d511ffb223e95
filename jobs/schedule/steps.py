"""One run of one job. A step that fails is noted, and the next one still has its turn."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

import filelock

from cypher.errors import StoreAwayError, StoreError
from jobs.errors import JobError
from jobs.operations import Export
from jobs.operations.archive import backup
from jobs.registry.runs import FAILED, OK
from jobs.schedule.config import Job, Outputs, Report
from jobs.schedule.drop import new_files
from jobs.schedule.journal import FOLDER, Journal
from jobs.tasks.preparing import then_prepared
from jobs.tasks.workflows import score, train
from jobs.workspace import Workspace
from kg_ingest.errors import IngestError
from kg_ingest.spreadsheet import write_table
from recommender.errors import RecommenderError
from recommender.options import Options

T = TypeVar("T")

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1.0, 60.0

log = logging.getLogger(__name__)


def run_job(workspace: Workspace, name: str, job: Job, outputs: Outputs) -> None:
    journal = Journal(workspace.home, name)
    with journal.running() as before, filelock.FileLock(workspace.home / FOLDER / "turn.lock"):
        log.info("Job %s starts.", name)
        work = _Work(workspace, job, outputs)
        try:
            with then_prepared(workspace):
                settled = work.run(before.settled)
        except StoreAwayError as error:
            settled = False
            work.failures.append(str(error))
        message = " ".join(dict.fromkeys(work.failures or work.done)) or "There was nothing new."
        journal.finish(FAILED if work.failures else OK, message, settled)
    if work.failures:
        raise JobError(f"The job {name} failed. {message}")
    log.info("Job %s is done.", name)


@dataclass
class _Work:
    workspace: Workspace
    job: Job
    outputs: Outputs
    done: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def run(self, settled: bool) -> bool:
        """Returns whether the steps after ingest are all done: a bad file is no cause to repeat them."""
        job = self.job
        self._ingest()
        if job.only_with_new_files and not self.done and settled:
            return True
        bad_files = len(self.failures)
        if job.train:
            self._do(self._train)
        if job.score:
            self._do(self._score)
        for what, path in job.export.items():
            self._do(partial(self._export, what, path))
        for report in job.report:
            self._do(partial(self._report, report))
        if job.backup:
            self._do(self._backup)
        return len(self.failures) == bad_files

    def _ingest(self) -> None:
        """Oldest first, since the last load of a record wins."""
        files = []
        for drop in self.job.ingest:
            files += self._attempt(partial(new_files, self.workspace, drop, self.job.settle_seconds)) or []
        for file in sorted(files, key=lambda file: (file.modified, file.path)):
            self._do(partial(file.load, self.workspace), about=file.path.name)

    def _train(self) -> str:
        job = self.job
        return " ".join(map(str, train(self.workspace, job.task, job.model, self._options(), scheduled=True)))

    def _score(self) -> str:
        return " ".join(map(str, score(self.workspace, self.job.task, self._options())))

    def _export(self, what: Export, path: Path) -> str:
        table = self.outputs.table(what)
        write_table(table, self.workspace.home / path)
        return " ".join([f"Wrote {len(table):,} rows to {path}.", *table.attrs["notes"]])

    def _report(self, report: Report) -> str:
        path = datetime.now().strftime(report.out)
        self.outputs.write_report(report, self.workspace.home / path)
        return f"Wrote the report to {path}."

    def _backup(self) -> str:
        path = datetime.now().strftime(self.job.backup or "")
        backup(self.workspace, self.workspace.home / path)
        return f"Backed up to {path}."

    def _options(self) -> Options:
        return Options(self.job.seed, self.job.device)

    def _do(self, step: Callable[[], str], about: str = "") -> None:
        if message := self._attempt(step, about):
            log.info("%s", message)
            self.done.append(message)

    def _attempt(self, step: Callable[[], T], about: str = "") -> T | None:
        try:
            return self._patiently(step)
        except StoreAwayError:
            raise  # every later step would wait for it all over again
        except (JobError, IngestError, RecommenderError, StoreError, OSError) as error:
            reason = str(error)
        except Exception as error:
            log.exception("A fault in wrenchgraph:")
            reason = repr(error)
        self.failures.append(reason if about in reason else f"{about}: {reason}")
        return None

    def _patiently(self, step: Callable[[], T]) -> T:
        """Every step can be done again, so one that loses the database simply starts over."""
        deadline, pause = None, FIRST_PAUSE_SECONDS
        while True:
            try:
                return step()
            except StoreAwayError as error:
                deadline = deadline or time.monotonic() + 60 * self.job.retry_minutes
                if time.monotonic() + pause > deadline:
                    raise
                log.warning("%s Trying again in %.0f s.", error, pause)
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
