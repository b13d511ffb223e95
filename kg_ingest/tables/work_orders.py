"""Work orders, with Maximo's separate failure report."""

import pandas as pd

from cypher import schema
from cypher.keys import keys_of
from cypher.records import Records
from kg_ingest.errors import IngestError, NoRecordsError
from kg_ingest.names import snake_case
from kg_ingest.tables import corrections, order_lines
from kg_ingest.tables.common import add_links, keep_sample, listed_values, records_of
from kg_ingest.tables.downtime import read_downtime
from kg_ingest.tables.order_kinds import TYPELESS, judge, read_kinds
from kg_ingest.tables.rows import Rows

FINDINGS = {"problem": "failure", "cause": "cause", "remedy": "remedy"}


def read_failure_report(rows: Rows) -> pd.DataFrame:
    """Each row's order `number` and `site`, and the `field` of that order that its `code` fills."""
    kind = rows.text("type", required=True)
    field = kind.str.lower().map(FINDINGS)
    rows.reject_unread("type", kind, field.isna(), "is not PROBLEM, CAUSE or REMEDY")
    number, code = rows.text("work_order", required=True), rows.text("code", required=True)
    report = pd.DataFrame({"number": keys_of(number), "site": keys_of(rows.text("site")), "field": field})
    return report.assign(code=code)[rows.good]


def read_work_orders(rows: Rows, failure_report: pd.DataFrame | None) -> Records:
    order_lines.gather(rows)
    if rows.cells.empty:
        # Many such rows mean that a column has gone wrong.
        raise (IngestError if rows.layout.is_telling else NoRecordsError)(
            f"{rows.sheet.name}: no row is an order, since all {' or '.join(rows.report.left_out)}."
        )
    orders, found, parts = _fields(rows), _findings(rows), rows.text("part")
    ranked = found.get("failure", found.get("cause", rows.nothing()))
    ids = order_lines.order_ids(rows, orders, ranked)
    found["owner"] = keys = keys_of(ids)
    orders = order_lines.total_lines(rows, keys, orders)
    settled = rows.settle(keys, ids, orders)
    shown = [ids.rename("work_order"), orders.filter(regex="^(?!flagged|wg_)"), found.drop(columns="owner")]
    keep_sample(rows, pd.concat(shown, axis=1))

    codes = (_failure_names(rows).fillna(ranked)).set_axis(keys)[rows.good.to_numpy()].dropna()
    settled = judge(rows, settled, codes, keys)
    _note_ids(rows, len(settled))
    records = records_of(schema.WORK_ORDER, settled, keys, ids)
    if TYPELESS in settled:
        records.rows[TYPELESS] = settled[TYPELESS].array
    if "machine" in orders:
        add_links(records, schema.HAD, keys, orders["machine"], name=rows.text("machine_name"))
    if "part" in rows.picks:
        add_links(records, schema.REPLACED, keys, _values(rows, parts))
    found["name"] = _failure_names(rows)
    _link_findings(
        rows, records, found if failure_report is None else _with_report(rows, found, failure_report)
    )
    return records


def _note_ids(rows: Rows, orders: int) -> None:
    notes = rows.report.notes
    if orders < rows.good.sum():
        notes.append(f"Rows that share a number are one order: {rows.good.sum():,} rows make {orders:,}.")
    if {"notification", "work_order"} <= rows.picks.keys():
        notes.append(f"An order goes by its {rows.picks['notification']}, where it has one.")
    if "site" in rows.picks:
        notes.append(f"An order's id starts with its {rows.picks['site']}.")


def _fields(rows: Rows) -> pd.DataFrame:
    """Those that an order has one of, as far as the file has them."""
    fields = {}
    if "machine" in rows.picks:
        fields["machine"] = rows.text("machine", required=True)
        order_lines.check_sites(rows, fields["machine"])
    elif "date" not in rows.layout.supplied:  # a stand-in while it is being asked for
        fields["machine"] = rows.nothing().fillna(rows.options.machine or "?")
    if "date" in rows.picks:
        fields["date"] = rows.dates("date", required=True) + _time_of_day(rows)
    fields |= rows.has(description=rows.text("description"), cost=_cost(rows)) | read_kinds(rows)
    if (hours := read_downtime(rows, fields.get("date"))) is not None:
        fields["downtime_hours"] = hours
    if {"notification", "work_order"} <= rows.picks.keys():
        numbers = order_lines.with_site(rows, rows.text("work_order"))
        fields["wg_alias"] = keys_of(numbers).where(rows.text("notification").notna())
    return pd.DataFrame(fields, index=rows.cells.index)


