"""The engineer's pages: the fleet, a machine and a failure."""

from typing import get_args

from fastapi import APIRouter, Request, Response

from wrenchgraph.web.asking import FailureOrder, Id, MachineOrder, PageNumber, Search, Symptom, ThePlant
from wrenchgraph.web.charts import history
from wrenchgraph.web.render import attempt, page

router = APIRouter()


@router.get("/")
def fleet(request: Request, plant: ThePlant) -> Response:
    totals = plant.fleet()
    if not totals["machines"]:
        return page(request, "welcome", parts=len(plant.parts()))
    pareto = plant.pareto()
    tables = {f"most-{by}": plant.machines(by=by) for by in get_args(MachineOrder)} | {"pareto": pareto}
    return page(request, "fleet", tables, fleet=totals, chart=history.pareto(pareto))


@router.get("/machines")
def machines(
    request: Request, plant: ThePlant, search: Search = "", by: MachineOrder = "failures", at: PageNumber = 1
) -> Response:
    tables = {"machines": plant.machines(search, by=by), "failures": plant.pareto(search)}
    return page(request, "machines", tables, search=search, by=by, at=at)


@router.get("/failures")
def failures(request: Request, plant: ThePlant, search: Search = "", at: PageNumber = 1) -> Response:
    return page(request, "failures", {"failures": plant.pareto(search)}, search=search, at=at)


@router.get("/machine")
def machine(
    request: Request,
    plant: ThePlant,
    id: Id,
    symptom: Symptom = "",
    by: FailureOrder = "probability",
    at: PageNumber = 1,
) -> Response:
    record = plant.machine(id)
    tables = {name: record[name] for name in ("recurrence", "children", "siblings")}
    tables["work-orders"] = record["orders"]
    ranking, problem = attempt(lambda: plant.failures(id, symptom=symptom, by=by))
    if ranking is not None:
        similar = [order["work_order"] for order in ranking.attrs["similar_orders"]]
        orders = plant.work_orders([*similar, *ranking["work_orders"].explode().dropna()])
        nearness = orders["work_order"].map({order: place for place, order in enumerate(similar)})
        tables |= {
            "likely-failures": ranking,
            "source-orders": orders,
            "similar-orders": orders.loc[nearness.dropna().sort_values(kind="stable").index],
        }
    timeline = history.timeline(record["orders"], record["recurrence"])
    asked = {"symptom": symptom, "by": by, "at": at}
    return page(request, "machine", tables, machine=record, problem=problem, chart=timeline, **asked)


@router.get("/failure")
def failure(request: Request, plant: ThePlant, id: Id, at: PageNumber = 1) -> Response:
    record = plant.failure(id)
    tables = {name: record[name] for name in ("machines", "trend", "remedies", "causes")}
    tables |= {
        "parts": record["parts"].rename(columns={"name": "part"}),
        "work-orders": record["newest_orders"],
    }
    return page(request, "failure", tables, failure=record, chart=history.trend(record["trend"]), at=at)
