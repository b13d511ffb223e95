"""Which table a sheet holds, where nobody has said."""

from collections.abc import Callable
from pathlib import Path

from kg_ingest.errors import IngestError
from kg_ingest.names import listed, split_brackets, squashed, unaccented
from kg_ingest.parse.properties import SI_UNITS, property_name
from kg_ingest.read.sheets import Sheet
from kg_ingest.recognise.columns import Layout
from kg_ingest.recognise.knowledge import TABLES
from kg_ingest.recognise.work_words import kinds_of_work, named_as

_OF_AN_EVENT = {"failure", "problem", "downtime", "reported", "order", "notification", "finish"}
_OF_A_REGISTER = {"register", "parent", "valid", "retired"}
_OF_WORK = {"failure", "cause", "downtime_hours", "is_failure", "is_preventive"}


def likeliest(as_table: Callable[[str], Layout]) -> Layout:
    orders = as_table("work_orders")
    has, sheet = orders.picks.keys(), orders.sheet
    is_list = _is_register(orders) or (
        "part" in has and _speaks_of_no_work(orders) and _is_of_parts(as_table("parts"))
    )
    # Work orders with a header that is not known must never pass for a list of machines or parts.
    like_orders = not is_list and bool(is_numbered(orders) or has & {"date", "downtime_hours"})
    for name, table in TABLES.items():
        layout = orders if name == "work_orders" else as_table(name)
        if layout.missing or (layout is orders and (is_list or _is_of_sensors(orders))):
            continue
        rival = like_orders and ("machine" in has or name == "failures" or is_numbered(orders))
        if not table.signs or (not rival and (_shows(layout) or (is_list and name == "machines"))):
            return layout
    if _is_of_sensors(orders):
        raise IngestError(
            f"{sheet.name}: it looks like readings with a column for each signal. Give those as a row each, "
            "with machine, date, signal and value. If it holds work orders, say --as work_orders."
        )
    if is_numbered(orders) or (len(has) >= 2 and has & {"machine", "date", "remedy", "failure"}):
        return orders
    raise IngestError(
        f"{sheet.name}: cannot tell which table this is from its columns ({listed(sheet.cells, 30)}). "
        f"Name its table with --as ({', '.join(TABLES)})."
    )


def is_numbered(orders: Layout) -> bool:
    numbers = orders.column("notification") or orders.column("work_order")
    return numbers is not None and numbers.meanings != {"id"}


def _is_register(orders: Layout) -> bool:
    """A list of machines has a description, and often a date on which each was entered."""
    machine, date, columns = orders.column("machine"), orders.column("date"), orders.columns.values()
    if not machine or machine.distinct_share <= 0.75 or not _speaks_of_no_work(orders):
        return False
    if date and (date.meanings & _OF_AN_EVENT or date.meanings <= {"date", "time"}):
        return False
    says = {meaning for column in columns for meaning in column.meanings}
    is_named = "description" not in orders.picks and "name" in says
    is_described = "description" in orders.picks and says & {"place", "location", "status", "type"}
    return bool(says & _OF_A_REGISTER or is_named or is_described or _is_in_name("machines", orders.sheet))


def _is_of_parts(parts: Layout) -> bool:
    part = parts.column("part")
    return part is not None and part.distinct_share > 0.75 and "material" in parts.picks


def _is_of_sensors(orders: Layout) -> bool:
    text, figures = orders.column("description"), [c for c in orders.free if not c.is_empty and c.is_numbers]
    is_log = {"machine", "date"} <= orders.picks.keys() and len(figures) >= 2 and "cost" not in orders.picks
    has_words = any(not column.is_numbers for column in orders.plain_columns)
    has_text = "comment" not in text.meanings if text else has_words
    return is_log and not has_text and _speaks_of_no_work(orders)


def _speaks_of_no_work(orders: Layout) -> bool:
    """No number, code or type of an order, and texts that name neither faults nor chores."""
    if is_numbered(orders) or orders.picks.keys() & _OF_WORK or "description" in orders.named:
        return False
    text, kind = orders.column("description"), orders.column("type")
    is_typed = kind and not kind.is_empty and named_as(kind.sample, "types").notna().mean() > 0.5
    return not is_typed and not (text and kinds_of_work(text.sample).count() > 0.25 * len(text.sample))


def _shows(layout: Layout) -> bool:
    properties = (property_name(split_brackets(header)[0]) for header in layout.columns)
    if layout.table == "materials" and any(name in SI_UNITS for name in properties):
        return True
    machine = layout.column("machine")
    if machine and machine.meanings <= {"id", "code"} and "parent" not in layout.picks:  # of anything
        return _is_in_name(layout.table, layout.sheet)
    return bool(layout.picks.keys() & TABLES[layout.table].signs) or _is_in_name(layout.table, layout.sheet)


def _is_in_name(table: str, sheet: Sheet) -> bool:
    stem = squashed(unaccented(Path(sheet.file).stem))
    return any(word in stem for word in TABLES[table].file_words)
