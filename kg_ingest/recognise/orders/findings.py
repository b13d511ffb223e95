"""The columns that say what happened and what was done: codes, and text."""

from kg_ingest.options import Pick
from kg_ingest.recognise.columns import OWN_NAME, Layout, bare
from kg_ingest.recognise.contents import Column, follows
from kg_ingest.recognise.header_words import meanings
from kg_ingest.recognise.orders.kinds import ELSEWHERE

_OF_A_CODES_NAME = {"failure", "problem", "code", "text"}


def take_findings(layout: Layout) -> None:
    _take_failure(layout)
    for name in ("cause_group", "cause", "remedy", "part"):
        layout.take_best(name)
    _take_description(layout)


def take_spread_failure(layout: Layout) -> None:
    """Neighbouring columns of which each row fills one, as where each trade has a column for its faults."""
    if layout.picks.keys() & {"failure", "cause", "description"}:
        return
    best: list[str] = []
    run: list[str] = []
    for header, column in layout.columns.items():
        is_sparse = 0 < column.filled_share <= 0.9 and column.holds("text") and not column.is_flag
        run = [*run, header] if is_sparse else []
        best = max(best, run, key=len)
    if len(best) >= 3 and (layout.sheet.cells[best].count(axis=1) == 1).mean() >= 0.95:
        layout.picks["failure"] = Pick(first=tuple(best), keep_name=True)
        layout.give_up(best, to="failure")


def take_unnamed_description(layout: Layout) -> None:
    """The wordiest column that is left, also in place of a few stock symptoms. Else what was done."""
    if "description" in layout.named:
        return
    prose = [column for column in likely(layout) if _is_about_the_work(layout, column)]
    found, is_coded = layout.column("description"), layout.picks.keys() & {"failure", "cause"}
    is_poor = found and prose and (found.is_stock_words or found.filled_share < prose[0].filled_share / 2)
    if found and is_poor and bare(found.header) != "description":
        layout.picks["description"] = Pick(first=(prose[0].header,))
    elif prose and (prose[0].distinct_share > 0.1 or not is_coded):
        layout.take("description", prose[0])
    remedy, found = layout.column("remedy"), layout.column("description")
    is_aside = found and "comment" in found.meanings and found.filled_share < 0.6
    if remedy and remedy.is_wordy and not is_coded and (not found or is_aside):
        layout.picks["description"] = Pick(first=(remedy.header,))
    elif remedy and found and found.filled_share < 1 and not (is_coded or "type" in layout.picks):
        # Routine work has no problem, only an action.
        layout.picks["description"] = Pick(first=(*layout.picks["description"].first, remedy.header))
    symptoms = (c for c in layout.free if c.meanings == {"problem"} and c.is_stock_words)
    layout.take("failure", next(symptoms, None))


def likely(layout: Layout) -> list[Column]:
    words = [c for c in layout.plain_columns if not c.is_numbers and not c.meanings & ELSEWHERE]
    return sorted(words, key=lambda column: -column.sample.str.len().mean() * column.filled_share)


def _take_failure(layout: Layout) -> None:
    layout.take_best("failure_group")
    layout.take_best("failure")
    if "cause" not in layout.picks:
        loose = (column for _, column in layout.candidates("failure", loosely=True))
        layout.take(
            "failure",
            next((c for c in loose if "code" in c.meanings and c.meanings & {"failure", "problem"}), None),
        )
    if not (code := layout.column("failure")) or layout.picks["failure"].join:
        layout.picks.pop("failure_group", None)
        return
    texts = (column for column in layout.free if {"code", "text"} <= column.meanings <= _OF_A_CODES_NAME)
    name = layout.companion("failure", "name", "text") or next(texts, None)
    # Beside a code, `Failure description` is its name in one system and the order's own text in the next.
    if name and ("code" in name.meanings or (code.distinct_share < 0.5 and follows(name, code))):
        layout.take("failure_name", name)
        layout.take_best("failure_family")


def _take_description(layout: Layout) -> None:
    loose = [
        (place, c) for place, c in layout.candidates("description", loosely=True) if c.filled_share > 0.3
    ]
    ranked = layout.candidates("description") or loose
    if "description" in layout.picks or not ranked:
        return
    # A note that few orders have is not their text, if another column is.
    full = [(place, c) for place, c in ranked if place == OWN_NAME or c.filled_share > 0.5] or ranked
    titles = [column for _, column in full if "title" in column.meanings]
    best = titles or [column for place, column in full if place == full[0][0]]
    if len(best) > 1:  # SAP calls the texts of the equipment and of its location Description too
        headers = list(layout.columns)
        before = {column: meanings(headers[headers.index(column.header) - 1]) for column in best}
        best.sort(key=lambda column: (bool(before[column] & {"machine", "place"}), -column.distinct))
    longer = [c for place, c in ranked if place == OWN_NAME and c not in best and best[0].filled_share < 1]
    layout.take("description", best[0], *longer[:1])


def _is_about_the_work(layout: Layout, column: Column) -> bool:
    machine = layout.column("machine")
    is_its_name = machine is not None and machine.distinct_share < 0.5 and follows(column, machine)
    return column.is_wordy and not is_its_name
