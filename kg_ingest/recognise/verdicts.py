"""Which orders are failures. Each type is judged by its name, else by its orders' text and rhythm."""

from dataclasses import dataclass

import pandas as pd

from kg_ingest.read.sheets import matches
from kg_ingest.recognise.catch_all import is_catch_all
from kg_ingest.recognise.inquiry import Inquiry
from kg_ingest.recognise.work_words import (
    FAULT,
    REPAIR,
    ROUTINE,
    kinds_of_work,
    named_as,
    speaks_of,
)

# What a type says of its orders. Those of the last three are looked at one by one, in `counted`.
FAILURE, PREVENTIVE, CANCELLED, IGNORED = "failure", "preventive", "cancelled", "ignored"
CORRECTIVE = "corrective"  # a failure, unless it is plainly on a schedule
BY_TEXT = "by-text"  # a failure, unless it is routine work
UNCLEAR = "unclear"  # a failure only if it names one

AS_BEFORE = "as in earlier files of this kind"
AS_SAID = "as you said"
NO_TYPE = "(none)"  # what the user calls an empty cell

SAMPLE = 300  # orders of each type
ENOUGH = 30  # orders, for a file to overrule what an earlier one showed
LEAST_ORDERS = 8  # for their silence about faults to mean something
MOVES_MUCH = 0.05  # of the failures
MOST_QUESTIONS = 12
LEAST_REPEATS, LEAST_DAYS, MOST_UNEVEN = 5, 6, 0.25


@dataclass(frozen=True)
class Ruling:
    verdict: str
    reason: str
    proposal: str | None = None


def judge_types(orders: pd.DataFrame, inquiry: Inquiry, has_failures: bool) -> dict[str, Ruling]:
    """`orders` has `type` ("" for none), `description`, `code`, `code_kind` and `recurs`.

    `has_failures` is whether the codes are those of a failure column, and not mere reasons.
    """
    counts = orders["type"].value_counts()
    names = pd.Series(counts.index, dtype="str")
    said, named = said_of(names, inquiry), named_as(names, "types")
    is_open = said.isna() & ~named.isin([FAILURE, PREVENTIVE, CANCELLED, IGNORED]) & (names != "")
    shares = _shares(orders, has_failures) if is_open.any() else pd.DataFrame()
    earlier, rulings = inquiry.earlier.get("types", {}), {}
    for name, verdict, by_name, is_judged in zip(names, said, named, is_open, strict=True):
        if pd.notna(verdict):
            rulings[name] = Ruling(verdict, AS_SAID)
        elif not name:
            rulings[name] = Ruling(BY_TEXT, "by each order's text")
        elif not is_judged:
            rulings[name] = Ruling(CORRECTIVE if by_name == FAILURE else by_name, "by its name")
        elif by_name == "usually_preventive":
            rulings[name] = _unless_belied(shares.loc[name], counts[name])
        else:
            ruling = _by_evidence(shares.loc[name], shares["fault"].max(), usually_failure=pd.notna(by_name))
            if name in earlier and (counts[name] < ENOUGH or ruling.verdict == UNCLEAR):
                ruling = Ruling(earlier[name], AS_BEFORE)
            elif counts[name] >= ENOUGH and ruling.verdict != UNCLEAR:
                inquiry.showed.setdefault("types", {})[name] = ruling.verdict
            rulings[name] = ruling
    return rulings


def judge_statuses(orders: pd.DataFrame, inquiry: Inquiry) -> dict[str, Ruling]:
    """The statuses that cancel an order, or may. `orders` has `status`, `description`, `date` and `spent`."""
    names = pd.Series(orders["status"].dropna().unique(), dtype="str")
    said, named = said_of(names, inquiry, wildcard=False), named_as(names, "statuses")
    rulings = {name: Ruling(CANCELLED, "by its name") for name in names[(named == CANCELLED) & said.isna()]}
    rulings |= {name: Ruling(CANCELLED, AS_SAID) for name in names[said == CANCELLED]}
    unknown = orders[orders["status"].isin(names[named.isna() & said.isna()])]
    earlier = inquiry.earlier.get("statuses", {})
    for status, its in unknown.groupby("status") if len(names) <= 5 * MOST_QUESTIONS else ():
        others = orders["spent"][orders["status"] != status]
        age = (orders["date"] > its["date"].median()).mean()  # the newest orders are only waiting
        is_idle = len(its) >= LEAST_REPEATS and not its["spent"].any() and others.mean() >= 0.8
        if status in earlier:
            rulings[status] = Ruling(CANCELLED, AS_BEFORE)
        elif (share := speaks_of(its["description"].head(SAMPLE), "withdrawn").mean()) >= 0.5:
            rulings[status] = Ruling(CANCELLED, f"{share:.0%} of its texts withdraw the order")
        elif is_idle and age >= 0.3:
            rulings[status] = Ruling(CANCELLED, "its orders are of any age, and none was worked on")
            inquiry.showed.setdefault("statuses", {})[status] = CANCELLED
        elif is_idle and age >= 0.15:
            rulings[status] = Ruling(UNCLEAR, "none of them was worked on", CANCELLED)
    return rulings


def ask_where_it_matters(
    orders: pd.DataFrame, column: str, rulings: dict[str, Ruling], doubtful: pd.Series, inquiry: Inquiry
) -> None:
    """`doubtful` marks the orders whose count hangs on an unclear ruling."""
    if doubtful.sum() <= MOVES_MUCH * (orders["counted"] == FAILURE).sum():
        return
    counts = orders[column][doubtful].value_counts()
    for name in counts.index[counts >= 0.02 * counts.sum()][:MOST_QUESTIONS] if len(counts) else ():
        ruling, its = rulings[name], orders[doubtful & (orders[column] == name)]
        choices = (FAILURE, PREVENTIVE, BY_TEXT, IGNORED) if column == "type" else (CANCELLED, BY_TEXT)
        name = name or NO_TYPE
        texts = its["description"].fillna(its["code"]).dropna().value_counts().head(3)
        inquiry.ask(
            f"What are the {len(its):,} orders of {column} {name}? It is unclear, as {ruling.reason}.",
            "count",
            *sorted(choices, key=lambda choice: choice != ruling.proposal),
            name=name,
            samples=[f"{text[:70]} ({count:,})" for text, count in texts.items()],
        )


