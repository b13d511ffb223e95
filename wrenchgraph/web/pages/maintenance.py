"""The engineer's pages: the fleet, a machine and a failure."""

from typing import Annotated

from fastapi import APIRouter, Request, Response

from wrenchgraph.answers import failure, failures, fleet, machine, machines, pareto, parts, work_orders
from wrenchgraph.web.asking import PageNumber, ThePlant, query_of
from wrenchgraph.web.charts import history
from wrenchgraph.web.render import attempt, page

router = APIRouter()


@router.get("/")
def fleet_page(request: Request, plant: ThePlant) -> Response:
    totals = plant.answer(fleet.ask)
    if not totals.machines:
        return page(request, "welcome", parts=len(plant.answer(parts.ask).items))
    tables = {f"most-{by}": plant.answer(machines.ask, by=by).items for by in machines.ORDERS}
    tables["pareto"] = plant.answer(pareto.ask).items
    return page(request, "fleet", tables, fleet=totals, chart=history.pareto(tables["pareto"]))


@router.get("/machines")
def machines_page(
    request: Request, plant: ThePlant, asked: Annotated[dict, query_of(machines.ask)], at: PageNumber = 1
) -> Response:
    found, kinds = plant.answer(machines.ask, **asked), plant.answer(pareto.ask, asked["search"])
    return page(request, "machines", {"machines": found.items, "failures": kinds.items}, at=at, **asked)


@router.get("/failures")
def failures_page(
    request: Request, plant: ThePlant, asked: Annotated[dict, query_of(pareto.ask)], at: PageNumber = 1
) -> Response:
    return page(request, "failures", {"failures": plant.answer(pareto.ask, **asked).items}, at=at, **asked)


@router.get("/machine")
def machine_page(
    request: Request,
    plant: ThePlant,
    named: Annotated[dict, query_of(machine.ask)],
    symptom: str = "",
    by: failures.FailureOrder = "probability",
    at: PageNumber = 1,
) -> Response:
    record = plant.answer(machine.ask, **named)
    tables = {name: getattr(record, name) for name in ("recurrence", "children", "siblings")}
    tables["work-orders"] = record.orders
    ranking, problem = attempt(lambda: plant.answer(failures.ask, record.machine, symptom=symptom, by=by))
    if ranking:
        similar = [order.work_order for order in ranking.similar_orders]
        orders = plant.answer(
            work_orders.ask, [*similar, *ranking.items["work_orders"].explode().dropna()]
        ).items
        nearness = orders["work_order"].map({order: place for place, order in enumerate(similar)})
        tables |= {"likely-failures": ranking.items.assign(stale=ranking.stale), "source-orders": orders}
        tables["similar-orders"] = orders.loc[nearness.dropna().sort_values(kind="stable").index]
    chart = history.timeline(record.orders, record.recurrence)
    values = {"symptom": symptom, "by": by, "at": at, "problem": problem}
    return page(request, "machine", tables, machine=record, ranking=ranking, chart=chart, **values)


@router.get("/failure")
def failure_page(
    request: Request, plant: ThePlant, asked: Annotated[dict, query_of(failure.ask)], at: PageNumber = 1
) -> Response:
    record = plant.answer(failure.ask, **asked)
    tables = {name: getattr(record, name) for name in ("machines", "trend", "remedies", "causes")}
    tables |= {"parts": record.parts.rename(columns={"name": "part"}), "work-orders": record.newest_orders}
    return page(request, "failure", tables, failure=record, chart=history.trend(record.trend), at=at)
