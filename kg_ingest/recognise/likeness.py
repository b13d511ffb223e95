"""Orders whose words are not known, in a log that mixes faults with routine work.

They are judged by their other cells: routine work has no downtime in one log, a low priority in the next, and
the planner's name in a third. Where no column tells, the user is asked about the commonest texts.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from kg_ingest.recognise.contents import FEW_VALUES, Column
from kg_ingest.recognise.inquiry import Inquiry
from kg_ingest.recognise.verdicts import FAILURE, IGNORED, LEAST_REPEATS, MOST_QUESTIONS, PREVENTIVE
from kg_ingest.recognise.work_words import FAULT, REPAIR, ROUTINE, kinds_of_work

SAMPLE = 2_000
LEAST_ORDERS = 15  # of each kind
LEAST_ROUTINE = 0.05  # a share; with less, the log is one of breakdowns
LEAST_TELLING = 0.3  # how far a column's values among faults and among routine work must differ
ODDS = 5
MOST_REPEATS = 9  # orders of one wording that count as evidence, since they are not independent
WORTH_ASKING = 0.1  # of the failures


def look_routine(texts: pd.Series, others: Iterable[Column], inquiry: Inquiry | None) -> pd.Index:
    """`texts` are numbered as the rows of the `others`. All orders of one wording are judged together."""
    kinds = kinds_of_work(texts.iloc[:: max(1, len(texts) // SAMPLE)])
    faults, routine = kinds.index[kinds == FAULT], kinds.index[kinds.isin(ROUTINE)]
    if min(len(faults), len(routine)) < LEAST_ORDERS or len(routine) < LEAST_ROUTINE * len(kinds):
        return texts.index[:0]
    weights = (_weight(_trait(column)[texts.index], faults, routine) for column in others)
    if not (telling := [weight for weight in weights if weight is not None]):
        if inquiry:
            _ask_about_commonest(texts, 1 - len(routine) / len(kinds), inquiry)
        return texts.index[:0]
    # Columns repeat one another, so they count for less than their sum.
    evidence = (sum(telling) / np.sqrt(len(telling))).groupby(_wordings(texts))
    odds = evidence.transform("mean") * np.sqrt(evidence.transform("size").clip(upper=MOST_REPEATS))
    suspects = texts[odds > np.log(ODDS)]
    return suspects.index[kinds_of_work(suspects).fillna(REPAIR) == REPAIR]


def _trait(column: Column) -> pd.Series:
    """A few values: its own, else whether it holds more than nought."""
    if column.distinct > min(FEW_VALUES, column.cells.count() / 3) or column.is_amounts or column.is_clock:
        return column.cells.str.contains(r"[1-9\pL]")
    return column.cells.fillna("")


def _weight(values: pd.Series, faults: pd.Index, routine: pd.Index) -> pd.Series | None:
    """The logarithm of how much likelier each order's value is in routine work, if the column tells."""
    counts = pd.DataFrame({"fault": values[faults].value_counts(), "routine": values[routine].value_counts()})
    shares = (counts.fillna(0) + 1) / (counts.sum() + len(counts))
    by_chance = np.sqrt(len(counts) / counts.sum().min()) / 2
    if (shares["routine"] - shares["fault"]).abs().sum() / 2 < max(LEAST_TELLING, by_chance):
        return None
    return values.map(np.log(shares["routine"] / shares["fault"])).astype("float64").fillna(0)


def _wordings(texts: pd.Series) -> pd.Series:
    return texts.str.lower().str.replace(r"[^\pL]+", " ", regex=True).str.strip()


def _ask_about_commonest(texts: pd.Series, failing: float, inquiry: Inquiry) -> None:
    counts = texts.str.lower().value_counts()
    counts = counts[counts >= LEAST_REPEATS]
    counts = counts[kinds_of_work(counts.index.to_series()).isna()].head(MOST_QUESTIONS)
    if counts.sum() > WORTH_ASKING * failing * len(texts):
        for text, count in counts.items():
            problem = f"What are the {count:,} orders that read '{text[:70]}'? No column or word tells."
            inquiry.ask(problem, "count", FAILURE, PREVENTIVE, IGNORED, name=text)