def _cost(rows: Rows) -> pd.Series:
    costs = {column: rows.column_numbers(column) for column in rows.columns("cost")}
    for column in costs:
        if snake_case(column).endswith(("_cents", "_centavos", "_centimes")):
            costs[column] /= 100
    return rows.summed("cost", costs)


def _time_of_day(rows: Rows) -> pd.Series | pd.Timedelta:
    """It belongs to the first of the date's columns."""
    if "time" not in rows.picks:
        return pd.Timedelta(0, "us")
    clock = rows.text("time").where(rows.cells[rows.columns("date")[0]].notna())
    return rows.times_of_day(clock).fillna(pd.Timedelta(0, "us"))


def _findings(rows: Rows) -> pd.DataFrame:
    """A code is unique only within its group."""
    found = rows.has(**{name: rows.text(name) for name in FINDINGS.values()})
    for name in found.keys() & {"failure", "cause"}:
        found[name] = (rows.text(f"{name}_group") + "-" + found[name]).fillna(found[name])
    if corrections.are_in(rows):
        found["failure"] = corrections.corrected(rows, found["failure"])
    if "is_failure" in rows.picks and not rows.picks.keys() & {"failure", "cause", "description"}:
        found["failure"] = rows.nothing().mask(order_lines.is_yes(rows, "is_failure"), "Failure")
    return pd.DataFrame(found, index=rows.cells.index)


def _failure_names(rows: Rows) -> pd.Series:
    """`Minor leak` says little without the `Condenser tube leak` above it."""
    names, families = rows.text("failure_name"), rows.text("failure_family")
    return (families.mask(families == names) + ": " + names).fillna(names)


def _link_findings(rows: Rows, records: Records, found: pd.DataFrame) -> None:
    owners, about = found["owner"], {}
    if "failure" in found:
        add_links(records, schema.FOUND, owners, _values(rows, found["failure"]), name=found["name"])
        records.rows["wg_code_source"], about = "failure", {"failure": keys_of(found["failure"])}
        if corrections.are_in(rows):
            corrections.confirm(records)
    elif "cause" in found:
        add_links(records, schema.FOUND, owners, found["cause"])
        records.rows["wg_code_source"], about = "cause", {"failure": keys_of(found["cause"])}
        rows.report.notes.append("There is no failure column, so the cause is what gets ranked.")
    if "counted" in rows.picks:  # which of its failures a remedy belongs to stays as it is stored
        about = {}
    for link, name in ((schema.CAUSED_BY, "cause"), (schema.FIXED_BY, "remedy")):
        if name in found:
            add_links(records, link, owners, _values(rows, found[name]), **about)


def _values(rows: Rows, cells: pd.Series) -> pd.Series:
    """`export orders` has one row an order, and so lists them. Elsewhere a semicolon is part of the text."""
    return listed_values(cells) if "counted" in rows.picks else cells


def _with_report(rows: Rows, found: pd.DataFrame, report: pd.DataFrame) -> pd.DataFrame:
    """The report fills what the order itself leaves empty."""
    numbers, sites = keys_of(rows.text("work_order")), keys_of(rows.text("site"))
    orders = pd.DataFrame({"owner": found["owner"], "number": numbers, "at": sites}).drop_duplicates()
    pairs = report.reset_index(names="row").merge(orders.dropna(subset="number"), on="number")
    pairs = pairs[pairs["site"].isna() | pairs["at"].isna() | (pairs["site"] == pairs["at"])]
    if pairs["row"].duplicated().any() or (pairs.groupby("owner")["site"].nunique() > 1).any():
        raise IngestError(f"{rows.sheet.name}: two sites share order numbers, so both files need SITEID.")
    report.loc[pairs["row"], "matched"] = True
    for field in pairs["field"].unique():
        codes = pairs.loc[pairs["field"] == field, ["owner", "code"]].drop_duplicates()
        found = found.merge(codes, on="owner", how="left")
        reported = found.pop("code")
        found[field] = found.get(field, reported).fillna(reported)
    if "cause" in found and "failure" in found and found["failure"].isna().all():
        return found.drop(columns="failure")
    return found