def said_of(names: pd.Series, inquiry: Inquiry, wildcard: bool = True) -> pd.Series:
    """The user's verdict on each. A name spelled out comes before a pattern."""
    said = pd.Series(None, names.index, dtype="str")
    for pattern, verdict in sorted(inquiry.options.count.items(), key=lambda entry: "*" in entry[0]):
        if wildcard or verdict == CANCELLED or "*" not in pattern:
            said = said.mask(said.isna() & matches(names.replace("", NO_TYPE), [pattern]), verdict)
    return said


def recurring(orders: pd.DataFrame) -> pd.Series:
    """Whether the same text comes back on the same machine at even intervals, as no failure does."""
    same = ["machine", "description"]
    found = pd.Series(False, index=orders.index)
    rows = orders[orders["description"].duplicated(keep=False) & orders["description"].notna()]
    if len(rows) < LEAST_REPEATS:
        return found
    group = rows.groupby(same).ngroup()
    rows = rows.assign(group=group)[group.map(group.value_counts()) >= LEAST_REPEATS].sort_values("date")
    gaps = rows.groupby("group")["date"].diff().dt.days
    usual = gaps.groupby(rows["group"]).transform("median")
    even = ((gaps - usual).abs() <= MOST_UNEVEN * usual)[gaps.notna()].groupby(rows["group"]).mean()
    steady = rows[(usual >= LEAST_DAYS) & (rows["group"].map(even) >= 0.8)]
    found[steady.index] = kinds_of_work(steady["description"]) != FAULT
    return found


def _shares(orders: pd.DataFrame, has_failures: bool) -> pd.DataFrame:
    """For each type, the shares of its orders that show each sign."""
    some = orders.sample(frac=1, random_state=0).groupby("type").head(SAMPLE)
    # A reason that every stop has says nothing, nor does an Other that the form demands: the words do.
    is_stock = is_catch_all(some["code"]) & some["description"].notna()
    is_telling = (has_failures & ~is_stock) | (orders["code"].count() < 0.9 * len(orders))
    work = kinds_of_work(some["description"])
    coded = some["code"].notna() & (is_telling | (kinds_of_work(some["code"]) == FAULT))
    written = work.isin(ROUTINE) | (some["code_kind"].isin(ROUTINE) & (work != FAULT))
    routine = written | some["recurs"]
    other = some["code_kind"].notna() & ~some["code_kind"].isin(ROUTINE) & ~routine
    signs = {
        "written": written,
        "routine": routine,
        "other": other,
        "worded": work == FAULT,
        "fault": ~routine & ~other & ((work == FAULT) | coded),
        "repair": ~routine & ~other & (work == REPAIR) & ~coded,
        "project": speaks_of(some["description"], "project"),
        "silent": some["description"].isna(),
    }
    return pd.DataFrame(signs).groupby(some["type"]).mean().assign(orders=some["type"].value_counts())


def _unless_belied(shares: pd.Series, orders: int) -> Ruling:
    if orders >= ENOUGH and shares["worded"] >= 0.5 and shares["routine"] <= 0.05:
        return Ruling(UNCLEAR, "its name is of routine work and its texts are of faults", FAILURE)
    return Ruling(PREVENTIVE, "by its name")


def _by_evidence(shares: pd.Series, most_faults: float, usually_failure: bool) -> Ruling:
    """`most_faults` is the highest share of any type: where it is high, this file's words are understood."""
    routine, fault, broken = shares["routine"], shares["fault"], shares["fault"] + shares["repair"]
    how = "read as routine work" if shares["written"] >= routine / 2 else "recur at even intervals"
    if (routine >= 0.5 and fault <= 0.15) or (routine >= 0.25 and fault <= 0.05):
        return Ruling(PREVENTIVE, f"{routine:.0%} of its orders {how}")
    if shares["other"] >= 0.5:
        return Ruling(IGNORED, f"{shares['other']:.0%} of its stops are no matter for maintenance")
    if (fault >= 0.25 and broken >= 0.5 and routine <= 0.2) or (fault >= 0.35 and routine <= 0.1):
        return Ruling(BY_TEXT, f"{broken:.0%} of its orders name a fault or a repair")
    if routine + broken >= 0.8 and min(routine, fault) >= 0.15:
        return Ruling(BY_TEXT, f"by each order's text, as {routine:.0%} {how} and {broken:.0%} are repairs")
    if usually_failure and routine <= 0.2:
        return Ruling(BY_TEXT, "SAP's type for repairs")
    is_told = shares["orders"] >= LEAST_ORDERS and shares["silent"] < 0.5 and most_faults >= 0.5
    if is_told and fault <= 0.05 and (broken <= 0.3 or shares["project"] >= 0.4):
        return Ruling(IGNORED, f"unlike this file's repairs, {fault:.0%} of its orders name a fault")
    proposal = (
        FAILURE if broken >= max(routine, most_faults / 2) else PREVENTIVE if routine >= 0.1 else IGNORED
    )
    reason = f"{fault:.0%} of them name a fault and {routine:.0%} {how}"
    return Ruling(UNCLEAR, reason, proposal if most_faults >= 0.5 or routine else FAILURE)
