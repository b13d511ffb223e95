"""What a file's types, statuses, flags and codes say of each order, and how that is reported."""

import pandas as pd

from cypher import schema
from cypher.records import is_in, looked_up, typed
from kg_ingest.names import listed
from kg_ingest.read.sheets import matches
from kg_ingest.recognise import verdicts
from kg_ingest.recognise.contents import NO, YES
from kg_ingest.recognise.counting import OTHER_STOP, counted
from kg_ingest.recognise.knowledge import VENDORS
from kg_ingest.recognise.likeness import look_routine
from kg_ingest.recognise.verdicts import (
    BY_TEXT,
    CANCELLED,
    CORRECTIVE,
    FAILURE,
    IGNORED,
    PREVENTIVE,
    UNCLEAR,
    Ruling,
)
from kg_ingest.recognise.work_words import SCHEDULED, kinds_of_codes, named_as
from kg_ingest.tables.order_lines import is_yes
from kg_ingest.tables.rows import Rows

TYPELESS = "wg_typeless_verdict"
"""From a file without types: it holds only for orders that have none in the graph either."""

BY_ITS_COLUMN = "by the column counted"
ONCE = ("once", "one time", "one-time", "one-off", "never", "does not repeat", "non-recurring", "ad hoc")
_ONE_BY_ONE = {
    PREVENTIVE: "as their {} is of routine work",
    IGNORED: "as their {} names no fault",
    FAILURE: "as their {} names a fault, though the type is unclear",
}


def read_kinds(rows: Rows) -> dict[str, pd.Series]:
    """Each row's `type` and `status`, and what its flags say."""
    fields = rows.has(type=rows.text("type"), status=rows.text("status"))
    if "is_preventive" in rows.picks:
        fields["flagged_preventive"] = is_yes(rows, "is_preventive")
        said = rows.text("is_preventive").str.lower()
        names = rows.nothing().mask(said.isin(YES), "preventive").mask(said.isin(NO), "corrective")
        fields.setdefault("type", names)
    elif "plan" in rows.picks:
        plans = rows.filled(rows.text("plan")).str.lower()
        fields["flagged_preventive"] = planned = plans.notna() & ~plans.isin([*NO, *ONCE])
        fields.setdefault("type", rows.nothing().mask(planned, "preventive"))
    if "counted" in rows.picks:
        fields["flagged_as"] = rows.text("counted")
    if "is_failure" in rows.picks:
        fields["flagged_failure"] = is_yes(rows, "is_failure")
    if cancels := _cancelling_columns(rows):
        fields["flagged_cancelled"] = pd.concat(cancels, axis=1).any(axis=1)
    if rows.layout.is_log_of_stops:
        classes = rows.text("cause_group").fillna(rows.text("stop_class"))
        if classes.count():
            fields["flagged_other_stop"] = _is_named(classes, "types", IGNORED)
    return fields


def judge(rows: Rows, orders: pd.DataFrame, codes: pd.Series, keys: pd.Series) -> pd.DataFrame:
    """With their verdicts. `codes` has each failure's name by order, and `keys` each row's order."""
    facts = typed(orders, schema.WORK_ORDER.own_properties).assign(machine=orders.get("machine"))
    facts["code"] = looked_up(facts.index.to_series(), codes)
    said = {}
    if rows.picks.keys() & {"failure", "cause"} or "flagged_other_stop" in orders:
        kinds = looked_up(facts.index.to_series(), _routine_codes(rows, codes))
        said["wg_code_kind"] = kinds.mask(_flag(orders, "other_stop"), OTHER_STOP)
    statuses = _judge_statuses(rows, facts, keys)
    cancelled = facts["status"].isin([name for name, one in statuses.items() if one.verdict == CANCELLED])
    if orders.columns.isin(["status", "flagged_cancelled"]).any():
        said["wg_cancelled"] = cancelled = cancelled | _flag(orders, "cancelled")
    facts = facts.assign(**said)
    types, verdict = _judge_types(rows, orders, facts, cancelled, keys)
    if "flagged_as" in orders:
        verdict = orders["flagged_as"].fillna(verdict)
        types = {name: Ruling(BY_TEXT, BY_ITS_COLUMN) for name in types}
    facts["counted"] = counted(facts.assign(wg_type_verdict=verdict), facts["code"].notna())
    facts["type"] = facts["type"].fillna("")

    unclear = facts["type"].isin([name for name, one in types.items() if one.verdict == UNCLEAR])
    unclear &= (verdict == UNCLEAR) & ~cancelled
    verdicts.ask_where_it_matters(facts, "type", types, unclear, rows.inquiry)
    waiting = facts["status"].isin([name for name, one in statuses.items() if one.verdict == UNCLEAR])
    verdicts.ask_where_it_matters(
        facts, "status", statuses, waiting & (facts["counted"] == FAILURE), rows.inquiry
    )
    if "date" in orders or rows.picks.keys() & {"type", "status"}:
        _report(rows, facts.assign(verdict=verdict, cancelled=cancelled), types, statuses)
    if not rows.picks.keys() & {"type", "description"} and rows.columns("failure") == (
        rows.sheet.find("code"),
    ):
        rows.report.notes.append(
            "Every code counts as a failure. Set ignore in a failures table for the others."
        )
    has_types = orders.columns.isin(["type", "flagged_failure", "flagged_as"]).any()
    return orders.assign(**said, **{"wg_type_verdict" if has_types else TYPELESS: verdict})


