"""The readiness report in sentences, the same for the terminal and the web pages."""

from collections.abc import Iterator
from typing import Any

from kg_ingest.names import listed

Facts = dict[str, Any]


def in_words(maintenance: Facts | None, design: Facts | None) -> dict[str, list[str]]:
    summary: list[str] = []
    warnings: list[str] = []
    if maintenance:
        summary += _maintenance_summary(maintenance)
        warnings += _maintenance_warnings(maintenance)
    if design:
        summary += _design_summary(design)
        warnings += _design_warnings(design)
    return {"summary": summary, "warnings": warnings}


def _maintenance_summary(facts: Facts) -> Iterator[str]:
    period = f", {facts['first_date']} to {facts['last_date']}" if facts["first_date"] else ""
    uncoded = "coded from their text" if facts["described"] else "with neither code nor text"
    codes = f"with {facts['failures']:,} codes" if facts["failures"] else uncoded
    yield f"{facts['work_orders']:,} work orders{period}. {facts['events']:,} count as failures, {codes}."
    yield (
        f"{facts['machines']:,} machines, with a median of {facts['median_events_per_machine']:g} failures "
        f"each; {facts['machines_without_events']:,} have none."
    )
    yield _verdict("failures", facts["enough"], f"{facts['needed']} corrective orders of several kinds")


def _maintenance_warnings(facts: Facts) -> Iterator[str]:
    def share(count: int) -> str:
        return f"{count:,} corrective orders ({min(count / max(facts['events'], 1), 1):.0%})"

    if facts["uncoded"]:
        yield f"{share(facts['uncoded'])} came with no failure code."
    if (catch_all := facts["catch_all"])["events"]:
        yield f"{share(catch_all['events'])} have a catch-all code: {listed(catch_all['failures'], 3)}."
    if (routine := facts["routine"])["events"]:
        yield (
            f"{share(routine['events'])} look like routine work: "
            f"{listed(routine['failures'], 3) or 'by their text'}. "
            "Name their types with --preventive, or set ignore for their codes in the failures table."
        )
    if (silent := facts["silent_machines"])["count"]:
        yield f"No work order in the last year of records, and not marked as retired: {_named(silent)}."
    if (crowded := facts["placeholders"])["count"]:
        yield (
            f"So many failures that the id may stand for no machine: {_named(crowded)}. "
            "If so, unload, and leave it out under [skip] in a mapping file."
        )
    if facts["gaps"]:
        yield f"No work orders at all from {listed((f'{a} to {b}' for a, b in facts['gaps']), 3)}."
    if facts["future_orders"]:
        yield f"{facts['future_orders']:,} work orders are dated in the future."
    yield from _unmatched_warnings(facts)


def _design_summary(facts: Facts) -> Iterator[str]:
    yield (
        f"{facts['parts']:,} parts, {facts['parts_with_material']:,} of them with a material. "
        f"{facts['materials_used']:,} materials in use, {facts['catalogue_materials']:,} in the catalogue."
    )
    yield _verdict("materials", facts["enough"], f"{facts['needed']} parts of several materials")


def _design_warnings(facts: Facts) -> Iterator[str]:
    yield from _unmatched_warnings(facts)
    alike: dict[str, list[str]] = {}
    for odd in facts["odd_values"]:
        value = f"{odd['property']} of {odd['value']:g} {odd['unit']}"
        alike.setdefault(f"{value}, where {odd['family']} has about {odd['typical']:g}", []).append(
            odd["material"]
        )
    for problem, materials in list(alike.items())[:5]:
        yield f"A {problem}: {listed((repr(name) for name in materials), 3)}."
    if len(alike) > 5:
        yield f"In all, {len(facts['odd_values']):,} values are far outside their family's range."


def _unmatched_warnings(facts: Facts) -> Iterator[str]:
    for table, ids in facts["unmatched"].items():
        if ids["count"]:
            yield f"Named elsewhere, but not in the {table} table: {_named(ids)}."


def _verdict(task: str, enough: bool, needed: str) -> str:
    return f"Enough to train for {task}." if enough else f"Little to learn {task} from: aim for {needed}."


def _named(some: Facts) -> str:
    more = some["count"] - 3
    return ", ".join(some["ids"][:3]) + (f" and {more:,} more" if more > 0 else "")
