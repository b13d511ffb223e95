"""Which of a table's first rows is its header."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median_low

from kg_ingest.read import limits

HEADER_WITHIN = 50  # rows

Recognise = Callable[[Sequence[str]], int]  # how many cells of a row look like the header of a field

_DATE = re.compile(r"\d{1,4}([-/.])(\d\d?|[^\W\d]{3})\1\d{2,4}|\d:\d\d")
_NUMBER = re.compile(r"[-+$€£]?\d[\d., ]*%?")


@dataclass(frozen=True)
class Header:
    place: int
    lead: int  # by how many known headers it stands out from the rows under it; 0 where that may be chance
    is_text: bool  # it holds no date and no number
    is_full: bool  # it reaches across the table


def find_header(rows: Sequence[Sequence[str]], recognise: Recognise) -> Header:
    """The row that stands out by its known headers, or else the first of text alone that spans the table."""
    head = [[cell.strip()[:200] for cell in row[: limits.COLUMNS]] for row in rows[:HEADER_WITHIN]]
    filled = [[column for column, cell in enumerate(row) if cell] for row in head]
    most = max(map(len, filled), default=0)
    # A title is narrower than the table, even where it holds a word such as "Equipment".
    known = {place: recognise(row) for place, row in enumerate(head) if 2 * len(filled[place]) > most}
    if not known:
        return Header(0, 0, is_text=False, is_full=False)
    usual_count = median_low(len(filled[place]) for place in known)
    usual_end = median_low(filled[place][-1] for place in known)

    def judged(place: int) -> Header:
        row = head[place]
        below = (count for other, count in known.items() if other > place and head[other] != row)
        lead, dated = known[place] - max(below, default=0), any(map(_DATE.search, row))
        is_last = place == max(known) and len(known) > 1  # nothing under it shows what is usual
        return Header(
            place,
            lead if lead > 1 and not dated and not is_last else 0,
            is_text=not dated and not any(map(_NUMBER.fullmatch, row)),
            is_full=filled[place][-1] >= usual_end and len(filled[place]) >= int(0.75 * usual_count),
        )

    return max(map(judged, known), key=lambda header: (header.lead, header.is_text, header.is_full))


def data_columns(row: Sequence[str]) -> list[int]:
    """Where a row has dates and numbers."""
    return [column for column, cell in enumerate(row) if _DATE.match(cell) or _NUMBER.fullmatch(cell)]
