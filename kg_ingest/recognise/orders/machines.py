"""The column that says which machine an order is about."""

from kg_ingest.options import Pick
from kg_ingest.recognise.columns import Layout
from kg_ingest.recognise.contents import Column, follows
from kg_ingest.recognise.header_words import UNKNOWN

MOST_OF_A_NAME = 4

_DESCRIBING = {"machine", "thing", "register", "component", "unit", "name", "text"}
_OF_ITS_ID = {UNKNOWN, "id", "code", "tag", "item", "unit", "site", "component"}
_OF_NO_MACHINE = {
    *("cost", "hours", "duration", "downtime", "lost", "time", "quantity", "person", "other", "part"),
    *("type", "category", "status", "order", "work", "failure", "cause", "remedy", "comment", "preventive"),
    "register",
}


def take_machine(layout: Layout) -> None:
    if "machine" in layout.named:
        layout.picks.pop("place", None)
        return
    layout.take_best("machine")
    if "machine" not in layout.picks and (plant := layout.column("plant")) and "id" in plant.meanings:
        del layout.picks["plant"]  # in a mine, a plant number is a machine's
    if "place" not in layout.picks:
        layout.take_best("machine", loosely=True)
    if layout.is_telling:
        _prefer_its_code(layout)
    _take_name(layout)
    if place := layout.picks.pop("place", None):
        known = layout.picks["machine"].first if "machine" in layout.picks else ()
        layout.picks["machine"] = Pick(first=(*known, *place.first))


def take_unnamed_machine(layout: Layout) -> None:
    """An id that recurs, and that other columns describe. It also outweighs the one ship that all are on."""
    machine = layout.column("machine")
    is_settled = "machine" in layout.named | layout.supplied or (machine and machine.distinct > 1)
    if is_settled or not layout.is_telling:
        return
    ids = [c for c in likely(layout) if c.is_ids and c.meanings <= _OF_ITS_ID and c.filled_share > 0.5]
    ids = [column for column in ids if column.distinct_share < 0.8 and _is_described(layout, column)]
    if len(ids) == 1:
        layout.picks["machine"] = Pick(first=(ids[0].header,))
        layout.picks.pop("machine_name", None)
        _take_name(layout)


def likely(layout: Layout) -> list[Column]:
    def unlikeness(column: Column) -> tuple[int, ...]:
        is_hinted = column.meanings & {*_DESCRIBING, *_OF_ITS_ID} - {UNKNOWN}
        return (
            column.distinct_share > 0.9,
            bool(column.meanings & {"site", "system"}),
            not _is_described(layout, column),
            not is_hinted,
            column.is_numbers,
            not column.is_ids,
            -column.distinct,
        )

    names = [c for c in layout.plain_columns if not c.meanings & _OF_NO_MACHINE and not c.is_free_text]
    return sorted((c for c in names if c.distinct > 1 and not c.is_months), key=unlikeness)


def _prefer_its_code(layout: Layout) -> None:
    """Of two columns that name the same machines, the plant's tag beats a name and a database's key."""
    if not (machine := layout.column("machine")):
        return
    rivals = [layout.columns[header] for header in layout.doubts.get("machine", ())]
    if rivals and all(follows(machine, rival) and follows(rival, machine) for rival in rivals):
        del layout.doubts["machine"]
        tag = max(rivals, key=lambda rival: (rival.is_ids, not rival.is_numbers))
        layout.picks["machine"] = Pick(first=(tag.header,))
    elif not machine.is_ids:
        if code := next((column for column in layout.free if _is_code_of(machine, column)), None):
            layout.picks |= {"machine": Pick(first=(code.header,)), "machine_name": layout.picks["machine"]}
        elif not machine.sample.str.contains("[0-9]").any():  # each line may have its Filler
            layout.take("plant", next((c for c in layout.plain_columns if c.meanings == {"location"}), None))


def _is_code_of(machine: Column, column: Column) -> bool:
    """Under a header that is not known, only where it tells apart machines of one name."""
    is_headed = column.meanings <= {"code", "id", "tag"}
    if not is_headed and not (column.meanings <= {UNKNOWN, "code", "id", "tag"} and column.is_ids):
        return False
    fewest = machine.distinct if is_headed else machine.distinct + 1
    is_apt = fewest <= column.distinct <= MOST_OF_A_NAME * machine.distinct or (
        is_headed and fewest <= column.distinct
    )
    return (
        is_apt
        and column.distinct_share < 0.5
        and column.filled_share > 0.9 * machine.filled_share
        and follows(machine, column)
    )


def _take_name(layout: Layout) -> None:
    if machine := layout.column("machine"):
        names = [column for _, column in layout.candidates("machine_name") if follows(column, machine)]
        # A bare Description beside a Tag is the order's.
        is_named = bool(machine.meanings - {"id", "code", "tag"})
        companion = layout.companion("machine", "name", "text") if is_named else None
        layout.take("machine_name", companion or next(iter(names), None))


def _is_described(layout: Layout, column: Column) -> bool:
    """Whether another column gives the name, model or kind of each of its values."""
    about = (other for other in layout.free if other.meanings & _DESCRIBING and other is not column)
    return any(other.distinct > 1 and follows(other, column) for other in about)
