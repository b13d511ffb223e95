"""The jobs of `wrenchgraph.toml`: when they are due, how they last went, and running them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from jobs.errors import JobError
from jobs.schedule.config import FILE, Config, Outputs
from jobs.schedule.journal import Entry, Journal
from jobs.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class JobState(Entry):
    job: str
    cron: str
    steps: list[str]
    next: list[str]
    due: datetime | None


@dataclass(frozen=True)
class Schedule:
    workspace: Workspace
    config: Config
    outputs: Outputs | None = None
    """Needed only to run jobs."""

    @classmethod
    def of(cls, workspace: Workspace, outputs: Outputs | None = None) -> Self:
        return cls(workspace, Config.read(workspace.home), outputs)

    def jobs(self, upcoming: int = 1) -> list[JobState]:
        """Each job, with its last outcome and its next times in the configured zone."""
        listed = []
        for name, job in self.config.jobs.items():
            entry, cron = Journal(self.workspace.home, name).read(), self.config.cron_of(name)
            times = [time.isoformat() for time in cron.times_after(datetime.now(UTC), upcoming)]
            due = entry.next_due(cron)
            listed.append(
                JobState(**vars(entry), job=name, cron=job.cron, steps=job.steps, next=times, due=due)
            )
        return listed

    def run(self, name: str, device: str | None = None) -> None:
        """Run one job now, in this process, once no other job of the workspace is running."""
        from jobs.schedule.steps import run_job

        self.require_jobs()
        if name not in self.config.jobs:
            raise JobError(f"There is no job {name!r}. Choose from {', '.join(self.config.jobs)}.")
        if self.outputs is None:
            raise JobError("A job must be run from `Plant.schedule`.")
        job = self.config.jobs[name]
        run_job(self.workspace, name, job.model_copy(update={"device": device or job.device}), self.outputs)

    def serve(self, command: Sequence[str]) -> None:
        """Until SIGTERM or Ctrl-C, start `command` with a job's name appended whenever that job is due."""
        from jobs.schedule.daemon import Daemon

        self.require_jobs()
        Daemon(self.workspace.home, self.config, command).serve()

    def require_jobs(self) -> None:
        if not self.config.jobs:
            raise JobError(
                f"There are no jobs in {self.workspace.home / FILE}. This one scores every night:\n\n"
                '[jobs.nightly]\ncron = "30 2 * * *"\nscore = true'
            )
