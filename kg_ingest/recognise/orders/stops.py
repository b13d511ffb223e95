"""A downtime that is given as two moments side by side, such as Down and Up, or From and To."""

from kg_ingest.options import Pick
from kg_ingest.recognise.columns import Layout
from kg_ingest.recognise.contents import Column
from kg_ingest.recognise.header_words import UNKNOWN

Moment = tuple[Column, ...]
"""A date with its time, in one column or two, or a time alone."""

_OF_A_STOP = {"downtime", "failure", "problem", "lost"}
_OF_ANY_MOMENT = {UNKNOWN, "date", "time", "hours", "machine", "person", "id"}
_OF_ANOTHER_END = {"planned", "created", "reported", "start", "order"}
SOME_ORDERS = 0.8


def take_stop(layout: Layout) -> None:
    if "downtime_hours" in layout.picks or layout.named & {"start", "end"}:
        return
    for run in _runs(layout):
        for place, start in enumerate(run):
            ends = [end for end in run[place + 1 :] if not _meanings(end) & _OF_ANOTHER_END]
            ends = ends or [end for end in run[place + 1 :] if _is_restart(start, end)]
            end = next((end for end in ends if _meanings(end) & _OF_A_STOP), ends[-1] if ends else None)
            if end and (_is_stop(start) or (len(run) == 2 and _is_bare_span(layout, start, end))):
                for name, moment in (("start", start), ("end", end)):
                    layout.picks[name] = Pick(join=tuple(column.header for column in moment))
                return


def _runs(layout: Layout) -> list[list[Moment]]:
    """The moments of neighbouring columns, and then a file's only two, if one is a time alone."""
    runs: list[list[Moment]] = [[]]
    day: Moment = ()
    for column in layout.columns.values():
        if (
            column.is_empty
            or column.header in layout.barred
            or not (column.is_dates or column.is_time_of_day)
        ):
            runs.append([])
        elif column.is_time_of_day:
            runs[-1].append((*day, column))
        elif column.sample.str.contains(r"\d[:h]\d\d").any():
            runs[-1].append((column,))
        else:
            day = (column,)
            continue
        day = ()
    every = [moment for run in runs for moment in run]
    return [*runs, every] if len(every) == 2 and every[1][0].is_clock else runs


def _meanings(moment: Moment) -> frozenset[str]:
    return frozenset().union(*(column.meanings for column in moment)) - _OF_ANY_MOMENT


def _is_stop(start: Moment) -> bool:
    return bool(_meanings(start) & _OF_A_STOP) and _meanings(start) <= {*_OF_A_STOP, "start", "actual"}


def _is_bare_span(layout: Layout, start: Moment, end: Moment) -> bool:
    """In a logbook it is the stop. Where orders have a status it is the work, unless many have none."""
    is_logbook = not (layout.picks.keys() & {"work_order", "notification"} and "status" in layout.picks)
    is_bare = _meanings(start) <= {"start"} and _meanings(end) <= {"finish"}
    return is_bare and (is_logbook or start[-1].cells.str.contains("[1-9]").mean() < SOME_ORDERS)


def _is_restart(start: Moment, end: Moment) -> bool:
    """Stop, then Start."""
    return _meanings(start) == {"downtime"} and _meanings(end) == {"start"}
