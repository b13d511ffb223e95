"""An order's number under a header that is not known: an id of which each value has one machine and date."""

from kg_ingest.recognise.columns import Layout
from kg_ingest.recognise.contents import follows
from kg_ingest.recognise.header_words import UNKNOWN

_OF_A_NUMBER = {UNKNOWN, "id", "code", "order", "work", "downtime", "failure", "problem"}
FIRST_COLUMNS = 3


def take_unnamed_number(layout: Layout) -> None:
    machine, date = layout.column("machine"), layout.column("date")
    if layout.picks.keys() & {"work_order", "notification"} or not (machine and date and layout.is_telling):
        return
    for column in layout.free[:FIRST_COLUMNS]:
        is_key = column.is_ids and column.filled_share > 0.95 and column.distinct_share > 0.1
        may_be_a_figure = column.is_numbers and not column.meanings & {"id", "code", "order", "work"}
        if is_key and column.meanings <= _OF_A_NUMBER and not (column.is_counter or may_be_a_figure):
            layout.take("work_order", column if follows(machine, column) and follows(date, column) else None)
