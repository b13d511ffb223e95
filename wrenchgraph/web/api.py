"""The HTTP API: the answers of `Plant` as typed JSON."""

from dataclasses import dataclass
from typing import Annotated, Any

import pandas as pd
from fastapi import APIRouter, Depends, HTTPException, Query, Request

from wrenchgraph.answers.common.plain import rows_of, with_rows
from wrenchgraph.attributes import parse_attributes
from wrenchgraph.web import answers
from wrenchgraph.web.answers import Page
from wrenchgraph.web.asking import FailureOrder, Id, MachineOrder, Search, Symptom, ThePlant

_PROBLEMS = {
    400: "The question cannot be answered as it stands.",
    404: "Nothing has that id.",
    422: "A parameter is missing, malformed or unknown.",
    503: "The graph is away.",
}


async def _refuse_unknown_parameters(request: Request) -> None:
    """A misspelt `require` would otherwise give materials that break the limit."""
    operation = request.app.openapi()["paths"][request.scope["route"].path]["get"]
    known = [parameter["name"] for parameter in operation.get("parameters", ())]
    for name in (name for name in request.query_params if name not in known):
        raise HTTPException(422, f"There is no parameter {name!r}. It takes {', '.join(known) or 'none'}")


router = APIRouter(
    prefix="/api",
    dependencies=[Depends(_refuse_unknown_parameters)],
    responses={code: {"model": answers.Problem, "description": text} for code, text in _PROBLEMS.items()},
    generate_unique_id_function=lambda route: route.name,
)


@dataclass
class _Paging:
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0
    limit: Annotated[int, Query(ge=1, le=1_000)] = 100

    def of(self, table: pd.DataFrame) -> dict[str, Any]:
        return vars(self) | {"items": rows_of(table.iloc[self.offset :][: self.limit]), "total": len(table)}


Paging = Annotated[_Paging, Depends()]
Top = Annotated[int, Query(ge=1, le=100)]
Text = Annotated[str | None, Query(max_length=1_000)]


@router.get("/health")
def health(plant: ThePlant) -> answers.Health:
    """Whether the graph can be read. It needs no password."""
    plant.ping()
    return answers.Health()


@router.get("/failures", response_model=answers.LikelyFailures)
def likely_failures(
    plant: ThePlant, machine: Id, symptom: Symptom = "", by: FailureOrder = "probability", top: Top = 10
) -> Any:
    """A machine's likeliest next failures, with the evidence for each."""
    ranking = plant.failures(machine, symptom=symptom, by=by, top=top)
    return ranking.attrs | {"items": rows_of(ranking)}


@router.get("/materials", response_model=answers.SuggestedMaterials)
def suggested_materials(
    plant: ThePlant,
    part: Text = None,
    name: Text = None,
    described: Annotated[
        tuple[str, ...], Query(alias="with", max_length=50, description="Such as process=stamping.")
    ] = (),
    require: Annotated[
        tuple[str, ...], Query(max_length=50, description="Such as yield_strength >= 250 MPa.")
    ] = (),
    like: Text = None,
    by: Text = None,
    top: Top = 10,
) -> Any:
    """Materials for a known part, for one described here, or in place of the material `like`."""
    try:
        attributes = parse_attributes(described)
    except ValueError as error:
        raise HTTPException(400, str(error)) from None
    found = plant.materials(
        part, name=name, attributes=attributes, require=require, like=like, by=by, top=top
    )
    return found.attrs | {"items": rows_of(found)}


@router.get("/fleet", response_model=answers.Fleet)
def fleet(plant: ThePlant) -> Any:
    """The fleet's totals, and how fresh the results are."""
    return plant.fleet()


@router.get("/pareto", response_model=Page[answers.FailureTotal])
def pareto(plant: ThePlant, paging: Paging, search: Search = "") -> Any:
    """The failures that have occurred, the commonest first."""
    return paging.of(plant.pareto(search))


@router.get("/machines", response_model=Page[answers.Machine])
def machines(plant: ThePlant, paging: Paging, search: Search = "", by: MachineOrder = "failures") -> Any:
    """The machines, by most failures, downtime or cost."""
    return paging.of(plant.machines(search, by=by))


@router.get("/machine", response_model=answers.MachineRecord)
def machine(plant: ThePlant, id: Id) -> Any:
    """A machine's totals, attributes and place in the hierarchy, and how often each failure recurs."""
    return with_rows(plant.machine(id))


@router.get("/machine/work-orders", response_model=Page[answers.WorkOrder])
def machine_work_orders(plant: ThePlant, id: Id, paging: Paging) -> Any:
    """A machine's corrective orders, newest first: one item for each failure of each."""
    return paging.of(plant.machine(id)["orders"])


@router.get("/work-orders", response_model=list[answers.WorkOrder])
def work_orders(plant: ThePlant, id: Annotated[list[str], Query(max_length=200)]) -> Any:
    """The work orders that a piece of evidence names."""
    return rows_of(plant.work_orders(id))


@router.get("/failure", response_model=answers.FailureRecord)
def failure(plant: ThePlant, id: Id) -> Any:
    """A failure's orders by month, and its causes, remedies and replaced parts."""
    record = plant.failure(id)
    del record["machines"]
    return with_rows(record)


@router.get("/failure/machines", response_model=Page[answers.Place])
def failure_machines(plant: ThePlant, id: Id, paging: Paging) -> Any:
    """Where a failure occurs, the most often first."""
    return paging.of(plant.failure(id)["machines"])


@router.get("/parts", response_model=Page[answers.Part])
def parts(plant: ThePlant, paging: Paging, search: Search = "") -> Any:
    """The parts list."""
    return paging.of(plant.parts(search))


@router.get("/part", response_model=answers.PartRecord)
def part(plant: ThePlant, id: Id) -> Any:
    """A part's materials, requirements and attributes."""
    return plant.part(id)


@router.get("/catalogue", response_model=Page[answers.PropertyValue])
def catalogue(plant: ThePlant, paging: Paging) -> Any:
    """Each property of each material."""
    return paging.of(plant.catalogue())


@router.get("/backtests", response_model=list[answers.Backtest])
def backtests(plant: ThePlant) -> Any:
    """The latest backtest of each kind."""
    return [with_rows(one) for one in plant.backtests()]


@router.get("/status", response_model=answers.Status)
def status(plant: ThePlant) -> Any:
    """What the graph holds, the live models and their accuracy, the runs, and the data's readiness."""
    return plant.status()
