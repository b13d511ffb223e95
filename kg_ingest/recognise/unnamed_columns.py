"""The columns of work orders that no header gives away, found by what they hold."""

from kg_ingest.options import Pick
from kg_ingest.recognise.columns import Layout
from kg_ingest.recognise.contents import TELLING, Column, follows
from kg_ingest.recognise.header_words import UNKNOWN, meanings
from kg_ingest.recognise.order_columns import ELSEWHERE, take_machine_name, take_time

_OF_AN_ID = {UNKNOWN, "id", "code", "tag", "order", "work"}
_OF_A_MACHINE = {"machine", "thing", "register"}
_OF_NO_MACHINE = {
    *("cost", "hours", "duration", "downtime", "time", "quantity", "person", "other", "part"),
    *("type", "category", "status", "order", "work", "failure", "cause", "remedy", "comment", "preventive"),
}


def find_by_contents(layout: Layout) -> None:
    if "date" not in layout.picks and len(dates := likely(layout, "date")) == 1:
        layout.take("date", *dates)
        take_time(layout)
    if not layout.picks.keys() & {"failure", "cause", "description"} and (spread := _one_of_several(layout)):
        layout.picks["failure"] = Pick(first=spread, keep_name=True)
    if len(layout.sheet.cells) >= TELLING:
        _take_machine(layout)
        _take_number(layout)
    prose = [column for column in likely(layout, "description") if _is_about_the_work(layout, column)]
    if prose and (prose[0].is_free_text or not layout.picks.keys() & {"failure", "cause"}):
        layout.take("description", prose[0])


def likely(layout: Layout, name: str) -> list[Column]:
    """Columns to propose for a field that no header names, the likeliest first."""
    free = [column for column in layout.free if not column.is_empty and not column.is_flag]
    if name == "date":
        return sorted(
            (c for c in free if c.is_dates), key=lambda column: "planned" in meanings(column.header)
        )
    free = [column for column in free if not (column.is_dates or column.is_clock or column.is_amounts)]
    if name == "machine":
        named = [c for c in free if not meanings(c.header) & _OF_NO_MACHINE and not c.is_free_text]
        return sorted(
            (c for c in named if c.distinct > 1), key=lambda column: _unlike_a_machine(layout, column)
        )
    words = [column for column in free if not column.is_numbers and not meanings(column.header) & ELSEWHERE]
    return sorted(words, key=lambda column: -column.sample.str.len().mean())


def _unlike_a_machine(layout: Layout, column: Column) -> tuple[int, ...]:
    hints = {*_OF_A_MACHINE, "unit", "tag", "item", "id", "name"}
    return (
        column.distinct_share > 0.9,
        not _is_described(layout, column),
        not meanings(column.header) & hints,
        not column.is_ids,
        -column.distinct,
    )


def _is_described(layout: Layout, column: Column) -> bool:
    """Whether another column gives the name, model or kind of each of its values."""
    about = [
        c for c in layout.free if meanings(c.header) & {*_OF_A_MACHINE, "name", "text"} and c is not column
    ]
    return any(other.distinct > 2 and follows(other, column) for other in about)


def _take_machine(layout: Layout) -> None:
    if "machine" in layout.picks or "machine" in layout.supplied:
        return
    named = {*_OF_AN_ID, "item", "unit", "site"}
    ids = [c for c in likely(layout, "machine") if c.is_ids and meanings(c.header) <= named]
    ids = [c for c in ids if c.distinct_share < 0.8 and c.filled_share > 0.5 and _is_described(layout, c)]
    if len(ids) == 1:
        layout.take("machine", *ids)
        take_machine_name(layout)


def _take_number(layout: Layout) -> None:
    """An order's number is an id of which each value has one machine and one date."""
    machine, date = layout.column("machine"), layout.column("date")
    if layout.picks.keys() & {"work_order", "notification"} or not machine or not date:
        return
    for column in layout.free[:3]:
        is_named_so = meanings(column.header) <= _OF_AN_ID and meanings(column.header) != {UNKNOWN}
        is_key = column.is_ids and column.filled_share > 0.95 and column.distinct_share > 0.1
        is_lined = column.distinct_share < 1 or not column.is_numbers
        if (
            is_key
            and not column.is_counter
            and (is_named_so or (is_lined and meanings(column.header) <= _OF_AN_ID))
        ):
            layout.take("work_order", column if follows(machine, column) and follows(date, column) else None)


def _is_about_the_work(layout: Layout, column: Column) -> bool:
    machine = layout.column("machine")
    is_a_name = machine is not None and machine.distinct_share < 0.5 and follows(column, machine)
    return column.is_wordy and not is_a_name


def _one_of_several(layout: Layout) -> tuple[str, ...]:
    """Neighbouring columns of which each row fills one, as where each trade has a column for its faults."""
    best: list[Column] = []
    run: list[Column] = []
    for column in layout.columns.values():
        is_sparse = column in layout.free and column.filled_share <= 0.9
        run = [*run, column] if is_sparse and not (column.is_numbers or column.is_flag) else []
        best = max(best, run, key=len)
    headers = [column.header for column in best]
    is_one_each = (layout.sheet.cells[headers].count(axis=1) == 1).mean() >= 0.95
    return tuple(headers) if len(headers) >= 3 and is_one_each else ()
