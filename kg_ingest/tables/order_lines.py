"""An export's rows as orders: some rows continue another, some are no order, and some share its number."""

import hashlib

import pandas as pd

from cypher.keys import keys_of
from cypher.records import is_in, looked_up
from kg_ingest.names import listed
from kg_ingest.parse.dates import read_dates, shown_order
from kg_ingest.recognise.contents import TELLING, YES
from kg_ingest.tables.order_numbers import KEPT_APART, MANY, are_others, numbered
from kg_ingest.tables.rows import Rows

NO_MACHINE = ("-", "--", "?", "n/a", "#n/a", "none", "null", "(blank)", "(none)", "unknown", "unassigned")
ZERO_TIMES_USUAL = 10
LEAST_DITTOS = 0.1  # of the rows
SHARED_IDS = 0.1  # of the machines


def gather(rows: Rows) -> None:
    """Fill in what the further rows of an order leave empty, and leave out the rows that are no order."""
    _continue_orders(rows)
    _continue_days(rows)
    of_work = {"work_order", "notification", "type", "description", "is_preventive"}
    if "is_failure" in rows.picks and not rows.picks.keys() & of_work:  # a log of states
        rows.leave_out(~is_yes(rows, "is_failure"), "record no failure")
    if "machine" in rows.picks:
        _blank_placeholders(rows)
        rows.leave_out(rows.text("machine", whole=True).isna(), "concern no machine")
        own, *places = rows.picks["machine"].first or ("",)
        if places and (placed := int(rows.cells[own].isna().sum())):
            rows.report.notes.append(f"Rows without {own}, which count for their {places[0]}: {placed:,}.")
    if {"is_task", "parent_order"} <= rows.picks.keys():
        tasks, parents = is_yes(rows, "is_task"), keys_of(rows.text("parent_order"))
        orphans = tasks & ~is_in(parents, keys_of(rows.text("work_order")[~tasks]))
        rows.leave_out(orphans, "are tasks of orders that the file lacks")
        _fold_tasks(rows)


def order_ids(rows: Rows, orders: pd.DataFrame, failures: pd.Series) -> pd.Series:
    """An order without a number gets one from its content, so that loading it again adds nothing."""
    ids = with_site(rows, rows.text("notification").fillna(rows.text("work_order")))
    if not {"machine", "date"} <= set(orders):
        rows.reject(ids.isna(), "no work_order")
        return ids
    descriptions = orders.get("description", rows.nothing())
    facts = {"machine": keys_of(orders["machine"]), "date": orders["date"], "description": descriptions}
    numbers, ids = ids, _told_apart(ids, pd.DataFrame(facts | {"failure": failures}))
    if apart := ids[ids != numbers].nunique():
        rows.report.notes.append(f"{KEPT_APART}: {apart:,}.")
    if (unnumbered := ids.isna()).any():
        dates = orders["date"].astype("int64").astype("str")
        columns = (orders["machine"], dates, failures, descriptions)
        content = keys_of(*(column[unnumbered].fillna("") for column in columns))
        digests = content.map(lambda text: hashlib.blake2b(text.encode(), digest_size=7).hexdigest())
        occurrence = digests.groupby(digests).cumcount() + 1
        ids = ids.fillna("WO-" + digests + ("-" + occurrence.astype("str")).where(occurrence > 1, ""))
    return ids


def with_site(rows: Rows, numbers: pd.Series) -> pd.Series:
    return (rows.text("site") + "-" + numbers).fillna(numbers) if "site" in rows.picks else numbers


def total_lines(rows: Rows, keys: pd.Series, orders: pd.DataFrame) -> pd.DataFrame:
    """Where an order has a row for each part, booking or step, each row gets what holds for the whole.

    A field is the lines' own if it differs within most such orders. Else it is the order's, and repeated.
    """
    shared = keys.duplicated(keep=False) & rows.good
    if not shared.any():
        return orders
    figures = {header for name in ("cost", "downtime_hours", "date") for header in rows.columns(name)}
    cells = rows.cells[shared]
    # With nothing else to tell two rows apart, they are two versions of the order and not its lines.
    is_lined = (~cells.drop(columns=list(figures)).duplicated()).groupby(keys[shared]).transform("sum") > 1
    lines = orders[shared][is_lined & ~cells.duplicated()].groupby(keys)
    kinds = [column.meanings for column in rows.layout.columns.values()]
    are_bookings = "is_task" in rows.picks or {"cost", "type"} in kinds or {"cost", "category"} in kinds

    def varies(name: str, least: int = 1) -> bool:
        differs = lines[name].nunique() > 1 if name in orders else pd.Series([False])
        return bool(differs.sum() >= least and differs.mean() > (0.3 if "part" in rows.picks else 0.5))

    totals = {}
    if "cost" in orders and (are_bookings or varies("cost")):
        totals["cost"] = lines["cost"].sum(min_count=1).round(9)
    if varies("downtime_hours") and "part" not in rows.picks:
        totals["downtime_hours"] = lines["downtime_hours"].sum(min_count=1).round(9)
    if varies("description", least=MANY):
        totals["description"] = lines["description"].agg(
            lambda texts: "; ".join(texts.dropna().unique()) or None
        )
    if "date" in orders and (totals or "part" in rows.picks):
        totals["date"] = lines["date"].min()
    return orders.assign(
        **{name: looked_up(keys, whole).fillna(orders[name]) for name, whole in totals.items()}
    )


