"""What one order counts as, from what its type, status, code and text each say."""

import pandas as pd

from kg_ingest.recognise.verdicts import BY_TEXT, CANCELLED, CORRECTIVE, FAILURE, IGNORED, PREVENTIVE, UNCLEAR
from kg_ingest.recognise.work_words import CHORE, FAULT, NO_FAILURE, SCHEDULED, kinds_of_work, routine_kinds

OTHER_STOP = "other_stop"
"""The kind of a code whose whole class, such as Material or Staffing, is no matter for maintenance."""


def counted(orders: pd.DataFrame, coded: pd.Series) -> pd.Series:
    """`orders` has the graph's properties of a work order."""
    verdict, code = orders["wg_type_verdict"].fillna(BY_TEXT), orders["wg_code_kind"]
    unclear = verdict == UNCLEAR
    lenient = unclear | (verdict == BY_TEXT)
    looked_at = lenient | (verdict == CORRECTIVE)
    text = routine_kinds(orders["description"].where(looked_at & (~coded | code.notna())))
    in_doubt = orders["description"][looked_at & (code.notna() | unclear)]
    faultless = (kinds_of_work(in_doubt) != FAULT).reindex(orders.index, fill_value=True)

    routine = ~coded & ((text == SCHEDULED) | (lenient & (text == CHORE)))
    routine |= (code == SCHEDULED) & faultless
    # As a failure code, Lubrication or Calibration is as likely a kind of failure: the text must agree.
    routine |= lenient & (code == CHORE) & text.notna()
    no_failure = code == OTHER_STOP
    no_failure |= faultless & ((lenient & (code == NO_FAILURE)) | (unclear & ~coded))

    by_itself = (
        pd.Series(FAILURE, orders.index, dtype="str").mask(no_failure, IGNORED).mask(routine, PREVENTIVE)
    )
    return verdict.mask(looked_at, by_itself).mask(orders["wg_cancelled"].fillna(False), CANCELLED)
