"""The types of the API's answers."""

from datetime import UTC, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema

Item = TypeVar("Item")
# The records keep the plant's own clock, which has no offset; runs are timed in UTC.
Local = Annotated[datetime, WithJsonSchema({"type": "string", "format": "date-time-local"})]
Utc = Annotated[datetime, AfterValidator(lambda moment: moment.replace(tzinfo=UTC))]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    offset: int
    limit: int


class Problem(BaseModel):
    detail: str


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Losses(BaseModel):
    downtime_hours: float | None
    cost: float | None


class Fleet(Losses):
    machines: int
    failures: int
    first_failure: Local | None
    last_failure: Local | None
    model: str | None
    as_of: Local | None
    scored: Utc | None = Field(description="When the results were written.")
    behind: bool = Field(description="Whether the records have changed since the failures were scored.")


class Machine(Losses):
    machine: str
    name: str | None
    parent: str | None
    retired: Local | None
    failures: int
    last_failure: Local | None
    days_between: float | None


class Occurrence(BaseModel):
    name: str | None
    orders: int
    last_failure: Local | None


class Recurrence(Occurrence):
    failure: str
    days_between: float | None


class MachineRecord(Machine):
    attributes: dict[str, list[str]]
    ancestors: list[Machine] = Field(description="From the top down.")
    children: list[Machine]
    recurrence: list[Recurrence]


class WorkOrder(Losses):
    work_order: str
    machine: str
    date: Local
    failure: str | None
    name: str | None
    description: str | None
    remedy: str | None


class LikelyFailure(Losses):
    rank: int
    failure: str
    name: str | None
    probability: float = Field(description="That this is the next failure, given that one occurs.")
    expected_loss: float | None = None
    basis: str
    evidence: list[str]
    path: str | None
    work_orders: list[str]
    causes: list[str]
    remedies: list[str]
    parts: list[str]
    standard_remedy: str | None
    catch_all: bool
    derived: bool


class SimilarOrder(BaseModel):
    work_order: str
    machine: str
    date: Local
    failure: str
    description: str


class Ranking(BaseModel):
    name: str | None
    as_of: Local
    model: str
    stale: bool = Field(description="Whether the records have changed since this was scored.")
    notes: list[str]


class LikelyFailures(Ranking):
    machine: str
    items: list[LikelyFailure]
    similar_orders: list[SimilarOrder]


class FailureTotal(Occurrence, Losses):
    failure: str
    share: float
    cumulative_share: float
    catch_all: bool


class Place(Occurrence, Losses):
    machine: str


class Month(BaseModel):
    month: Local
    orders: int


class Tally(BaseModel):
    name: str
    orders: int


class FailureRecord(Occurrence, Losses):
    failure: str
    standard_remedy: str | None
    ignored: bool
    derived: bool
    attributes: dict[str, list[str]]
    trend: list[Month]
    remedies: list[Tally]
    causes: list[Tally]
    parts: list[Tally]
    newest_orders: list[WorkOrder]


class Part(BaseModel):
    part: str
    name: str | None
    product: str | None
    process: str | None
    material: str | None
    requires: str | None


class PartRecord(BaseModel):
    part: str
    name: str | None
    made_of: list[str]
    requires: list[str]
    attributes: dict[str, list[str]]


class Finding(BaseModel):
    """A reason in words, with its figures in SI beside it."""

    model_config = ConfigDict(extra="allow")
    text: str


class SuggestedMaterial(BaseModel):
    rank: int | None = Field(description="None for one listed apart.")
    material: str
    score: float | None
    standing: Literal["passes", "partly", "unverified"]
    family: str
    source: str
    untried: bool
    atypical: bool
    brittle: bool
    margins: list[Finding]
    typical_use: str | None
    stands_for: list[str]
    similar_parts: list[Finding]
    replacements: int
    field_record: list[Finding]
    properties: list[Finding]
    better: list[Finding] = []
    worse: list[Finding] = []
    different: list[Finding] = []
    by_value: float | None = None


class SuggestedMaterials(Ranking):
    part: str | None
    made_of: list[str]
    like: str | None
    limits: list[Finding]
    misses: list[Finding]
    items: list[SuggestedMaterial]


class PropertyValue(BaseModel):
    material: str
    family: str
    source: str
    property: str
    low: float | None = Field(description="In SI. None at an open end.")
    high: float | None
    text: str


class Figure(BaseModel):
    cases_of: str
    cases: int
    model: str
    metric: str
    value: float | None
    low: float | None
    high: float | None


class CalibrationBin(BaseModel):
    stated: float
    observed: float
    cases: int


class Backtest(BaseModel):
    what: str
    model: str
    made: Utc
    verdict: str
    notes: list[str]
    figures: list[Figure]
    calibration: list[CalibrationBin]


class Readiness(BaseModel):
    model_config = ConfigDict(extra="allow")
    summary: list[str]
    warnings: list[str]


class Run(BaseModel):
    run: str
    task: str
    step: str
    model: str | None
    started: Utc
    as_of: Local | None
    seconds: float | None
    outcome: str
    message: str | None


class LiveAccuracy(BaseModel):
    cases: int
    lists: int
    first: str
    last: str
    model: dict[str, float]
    baseline: dict[str, float] = Field(description="The same for counting the machine's own failures.")


class Status(BaseModel):
    ok: bool
    problems: list[str]
    notes: list[str]
    live_accuracy: LiveAccuracy | None
    counts: dict[str, int]
    tasks: dict[str, dict[str, Any]]
    runs: list[Run]
    readiness: Readiness
