"""How each job last went. It is kept in files: the graph's being away is one of the things to note."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import filelock
from pydantic import TypeAdapter, ValidationError

from cypher.drafts import drafted
from jobs.errors import JobError
from jobs.registry.runs import FAILED
from jobs.schedule.cron import Cron

FOLDER = "schedule"


@dataclass(frozen=True)
class Entry:
    watched_since: datetime | None = None
    """When a scheduler first knew of the job."""
    running_since: datetime | None = None
    started: datetime | None = None
    """Of the last run that came to an end."""
    outcome: str | None = None
    message: str = ""
    settled: bool = False
    """Whether all steps after ingest have been done for the files that are loaded."""

    def next_due(self, cron: Cron) -> datetime | None:
        """The first time that no finished run has answered."""
        last = self.started or self.watched_since
        return last and cron.next_after(min(last, datetime.now(UTC)))


_ENTRY = TypeAdapter(Entry)


class Journal:
    def __init__(self, home: Path, job: str) -> None:
        self._job = job
        self._file = home / FOLDER / f"{job}.json"
        self._lock = self._file.with_suffix(".job.lock")

    def read(self) -> Entry:
        """A run that is noted as under way, but whose process has let go of the lock, was killed."""
        entry = self._stored()
        if entry.running_since:
            with suppress(filelock.Timeout, PermissionError), filelock.FileLock(self._lock, timeout=0):
                if (entry := self._stored()).running_since:
                    return _interrupted(entry)
        return entry

    def interrupted(self) -> datetime | None:
        """When the run began that was killed or stopped, if the last one was."""
        return None if self.read().running_since else self._stored().running_since

    @contextmanager
    def running(self) -> Iterator[Entry]:
        """Become the only run of this job, and get what the one before left."""
        with only_one(self._lock, f"The job {self._job} is already running."):
            before = self._stored()
            started = datetime.now(UTC)
            if before.running_since:
                before = _interrupted(before)
            self.note(
                outcome=before.outcome,
                message=before.message,
                running_since=started,
                watched_since=before.watched_since or started,
                settled=False,
            )
            yield before

    def finish(self, outcome: str, message: str, settled: bool = False) -> None:
        started = self._stored().running_since or datetime.now(UTC)
        self.note(running_since=None, started=started, outcome=outcome, message=message, settled=settled)

    def note(self, **changes: Any) -> None:
        try:
            with drafted(self._file) as draft:
                draft.write_bytes(_ENTRY.dump_json(replace(self._stored(), **changes), indent=2))
        except OSError as error:
            raise JobError(f"Cannot write {self._file}: {error.strerror}.") from error

    def _stored(self) -> Entry:
        try:
            return _ENTRY.validate_json(self._file.read_bytes())
        except FileNotFoundError:
            return Entry()
        except ValidationError:
            return Entry(outcome=FAILED, message=f"{self._file} is damaged. The next run writes it anew.")


def _interrupted(entry: Entry) -> Entry:
    message = f"The run of {entry.running_since:%Y-%m-%d %H:%M} UTC was interrupted."
    return replace(entry, outcome=FAILED, message=message, running_since=None)


@contextmanager
def only_one(lock: Path, refusal: str) -> Iterator[None]:
    try:
        held = filelock.FileLock(lock).acquire(timeout=1)  # `read` holds it for a moment
    except filelock.Timeout:
        raise JobError(refusal) from None
    with held:
        yield
