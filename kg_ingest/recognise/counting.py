"""What one order counts as, from what its type, status, code and text each say."""

import pandas as pd

from kg_ingest.recognise.verdicts import BY_TEXT, CANCELLED, CORRECTIVE, FAILURE, IGNORED, PREVENTIVE, UNCLEAR
from kg_ingest.recognise.work_words import CHORE, FAULT, NO_FAILURE, SCHEDULED, kinds_of_work, routine_kinds


def counted(orders: pd.DataFrame, coded: pd.Series) -> pd.Series:
    """`orders` has the graph's properties of a work order."""
    verdict, code = orders["wg_type_verdict"].fillna(BY_TEXT), orders["wg_code_kind"]
    lenient = verdict.isin([BY_TEXT, UNCLEAR])
    looked_at = lenient | (verdict == CORRECTIVE)
    text = routine_kinds(orders["description"].where(looked_at & (~coded | code.notna())))
    may_name_one = looked_at & (code.notna() | (verdict == UNCLEAR))
    names_fault = (kinds_of_work(orders["description"][may_name_one]) == FAULT).reindex(
        orders.index, fill_value=False
    )
    # As a failure code, Lubrication or Calibration is as likely a kind of failure: the text must agree.
    by_code = ((code == SCHEDULED) & ~names_fault) | (lenient & (code == CHORE) & text.notna())
    by_text = ~coded & ((text == SCHEDULED) | (lenient & (text == CHORE)))
    no_failure = (lenient & (code == NO_FAILURE) & ~names_fault) | (
        (verdict == UNCLEAR) & ~coded & ~names_fault
    )
    counts = verdict.mask(looked_at, FAILURE).mask(no_failure, IGNORED)
    counts = counts.mask(looked_at & (by_code | by_text), PREVENTIVE)
    return counts.mask(orders["wg_cancelled"].fillna(False).astype(bool), CANCELLED)
