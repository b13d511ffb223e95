"""Work orders, with Maximo's separate failure report."""

import hashlib

import pandas as pd

from cypher import schema
from cypher.keys import keys_of
from kg_ingest.errors import IngestError
from kg_ingest.names import listed, squashed
from kg_ingest.read.sheets import matches
from kg_ingest.tables.common import keep_sample
from kg_ingest.tables.records import Records
from kg_ingest.tables.rows import NO, YES, Rows

ALWAYS_PREVENTIVE = ("prevent*", "prévent*")
USUALLY_PREVENTIVE = (  # unless the user names the types
    *("pm", "ppm", "pdm", "predictive*", "planned", "planned maintenance", "scheduled", "routine*"),
    *("scheduled maintenance", "inspection", "insp", "calibration", "cal"),
)
CANCELLED = ("cancel*", "can", "void*", "rejected", "*dlfl*")  # CAN is Maximo's, DLFL is SAP's deletion flag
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
    orders = pd.DataFrame(
        {
            "machine": rows.text("machine", required=True),
            "date": rows.dates("date", required=True),
            "description": rows.text("description"),
            "type": _types(rows),
            "status": rows.text("status"),
            "downtime_hours": rows.numbers("downtime_hours", hours=True),
            "cost": rows.numbers("cost"),
        }
    )
    found = pd.DataFrame({name: rows.text(name) for name in FINDINGS.values()})
    if "failure" not in rows.picks and "cause" in rows.picks:
        found = found.assign(failure=found["cause"], cause=rows.nothing())
        rows.report.notes.append("There is no failure column, so the cause is what gets ranked.")
    parts = rows.text("part")
    _check_sites(rows, orders["machine"])
    ids = _ids(rows, orders, found["failure"])
    keys = keys_of(ids)
    settled = rows.settle(keys, ids, orders)
    keep_sample(rows, pd.concat([ids.rename("work_order"), orders, found], axis=1))

    records = Records.of(schema.WORK_ORDER, settled.assign(corrective=_corrective(rows, settled)), keys, ids)
    records.link(schema.HAD, keys, orders["machine"])
    records.link(schema.REPLACED, keys, parts)
    found["owner"] = keys
    if failure_report is not None:
        found = _with_report(rows, found, failure_report)
    failure = keys_of(found["failure"])
    records.link(schema.FOUND, found["owner"], found["failure"])
    records.link(schema.CAUSED_BY, found["owner"], found["cause"], failure=failure)
    records.link(schema.FIXED_BY, found["owner"], found["remedy"], failure=failure)
    return records


def _ids(rows: Rows, orders: pd.DataFrame, failures: pd.Series) -> pd.Series:
    """An order without a number gets one from its content, so that loading it again adds nothing."""
    ids = rows.text("work_order")
    if "site" in rows.picks:
        ids = (rows.text("site") + "-" + ids).fillna(ids)
    if (unnumbered := ids.isna()).any():
        dates = orders["date"].astype("int64").astype("str")
        columns = (orders["machine"], dates, failures, orders["description"])
        content = keys_of(*(column[unnumbered].fillna("") for column in columns))
        digests = content.map(lambda text: hashlib.blake2b(text.encode(), digest_size=7).hexdigest())
        occurrence = digests.groupby(digests).cumcount() + 1
        ids = ids.fillna("WO-" + digests + ("-" + occurrence.astype("str")).where(occurrence > 1, ""))
    return ids


def _check_sites(rows: Rows, machines: pd.Series) -> None:
    if "site" not in rows.picks or "machine" in rows.options.columns:
        return
    sites = keys_of(rows.text("site")).groupby(machines).nunique()
    if (sites > 1).any():
        site, machine = rows.picks["site"].columns[0], rows.picks["machine"].columns[0]
        raise IngestError(
            f"{rows.sheet.name}: an asset number is at several sites ({listed(sites.index[sites > 1])}). "
            f'Use --map "machine={site}+{machine}" if these are different machines, '
            f'or --map "machine={machine}" if they were moved.'
        )


def _types(rows: Rows) -> pd.Series:
    types = rows.text("type")
    if squashed(str(rows.picks.get("type"))) == "preventive":  # a column of yes and no
        return types.mask(matches(types, YES), "preventive").mask(matches(types, NO), "corrective")
    return types


def _corrective(rows: Rows, orders: pd.DataFrame) -> pd.Series:
    preventive = matches(orders["type"], ALWAYS_PREVENTIVE + (rows.options.preventive or USUALLY_PREVENTIVE))
    cancelled = matches(orders["status"], CANCELLED) | matches(orders["type"], ["cancel*"])
    counted_as = (
        pd.Series("corrective", orders.index).mask(preventive, "preventive").mask(cancelled, "cancelled")
    )
    counts = pd.DataFrame({"type": orders["type"].fillna(""), "counted_as": counted_as}).value_counts()
    rows.report.types = counts.rename("orders").reset_index().to_dict("records")
    return ~preventive & ~cancelled


def _with_report(rows: Rows, found: pd.DataFrame, report: pd.DataFrame) -> pd.DataFrame:
    """The report fills what the order itself leaves empty."""
    numbers, sites = keys_of(rows.text("work_order")), keys_of(rows.text("site"))
    orders = pd.DataFrame({"owner": found["owner"], "number": numbers, "at": sites}).drop_duplicates()
    pairs = report.reset_index(names="row").merge(orders.dropna(subset="number"), on="number")
    pairs = pairs[pairs["site"].isna() | pairs["at"].isna() | (pairs["site"] == pairs["at"])]
    if pairs["row"].duplicated().any() or (pairs.groupby("owner")["site"].nunique() > 1).any():
        raise IngestError(f"{rows.sheet.name}: two sites share order numbers, so both files need SITEID.")
    report.loc[pairs["row"], "matched"] = True
    for field in FINDINGS.values():
        codes = pairs.loc[pairs["field"] == field, ["owner", "code"]].drop_duplicates()
        found = found.merge(codes, on="owner", how="left")
        found[field] = found[field].fillna(found.pop("code"))
    if found["failure"].isna().all():
        found = found.assign(failure=found["cause"], cause=found["failure"])
    return found