def check_sites(rows: Rows, machines: pd.Series) -> None:
    """Each site may have its own Pump 1. Outside Maximo, a few machines that moved are not asked about."""
    name = "site" if "site" in rows.picks else "plant"
    if name not in rows.picks or "machine" in rows.layout.named:
        return
    sites = keys_of(rows.text(name)).groupby(machines).nunique()
    if (sites > 1).mean() > (0 if name == "site" else SHARED_IDS):
        site, machine = rows.columns(name)[0], rows.columns("machine")
        rows.inquiry.ask(
            f"An asset number is at several sites ({listed(sites.index[sites > 1])}). "
            "Are these different machines, or were they moved?",
            "columns",
            f"{site}+{machine[0]}",
            "|".join(machine),
            name="machine",
        )


def is_yes(rows: Rows, name: str) -> pd.Series:
    return rows.text(name).str.lower().isin(YES)


def _continue_orders(rows: Rows) -> None:
    numbers = [*rows.columns("notification"), *rows.columns("work_order")]
    heads = [*rows.columns("site"), *rows.columns("machine"), *rows.columns("date")]
    cells = rows.cells
    if not numbers or cells[heads].notna().all(axis=None):
        return
    is_line = cells[[*numbers, *heads, *rows.columns("description")]].isna().all(axis=1)
    is_line &= cells[[*rows.columns("part"), *rows.columns("failure")]].notna().any(axis=1) & rows.good
    above = pd.Series(cells.index, cells.index).mask(is_line).ffill().fillna(cells.index[0]).astype(int)
    number = cells[numbers[0]][above].set_axis(cells.index)
    for column in [*numbers, *rows.columns("site")]:
        cells[column] = cells[column][above].set_axis(cells.index)
    if (shared := number.duplicated(keep=False) & number.notna()).any():
        for name in ("machine", "date"):
            own = list(rows.columns(name))
            bare = shared & cells[own].isna().all(axis=1)
            cells.loc[bare, own] = cells[own].groupby(number).ffill()[bare]


def _continue_days(rows: Rows) -> None:
    """A logbook names each day once, in its first row."""
    if len(columns := rows.columns("date")) != 1 or rows.picks.keys() & {"work_order", "notification"}:
        return
    cells = rows.cells[columns[0]]
    days = cells.dropna()
    if TELLING <= len(days) < (1 - LEAST_DITTOS) * len(cells) and days.is_unique:
        dates = read_dates(days, pd.Series(False, days.index), shown_order(days) or "day-first", zone="UTC")
        if dates.is_monotonic_increasing and dates.equals(dates.dt.normalize()):
            rows.cells[columns[0]] = cells.ffill()
            rows.report.notes.append(f"Rows that take the day above them: {len(cells) - len(days):,}.")


def _blank_placeholders(rows: Rows) -> None:
    """An id of 0 is a machine like any other, unless it has far more orders than they do."""
    for column in rows.picks["machine"].first:
        counts = rows.sheet.cells[column].value_counts()
        ids = pd.Series(counts.index, counts.index, dtype="str")
        zeros = ids.str.fullmatch("0+")
        if (zeros & (counts > ZERO_TIMES_USUAL * counts.median())).any():
            rows.inquiry.showed["zero_is_no_machine"] = True
        crowded = zeros & ("zero_is_no_machine" in {**rows.inquiry.earlier, **rows.inquiry.showed})
        if len(none := ids[ids.str.lower().isin(NO_MACHINE) | crowded]):
            rows.cells[column] = rows.cells[column].mask(is_in(rows.cells[column], none))


def _fold_tasks(rows: Rows) -> None:
    """A task is a step of its parent: only what it used and cost is its own."""
    tasks = is_yes(rows, "is_task")
    sites = rows.text("site").fillna("")
    parents = pd.Series(rows.cells.index[~tasks], keys_of(sites, rows.text("work_order"))[~tasks])
    theirs = looked_up(keys_of(sites, rows.text("parent_order"))[tasks], parents).dropna().astype(int)
    own = {*rows.columns("cost"), *rows.columns("part"), *rows.columns("is_task")}
    shared = list(rows.used - own)
    rows.cells["wrenchgraph task"] = rows.text("work_order")  # so that two alike stay two lines
    rows.used.add("wrenchgraph task")
    rows.cells.loc[theirs.index, shared] = rows.cells.loc[theirs, shared].set_axis(theirs.index)


def _told_apart(ids: pd.Series, facts: pd.DataFrame) -> pd.Series:
    """Where the numbers start again within the file, the later orders get `~2` and so on."""
    if ids.is_unique:
        return ids
    keys = keys_of(ids)
    left = facts[keys.duplicated(keep=False) & keys.notna()].dropna(subset=["machine", "date"])
    left, turn = left.sort_values("date", kind="stable"), 1
    while len(left):
        first = pd.Series(left.index, left.index).groupby(keys).transform("first")
        later = left[first != first.index]
        left, turn = later[are_others(later, facts.loc[first[later.index]].set_axis(later.index))], turn + 1
        ids = ids.mask(ids.index.isin(left.index), numbered(ids, turn))
    return ids