def _cancelling_columns(rows: Rows) -> list[pd.Series]:
    """Beside the status: a flag, a second status, or a vendor's own."""
    cancels = []
    if "is_cancelled" in rows.picks:
        said = rows.filled(rows.text("is_cancelled")).str.lower()
        cancels.append(said.isin(YES) | said.str.contains("[1-9].*[-/.].*[0-9]"))  # or the day that it was
    if "other_status" in rows.picks:
        cancels.append(_is_named(rows.text("other_status"), "statuses", CANCELLED))
    for name, values in VENDORS[rows.layout.vendor].cancelled.items() if rows.layout.vendor else ():
        if column := rows.sheet.find(name):
            rows.used.add(column)
            cancels.append(matches(rows.cells[column], values))
    return cancels


def _is_named(cells: pd.Series, section: str, group: str) -> pd.Series:
    names = cells.dropna().drop_duplicates()
    return is_in(cells, names[named_as(names, section) == group])


def _routine_codes(rows: Rows, codes: pd.Series) -> pd.Series:
    """The kind of each order's code, unless the order also has one of a failure."""
    kinds = kinds_of_codes(codes)
    if rows.columns("failure") == ("failure",):
        kinds = kinds.where(kinds == SCHEDULED)  # the user has called the others failures
    routine = kinds.dropna()
    return routine[~is_in(routine.index.to_series(), kinds.index[kinds.isna()].to_series())]


def _judge_statuses(rows: Rows, facts: pd.DataFrame, keys: pd.Series) -> dict[str, Ruling]:
    if "status" not in rows.picks:
        return {}
    spent = (facts["cost"].abs() > 0) | (facts["downtime_hours"] > 0)
    ends = [c.cells for c in rows.layout.columns.values() if c.meanings - {"date", "actual"} == {"finish"}]
    if ends and "cost" not in rows.picks:  # then by whether it was ever finished
        spent |= is_in(facts.index.to_series(), keys[rows.filled(ends[0][keys.index]).notna()])
    return verdicts.judge_statuses(facts.assign(spent=spent), rows.inquiry)


