"""`wrenchgraph.toml`. Its paths are relative to the workspace folder."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Protocol, Self
from zoneinfo import ZoneInfo

import pandas as pd
import tzlocal
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    ValidationError,
    model_validator,
)

from jobs.errors import JobError
from jobs.operations import Export
from jobs.schedule.cron import Cron
from kg_ingest.options import TableName

FILE = "wrenchgraph.toml"
STEPS = ("ingest", "train", "score", "export", "report", "backup")

JobName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")]  # it names files


def _html_file(path: str) -> str:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError("a report's file ends in .html")
    return path


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Drop(_Strict):
    """A folder into which files are dropped, and how to read them."""

    folder: Path
    files: str = "*"
    table: TableName | None = None
    mapping: Path | None = None


class Report(_Strict):
    out: Annotated[str, AfterValidator(_html_file)]  # a path, with strftime's codes
    under: str | None = None
    days: int = Field(365, ge=1, le=36_500)


class Outputs(Protocol):
    """What a job takes from the answers and templates, which lie above this package."""

    def table(self, what: Export) -> pd.DataFrame: ...

    def write_report(self, wanted: Report, path: Path) -> None: ...


def _reports(given: object) -> object:
    """A path alone is one report, of the whole plant."""
    listed = given if isinstance(given, list) else [given]
    return [{"out": one} if isinstance(one, str) else one for one in listed]


class Job(_Strict):
    cron: Annotated[str, AfterValidator(lambda text: Cron(text).expression)]
    ingest: tuple[Drop, ...] = ()
    train: bool = False
    score: bool = False
    export: dict[Export, Path] = {}
    report: Annotated[tuple[Report, ...], BeforeValidator(_reports)] = ()
    backup: str | None = None  # a path, with strftime's codes

    only_with_new_files: bool = False
    task: Literal["failures", "materials"] | None = None
    model: str | None = None
    device: str = "auto"
    seed: int = Field(0, ge=0, lt=2**32)
    settle_seconds: float = Field(30, ge=0, le=3600)
    retry_minutes: float = Field(10, ge=0)
    timeout_hours: float = Field(12, gt=0, le=1000)

    @property
    def steps(self) -> list[str]:
        return [step for step in STEPS if getattr(self, step)]

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.steps:
            raise ValueError(f"give it one of {', '.join(STEPS)}")
        if self.only_with_new_files and not self.ingest:
            raise ValueError("only_with_new_files needs ingest")
        if self.model and not self.train:
            raise ValueError("model needs train = true")
        return self


class Limits(_Strict):
    """What `status --check` takes for stale."""

    job_delay_hours: PositiveFloat = 6
    results_age_hours: PositiveFloat | None = None
    load_age_days: PositiveFloat | None = None
    record_age_days: PositiveFloat | None = None


class Config(_Strict):
    timezone: ZoneInfo | None = None
    jobs: dict[JobName, Job] = {}
    limits: Limits = Limits()

    @classmethod
    def read(cls, home: Path) -> Self:
        path = home / FILE
        try:
            return cls.model_validate(tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {})
        except ValidationError as error:
            problem = error.errors()[0]
            reason = {
                "extra_forbidden": "there is no such setting",
                "tuple_type": 'it takes a list, such as [{ folder = "drop" }]',
                "string_pattern_mismatch": "a job's name is letters, digits, - and _",
            }.get(problem["type"], problem["msg"].removeprefix("Value error, "))
            raise JobError(f"{path}: {'.'.join(map(str, problem['loc']))}: {reason}.") from None
        except (OSError, ValueError) as error:
            raise JobError(f"Cannot read {path}: {error}") from error

    def cron_of(self, name: str) -> Cron:
        return Cron(self.jobs[name].cron, self.timezone or tzlocal.get_localzone())

    def has_step(self, step: str) -> bool:
        return any(step in job.steps for job in self.jobs.values())
