"""The exports and the report, as a scheduled job asks for them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from jobs.errors import JobError
from jobs.operations import Export
from jobs.schedule.config import Report
from jobs.workspace import Workspace
from wrenchgraph.answers import report
from wrenchgraph.errors import WrenchgraphError
from wrenchgraph.exports import export
from wrenchgraph.web import document


@contextmanager
def _job_errors() -> Iterator[None]:
    try:
        yield
    except WrenchgraphError as error:
        raise JobError(str(error)) from error


@dataclass(frozen=True)
class JobOutputs:
    """Not through `Plant`: a job must see the store's own errors, to wait for one that is away."""

    workspace: Workspace

    @_job_errors()
    def table(self, what: Export) -> pd.DataFrame:
        return export(self.workspace, what)

    @_job_errors()
    def write_report(self, wanted: Report, path: Path) -> None:
        answer = report.ask(self.workspace, days=wanted.days, under=wanted.under)
        document.write(document.html_of(answer), path)
