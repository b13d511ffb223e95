"""What people settle on a page: a failure at the machine, a code's name, a part's material."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta

from fastapi import APIRouter, Request, Response

from kg_ingest.report import LoadReport
from wrenchgraph.answers import fixes, fleet, pareto, part
from wrenchgraph.answers import machine as machine_record
from wrenchgraph.answers.common.declaring import rows_of
from wrenchgraph.attributes import parse_attributes
from wrenchgraph.decisions import code_named
from wrenchgraph.errors import WrenchgraphError
from wrenchgraph.web.changing.background import Job
from wrenchgraph.web.changing.posting import Fields, writing_router
from wrenchgraph.web.changing.site import Site, TheSite
from wrenchgraph.web.formats import day, link
from wrenchgraph.web.pages.data import await_job
from wrenchgraph.web.render import attempt, page

router, writing = APIRouter(), writing_router()
CODES_OFFERED, ORDERS_OFFERED = 500, 10
CURRENT_FOR = timedelta(days=60)
PATIENCE_SECONDS = 5
Given = Mapping[str, str]
Form = Callable[[Request, Site, Given, str | None], Response]


@router.get("/confirm")
def confirm_page(request: Request, site: TheSite) -> Response:
    return _confirm_form(request, site, request.query_params, None)


@writing.post("/confirm")
def confirm(request: Request, site: TheSite, fields: Fields) -> Response:
    machine, failure = fields.get("machine", ""), fields.get("failure", "")
    said = {name: fields.get(name, "") for name in ("symptom", "remedy", "order", "day")}

    def save() -> tuple[LoadReport, str]:
        return site.plant.confirm(machine, failure, **said), link("/machine", id=machine)

    return _saved(request, site, fields, save, _confirm_form)


@router.get("/recode")
def recode_page(request: Request, site: TheSite) -> Response:
    return _recode_form(request, site, request.query_params, None)


@writing.post("/recode")
def recode(request: Request, site: TheSite, fields: Fields) -> Response:
    def save() -> tuple[LoadReport, str]:
        to = site.plant.answer(code_named, fields.get("to", ""))
        if order := fields.get("order"):
            return site.plant.recode(orders=order, to=to), link("/order", id=order)
        return site.plant.recode(fields.get("code", ""), to=to), link("/failure", id=to)

    return _saved(request, site, fields, save, _recode_form)


@router.get("/choose")
def choose_page(request: Request, site: TheSite) -> Response:
    return _choose_form(request, site, request.query_params, None)


@writing.post("/choose")
def choose(request: Request, site: TheSite, fields: Fields) -> Response:
    chosen, material, reason = (fields.get(name, "") for name in ("part", "material", "reason"))

    def save() -> tuple[LoadReport, str]:
        if fields.get("new") and attempt(lambda: site.plant.answer(part.ask, chosen))[0]:
            raise WrenchgraphError(f"There is a part {chosen} already. Give the new one a number of its own.")
        try:
            attributes = parse_attributes(fields.get("with", "").splitlines())
        except ValueError as error:
            raise WrenchgraphError(str(error)) from None
        report = site.plant.choose(
            chosen,
            material,
            reason=reason,
            name=fields.get("name", ""),
            require=fields.get("require", "").splitlines(),
            attributes=attributes,
        )
        return report, link("/part", id=chosen)

    return _saved(request, site, fields, save, _choose_form)


def _saved(
    request: Request, site: Site, given: Given, save: Callable[[], tuple[LoadReport, str]], form: Form
) -> Response:
    """As a job, since another writer may keep it waiting. If it is refused, the form comes back filled in."""

    def steps(_: Job) -> str:
        report, address = save()
        site.background.catch_up(retrain=False)
        return f"{address}&saved={report.load}"

    job = site.background.start("Saving", steps)
    onward = await_job(request, job, PATIENCE_SECONDS)
    if not job.problem:
        return onward
    response = form(request, site, given, job.problem)
    response.status_code = 400
    return response


def _confirm_form(request: Request, site: Site, given: Given, problem: str | None) -> Response:
    symptom, machine = given.get("symptom", ""), given.get("machine", "")
    done = attempt(lambda: site.plant.answer(fixes.ask, symptom, machine=machine))[0] if symptom else None
    # Long after the records' end, a breakdown of today would make every other machine look idle since.
    end, now = site.plant.answer(fleet.ask).last_failure, datetime.now()
    days = {"today": day(now), "ended": end and now - end > CURRENT_FOR and day(end)}
    record = attempt(lambda: site.plant.answer(machine_record.ask, machine))[0] if machine else None
    orders = rows_of(record.orders.drop_duplicates("work_order").head(ORDERS_OFFERED)) if record else []
    remedies = done.items["fix"].tolist() if done else []
    offered = {"codes": _codes(site), "remedies": remedies, "orders": orders}
    return page(request, "confirm", given=given, problem=problem, **offered, **days)


def _recode_form(request: Request, site: Site, given: Given, problem: str | None) -> Response:
    return page(request, "recode", given=given, problem=problem, codes=_codes(site))


def _choose_form(request: Request, site: Site, given: Given, problem: str | None) -> Response:
    return page(request, "choose", given=given, problem=problem)


def _codes(site: Site) -> list[dict]:
    return rows_of(site.plant.answer(pareto.ask).items.head(CODES_OFFERED))
