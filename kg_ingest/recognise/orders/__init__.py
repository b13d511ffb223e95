"""The columns of a file of work orders, of which no two systems write the same."""

from kg_ingest.names import squashed
from kg_ingest.options import Pick
from kg_ingest.recognise.columns import Layout
from kg_ingest.recognise.contents import Column
from kg_ingest.recognise.knowledge import VENDORS
from kg_ingest.recognise.orders import amounts, dates, findings, kinds, machines, numbers, stops

VERDICTS = ("failure", "preventive", "cancelled", "ignored")  # as `export orders` writes them
_PLAIN_HELPERS = ("is_failure", "is_preventive", "is_cancelled", "place", "plant", "plan", "end")


def find_by_headers(layout: Layout) -> None:
    _take_vendors(layout)
    for name in (*_PLAIN_HELPERS, "notification", "work_order"):
        layout.take_best(name)
    verdicts = [c for c in layout.free if c.header == "counted" and c.sample.isin(VERDICTS).all()]
    layout.take("counted", *verdicts)
    if "is_failure" in layout.picks:
        layout.supplied.add("failure")
    for name in ("failure", "cause", "remedy", "part"):  # before anything is taken for its cells
        layout.take(name, *(column for column in layout.free if column.header.lower() == name))
    machines.take_machine(layout)
    dates.take_date(layout)
    kinds.take_kinds(layout)
    findings.take_findings(layout)
    amounts.take_downtime(layout)
    amounts.take_cost(layout)
    if layout.is_log_of_stops:
        layout.take("stop_class", *[column for _, column in layout.candidates("stop_class")][:1])
    # Two columns for one of these differ too little to stop a load.
    for name in (*_PLAIN_HELPERS, "remedy", "cause_group", "part"):
        layout.doubts.pop(name, None)


def find_by_contents(layout: Layout) -> None:
    """For a file that is known to hold work orders: what its headers left open."""
    dates.take_unnamed_date(layout)
    findings.take_spread_failure(layout)
    machines.take_unnamed_machine(layout)
    numbers.take_unnamed_number(layout)
    findings.take_unnamed_description(layout)
    kinds.take_unnamed_type(layout)
    stops.take_stop(layout)


def proposals(layout: Layout, name: str) -> list[Column]:
    """For a required field that was not found, the likeliest first."""
    return {"date": dates.likely, "machine": machines.likely, "description": findings.likely}[name](layout)


def _take_vendors(layout: Layout) -> None:
    present = {squashed(header): column for header, column in reversed(list(layout.columns.items()))}
    for name, vendor in VENDORS.items():
        marks = {mark for mark in vendor.marks if squashed(mark) in present}
        if len(marks) > 1 and marks & set(vendor.one_of or marks):
            layout.vendor = name
            flags = [
                header
                for header in map(squashed, vendor.flags)
                if header in present and present[header].is_flag
            ]
            layout.barred |= {
                present[h].header for h in (*map(squashed, vendor.misleading), *flags) if h in present
            }
            for field, headers in vendor.fields.items():
                columns = [c for h in map(squashed, headers) if (c := present.get(h)) in layout.free]
                if field in vendor.sums and columns:
                    layout.picks.setdefault(field, Pick(join=tuple(column.header for column in columns)))
                layout.take(field, *columns)
            return
