"""Which table a sheet holds, and what must be asked about its columns."""

from collections.abc import Callable, Iterable

import pandas as pd

from cypher.keys import keys_of
from kg_ingest.errors import IngestError
from kg_ingest.names import listed, squashed
from kg_ingest.options import Pick
from kg_ingest.read import limits
from kg_ingest.read.files import Recognise
from kg_ingest.read.sheets import Sheet
from kg_ingest.recognise.columns import Layout, bare
from kg_ingest.recognise.contents import Column, columns_of, follows
from kg_ingest.recognise.header_words import UNKNOWN, meanings
from kg_ingest.recognise.inquiry import Inquiry
from kg_ingest.recognise.knowledge import TABLES, VENDORS
from kg_ingest.recognise.orders import find_by_contents, find_by_headers, proposals
from kg_ingest.recognise.picks import as_pick
from kg_ingest.recognise.table_choice import is_numbered, likeliest

KnownOrders = Callable[[pd.Series], pd.Series]
"""Whether each of these keys is an order's."""

PROPOSALS = 3


def header_recogniser(choices: Iterable[Pick | str]) -> Recognise:
    names = [name for t in TABLES.values() for key, one in t.fields.items() for name in (key, *one.names)]
    names += [name for vendor in VENDORS.values() for chain in vendor.fields.values() for name in chain]
    names += [name for choice in choices for name in (str(choice), *as_pick(choice).columns)]
    known = set(map(squashed, names))

    def is_header(cell: str) -> bool:
        return bare(cell) in known or (bool(meanings(cell)) and UNKNOWN not in meanings(cell))

    return lambda row: sum(map(is_header, {cell.strip()[:200] for cell in row[: limits.COLUMNS]}))


def named_table(name: str) -> str | None:
    return next((table for table in TABLES if squashed(table) == squashed(name)), None)


def find_layout(sheet: Sheet, table: str | None, inquiry: Inquiry) -> Layout:
    """The layout may still lack a field or have doubts: see `ask_about`."""
    columns, options = columns_of(sheet), inquiry.options
    earlier = {name: Pick(**pick) for name, pick in inquiry.earlier.get("columns", {}).items()}
    table = table or options.table or ("work_orders" if earlier else None)

    def as_table(name: str) -> Layout:
        layout = Layout(name, sheet, columns)
        layout.take_named(options.columns)
        if name == "work_orders":
            find_by_headers(layout)
        else:
            _find_columns(layout)
        return layout

    layout = as_table(table) if table else likeliest(as_table)
    # A file named failures is as often the log as the list of its codes.
    if (
        table == "failures" != options.table
        and {"machine", "date"} <= (log := as_table("work_orders")).picks.keys()
    ):
        layout = log
    if layout.table == "work_orders":
        layout.supplied |= {"machine"} if options.machine else set()
        find_by_contents(layout)
        layout.take_earlier(earlier)
    return layout


def adds_to_orders(layout: Layout, known: KnownOrders) -> None:
    """A file without machines or dates can still say more about orders that are known."""
    numbers = layout.column("notification") or layout.column("work_order")
    if layout.table != "work_orders" or not layout.missing or not numbers:
        return
    # Orders under a header that is not known must never pass for this, or the new ones would be lost.
    is_plain = not layout.free or layout.picks.keys() >= {"machine", "date"}
    needed = 0 if is_plain or ("part" in layout.picks and "description" not in layout.picks) else 0.8
    if not known(keys_of(numbers.sample)).mean() > needed:
        return
    if "part" in layout.picks and "machine" not in layout.picks:  # its dates, texts and costs are the lines'
        kept = {"work_order", "notification", "site", "part", *layout.named}
        layout.picks = {name: pick for name, pick in layout.picks.items() if name in kept}
    if len(layout.picks) > 1:
        layout.supplied |= {"machine", "date", "failure"}


def ask_about(layout: Layout, inquiry: Inquiry) -> None:
    """Where a column is proposed, it is picked meanwhile."""
    if layout.missing[:2] == ["machine", "date"] and is_numbered(layout) and not layout.free:
        raise IngestError(
            f"{layout.sheet.name}: it only adds to orders, which are not loaded. Load them first."
        )
    if layout.table == "work_orders" and layout.is_telling and "date" not in layout.supplied:
        # Which dates fill the first one's gaps is each file's own matter.
        usual = {
            name: pick for name, pick in layout.picks.items() if name not in {"date", "time", *layout.named}
        }
        inquiry.showed["columns"] = {
            name: pick.model_dump(exclude_defaults=True) for name, pick in usual.items()
        }
    for name, headers in layout.doubts.items():
        samples = [layout.columns[header].shown() for header in headers if header in layout.columns]
        inquiry.ask(
            f"More than one column could be the {name}.", "columns", *headers, name=name, samples=samples
        )
    for need in layout.missing:
        name = need.rpartition("|")[2]
        proposed = proposals(layout, name)[:PROPOSALS] if layout.table == "work_orders" else []
        problem = f"Read as {layout.table}, it has no column for {need.replace('|', ' or ')}."
        asks_machine = name == "machine" and layout.table == "work_orders"
        inquiry.ask(
            f"{problem} Which machine is it about?" if asks_machine else problem,
            "columns",
            *(_within_sites(layout, proposed[:1]) if asks_machine else ()),
            *(column.header for column in proposed),
            name=name,
            samples=[c.shown() for c in proposed] or [f"Its columns are {listed(layout.columns, 30)}."],
            otherwise="machine" if asks_machine else None,
        )
        layout.take(name, *proposed[:1])
        layout.supplied |= {name} if asks_machine else set()


def _within_sites(layout: Layout, proposed: list[Column]) -> list[str]:
    """Node 7 of one system is not node 7 of the next."""
    sites = [c for c in layout.columns.values() if c.meanings - {"id", "name"} in ({"site"}, {"system"})]
    return [f"{site.header}+{one.header}" for site in sites[:1] for one in proposed if not follows(site, one)]


def _find_columns(layout: Layout) -> None:
    for name in TABLES[layout.table].fields:
        if name == "name" and layout.table == "failures":
            layout.take(name, layout.companion("failure", "text", "name"))
        layout.take_best(name, loosely=name == "failure")
    for name, field in TABLES[layout.table].fields.items():
        if field.helper:
            layout.doubts.pop(name, None)
    if layout.table == "failures":
        _widen_failure(layout)


def _widen_failure(layout: Layout) -> None:
    """An FMEA has no codes: a row is one cause of one way in which one component fails."""
    mode = layout.column("failure")
    if not mode or "failure" in layout.named or "mode" not in mode.meanings:
        return
    things = [c.header for c in layout.free if c.meanings - {"minor"} == {"component"}]
    causes = [c.header for c in layout.free if "cause" in c.meanings][:1]
    if things and mode.distinct_share < 1:
        layout.picks["failure"] = Pick(join=(*things[-2:], mode.header, *causes), separator=": ")
        layout.take("name", mode)