def _judge_types(
    rows: Rows, orders: pd.DataFrame, facts: pd.DataFrame, cancelled: pd.Series, keys: pd.Series
) -> tuple[dict[str, Ruling], pd.Series]:
    types = facts["type"].fillna("")
    uncoded = facts[facts["code"].isna() & ~cancelled].dropna(subset=["machine", "date"])
    recurs = verdicts.recurring(uncoded[["machine", "date", "description"]]).reindex(
        facts.index, fill_value=False
    )
    evidence = facts.assign(type=types, code_kind=facts["wg_code_kind"], recurs=recurs)
    rulings = verdicts.judge_types(evidence, rows.inquiry, has_failures="failure" in rows.picks)
    if "type" not in rows.picks and rulings.get("corrective", Ruling("", "")).verdict == CORRECTIVE:
        rulings["corrective"] = Ruling(BY_TEXT, f"by the column {rows.picks['is_preventive']}")
    verdict = looked_up(types, pd.Series({name: one.verdict for name, one in rulings.items()}, dtype="str"))
    lenient = verdict.isin([BY_TEXT, UNCLEAR])
    verdict = verdict.mask(lenient & recurs & ~recurs.all(), PREVENTIVE)
    alike = _by_likeness(rows, facts[(verdict == BY_TEXT) & ~cancelled], keys)
    verdict = alike.reindex(facts.index).fillna(verdict)
    verdict = verdict.mask(lenient & _flag(orders, "failure"), FAILURE)
    untyped = rulings.get("")
    if (
        "flagged_failure" in orders
        and "type" not in rows.picks
        and untyped
        and untyped.reason != verdicts.AS_SAID
    ):
        rulings[""] = Ruling(UNCLEAR, f"they are not marked in {rows.picks['is_failure']}", PREVENTIVE)
        verdict = verdict.mask((verdict == BY_TEXT) & (types == "") & ~_flag(orders, "failure"), UNCLEAR)
    return rulings, verdict.mask(lenient & _flag(orders, "preventive"), PREVENTIVE)


def _by_likeness(rows: Rows, facts: pd.DataFrame, keys: pd.Series) -> pd.Series:
    """A verdict on some of the orders that their text alone would decide."""
    texts = facts["description"][facts["code"].isna()].dropna()
    told = {text.lower(): verdict for text, verdict in rows.options.count.items() if verdict != BY_TEXT}
    found = looked_up(texts.str.lower(), pd.Series(told, dtype="str"))
    if len(texts) < 2 * verdicts.ENOUGH:
        return found
    lines = looked_up(texts.index.to_series(), keys.index.to_series(keys))
    # Some machines only ever get routine work, which says nothing of their first breakdown.
    own = {*rows.columns("machine"), *rows.columns("machine_name"), *rows.columns("description")[-1:]}
    others = (column for header, column in rows.layout.columns.items() if header not in own)
    may_ask = not ("type" in rows.picks or rows.options.count or rows.inquiry.earlier)
    alike = look_routine(texts.set_axis(lines), others, rows.inquiry if may_ask else None)
    if (is_alike := lines.isin(alike) & found.isna()).any():
        examples = listed(texts[is_alike].str.slice(0, 40).value_counts().index, 3)
        rows.report.notes.append(
            f"Counted as preventive, as their other cells are like those of routine work: "
            f"{is_alike.sum():,} orders, such as {examples}."
        )
    return found.mask(is_alike, PREVENTIVE)


def _flag(orders: pd.DataFrame, name: str) -> pd.Series:
    return orders.get(f"flagged_{name}", pd.Series(False, orders.index)).astype(bool)


def _report(rows: Rows, facts: pd.DataFrame, types: dict[str, Ruling], statuses: dict[str, Ruling]) -> None:
    facts = facts.assign(status=facts["status"].where(facts["cancelled"]).fillna(""))
    read = [word for word, name in (("code", "code"), ("text", "description")) if facts[name].count()]
    for (name, counts_as, status), count in facts[["type", "counted", "status"]].value_counts().items():
        ruling = types[name]
        if ruling.reason == BY_ITS_COLUMN:
            reason = ruling.reason
        elif counts_as == CANCELLED and ruling.verdict != CANCELLED:
            by_status = statuses.get(status)
            reason = f"status {status}, {by_status.reason}" if by_status else "marked so"
        elif counts_as == FAILURE and "is_failure" in rows.picks and ruling.verdict in (BY_TEXT, UNCLEAR):
            reason = f"by the column {rows.picks['is_failure']} or its text"
        elif counts_as == ruling.verdict or (counts_as == FAILURE and ruling.verdict != UNCLEAR):
            reason = ruling.reason
        else:
            despite = "despite that type, " if name and ruling.verdict != UNCLEAR else ""
            reason = despite + _ONE_BY_ONE[counts_as].format(" or ".join(read) or "row")
        shown = "corrective" if counts_as == FAILURE else counts_as
        rows.report.types.append({"type": name, "counted_as": shown, "orders": count, "reason": reason})
